#include "core/bench/benchmark_rows.h"
#include "core/platform/process_table.h"
#include "core/present/process_sections.h"
#include "core/present/summary.h"
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

using namespace dieshot;
using namespace dieshot::test;

/// The installations, containers and platforms on which GPU tools are known to go wrong.
class NvidiaSetupsTest : public QObject
{
    Q_OBJECT

    static QJsonObject slice(const QString& uuid)
    {
        return {{"nvml",
                 QJsonObject{
                     {"calls",
                      QJsonObject{{"nvmlDeviceGetUUID", value(uuid)},
                                  {"nvmlDeviceGetName", value("NVIDIA H200 MIG 1g.18gb")},
                                  {"nvmlDeviceGetMemoryInfo_v2",
                                   value(QJsonObject{{"total", 16 * units::gibi}, {"free", 16 * units::gibi}})},
                                  {"nvmlDeviceGetAttributes_v2", value(QJsonObject{{"multiprocessorCount", 16}})}}}}}};
    }

private Q_SLOTS:
    void driverUpdatedWithoutAReboot()
    {
        FakeMachine machine;
        machine.set("nvml/calls/nvmlInit_v2", error(18));
        machine.set("cuda/calls/cuInit", error(803));
        writeFile(machine.sysfs() + "/module/nvidia/version", "575.51.03\n");
        const Snapshot snapshot = machine.snapshot();
        const Device& card = snapshot.devices[0];
        QCOMPARE(card.id, "0000:01:00.0");
        QCOMPARE(shown(card, "status"_key), "unreachable");
        QCOMPARE(shown(card, "memory.total"_key), "failed");
        QCOMPARE(snapshot.backend("cuda")->state, BackendState::Failed);
        for (const QString& message :
             {detailOf(card, "status"_key), snapshot.backend("nvml")->detail, snapshot.backend("cuda")->detail}) {
            for (const char* part : {"mismatch", "575.51.03", "580.178.04", "reboot"})
                VERIFY_CONTAINS(message, QLatin1StringView(part));
        }
    }

    void toolkitStubOnTheLibraryPath()
    {
        FakeMachine machine;
        machine.set("is_stub", true);
        machine.set("nvml/calls/*", QJsonObject{{"error", 9}, {"act", "chatter"}});
        machine.set("cuda/calls/*", error(34));
        const Outcome run = machine.cli({"snapshot"});
        QCOMPARE(run.err, QString());
        for (const char* name : {"nvml", "cuda"}) {
            const QString detail = run.snapshot().backend(QString::fromLatin1(name))->detail;
            VERIFY_CONTAINS(detail, "stub");
            VERIFY_CONTAINS(detail, "fakes/nvidia/lib");
        }
    }

    void theToolkitsRealStubs()
    {
        const QString stub = qEnvironmentVariable("DIESHOT_NVIDIA_HEADERS") + "/../lib/stubs/libnvidia-ml.so";
        if (!QFile::exists(stub))
            QSKIP("NVIDIA's stub library is not at hand");
        FakeMachine machine;
        writeFile(machine.path("lib/libnvidia-ml.so.1"), readFile(stub));
        machine.useLibraries({machine.path("lib")});
        VERIFY_CONTAINS(machine.snapshot({"--backends", "nvml"}).backend("nvml")->detail,
                        "lib/libnvidia-ml.so.1 is the CUDA Toolkit's stub");
    }

    void libraryThatDoesNotLoad()
    {
        FakeMachine machine;
        writeFile(machine.path("lib/libcuda.so.1"), "");
        machine.useLibraries({machine.path("lib")});
        const BackendStatus cuda = machine.snapshot({"--backends", "cuda"}).backends.first();
        QCOMPARE(cuda.state, BackendState::Failed);
        VERIFY_CONTAINS(cuda.detail, "file too short");
    }

    void containerHoldingOneMigSlice()
    {
        FakeMachine machine;
        const QString uuid = "MIG-51100000-1111-2222-3333-444444444444";
        machine.reply(0, "nvmlDeviceGetMigMode", value(QJsonArray{1, 1}));
        machine.reply(0, "nvmlDeviceGetMaxMigDeviceCount", value(7));
        machine.reply(0, "nvmlDeviceGetMemoryInfo_v2", error(4));
        machine.set("cards/0/slices", QJsonArray{QJsonValue(), QJsonValue(), slice(uuid)});
        machine.set("cards/0/cuda/slice_uuid", uuid);
        machine.set("cards/0/cuda/total_memory", 16 * units::gibi);
        machine.setAttribute(0, 16, 16);

        const Snapshot snapshot = machine.snapshot();
        QCOMPARE(snapshot.devices.size(), 3);
        const Device& card = snapshot.devices[0];
        const Device& child = snapshot.devices[1];
        QCOMPARE(shown(card, "memory.total"_key), "denied");
        QCOMPARE(shown(card, "compute.units"_key), "132");
        QCOMPARE(noticesOf(card), QStringList());
        QCOMPARE(child.kind, DeviceKind::Partition);
        QCOMPARE(child.parent, card.id);
        QCOMPARE(shown(child, "uuid"_key), uuid);
        QCOMPARE(shown(child, "memory.total"_key), "16 GiB");
        QCOMPARE(shown(child, "cuda.index"_key), "0");
        QCOMPARE(shown(child, "compute.cores"_key), "2048");
        QCOMPARE(shown(child, "memory.peak_bandwidth"_key), "not available");

        machine.makeSmall(0);
        const QList<BenchmarkResult> results
            = machine.cli({"bench", "--json", "--only", "memory.read"}).snapshot().benchmarks;
        QCOMPARE(results.size(), 1);
        QCOMPARE(results[0].device, child.id);
        QVERIFY(results[0].isTrustworthy() && !results[0].peak);
    }

    void vgpuGuestShowsEverythingButCannotBenchmark()
    {
        FakeMachine machine;
        machine.reply(0, "cuDevicePrimaryCtxRetain", error(801));
        machine.reply(0, "nvmlDeviceGetVbiosVersion", value("00.00.00.00.00"));
        const Outcome run = machine.cli({"bench", "--json"});
        const Snapshot snapshot = run.snapshot();
        QCOMPARE(run.status, 3);
        QCOMPARE(shown(snapshot.devices[0], "compute.units"_key), "132");
        QCOMPARE(shown(snapshot.devices[0], "vbios.version"_key), "not available");
        QCOMPARE(snapshot.benchmarks.size(), benchmarkIds().size());
        for (const BenchmarkResult& result : snapshot.benchmarks)
            VERIFY_CONTAINS(benchmarkRow(result).remark, "cuDevicePrimaryCtxRetain: CUDA_ERROR_NOT_SUPPORTED");
    }

    void wslSentinelsAndBrokenNames()
    {
        FakeMachine machine(2);
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(77, -1));
        machine.reply(0, "nvmlDeviceGetName", value(QJsonObject{{"hex", "f895a0818ef891808189"}}));
        machine.reply(1, "nvmlDeviceGetName", value(QJsonObject{{"hex", "52545820ff34303930"}}));
        const Snapshot snapshot = machine.snapshot();
        QCOMPARE(shown(snapshot.devices[0].processes.value(0), "process.memory"_key), "not available");
        QCOMPARE(snapshot.devices[0].displayName(), "NVIDIA H200");
        QCOMPARE(sourceOf(snapshot.devices[0], "name"_key), "cuda");
        QCOMPARE(snapshot.devices[1].displayName(), "RTX \uFFFD4090");
    }

    void namesNoStrangerInsideAPidNamespace()
    {
        const QTemporaryDir proc;
        const auto link = [&](const QString& path, const std::string& target) {
            QDir().mkpath(QFileInfo(proc.filePath(path)).path());
            QFile::remove(proc.filePath(path));
            std::filesystem::create_symlink(target, proc.filePath(path).toStdString());
        };
        const auto name = [&](qint64 pid) {
            const auto identity = platform::identifyProcess(pid, "/dev/nvidia", proc.path());
            return identity ? identity->name : identity.error().detail;
        };
        writeFile(proc.filePath("7/comm"), "bash\n");
        writeFile(proc.filePath("8/comm"), "train\n");
        link("7/fd/3", "/dev/null");
        link("8/fd/3", "/dev/nvidiactl");
        link("self/ns/pid", "pid:[4026532999]");
        QCOMPARE(name(7), "outside this container");
        QCOMPARE(name(8), "train");
        QCOMPARE(name(9), "outside this container");
        link("self/ns/pid", "pid:[4026531836]");
        QCOMPARE(name(7), "bash");
    }

    void insideARealPidNamespace()
    {
        const QStringList isolated{"--user", "--map-root-user", "--pid", "--fork", "--mount-proc"};
        if (runProgram("unshare", isolated + QStringList{"true"}).status != 0)
            QSKIP("This user may not create namespaces");
        FakeMachine machine;
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(1, 4096)); // There, 1 is dieshot-cli.
        const Snapshot snapshot
            = runProgram("unshare", isolated + machine.pointedHere({cliPath(), "snapshot"})).snapshot();
        QCOMPARE(jobText(snapshot.devices[0].processes.value(0)), "outside this container");
    }

    void integratedGpuStaysOneDevice_data()
    {
        QTest::addColumn<bool>("isOnBus");
        QTest::newRow("Jetson") << false;
        QTest::newRow("GB10") << true;
    }

    void integratedGpuStaysOneDevice()
    {
        QFETCH(bool, isOnBus);
        FakeMachine machine;
        if (!isOnBus)
            machine.removeFromBus("0000:01:00.0");
        machine.set("cards/0/nvml/calls/nvmlDeviceGetPciInfo_v3/value/busId", "00000000:00:00.0");
        machine.reply(0, "nvmlDeviceGetMemoryInfo_v2", error(3));
        machine.reply(0, "nvmlDeviceGetMemoryInfo", error(3));
        machine.set("cards/0/cuda/pci_bus_id", "0000:00:00.0");
        machine.set("cards/0/cuda/uuid", "GPU-ffffffff-1111-2222-3333-444444444444");
        machine.setAttribute(0, 18, 1);

        const Snapshot snapshot = machine.snapshot();
        QCOMPARE(snapshot.devicesOf(DeviceKind::Gpu).size(), 1);
        const Device& gpu = snapshot.devices[0];
        QCOMPARE(gpu.pciAddress().has_value(), isOnBus);
        QCOMPARE(shown(gpu, "temperature.core"_key), "35 °C");
        VERIFY_CONTAINS(tagline(gpu), "139.80 GiB shared with the host");
        for (const Key& key :
             {"pcie.generation"_key, "pcie.max_width"_key, "memory.peak_bandwidth"_key, "memory.used"_key})
            QCOMPARE(shown(gpu, key), "not available");
    }

    void cudaVisibleDevicesReordersAndHides()
    {
        FakeMachine machine(3);
        machine.setAttribute(2, 16, 66);
        machine.setVariable("CUDA_VISIBLE_DEVICES", "2,0");
        const Snapshot snapshot = machine.snapshot();
        QStringList seen;
        for (const Device* gpu : snapshot.devicesOf(DeviceKind::Gpu))
            seen << QStringList({shown(*gpu, "nvml.index"_key), shown(*gpu, "cuda.index"_key),
                                 shown(*gpu, "compute.units"_key)})
                        .join(u'/');
        QCOMPARE(seen, QStringList({"0/1/132", "1/not available/132", "2/0/66"}));
        QCOMPARE(snapshot.environment.value("CUDA_VISIBLE_DEVICES"), "2,0");
        VERIFY_CONTAINS(machine.cli({"list"}).out, "hidden from CUDA by CUDA_VISIBLE_DEVICES=2,0");

        machine.setVariable("CUDA_VISIBLE_DEVICES", "");
        VERIFY_CONTAINS(detailOf(machine.snapshot().devices[0], "cuda.index"_key), "hidden from CUDA");
    }

    void driver535sWideProcessRecordsAreNeverAskedFor()
    {
        FakeMachine machine;
        const QJsonObject two = value(
            QJsonArray{QJsonObject{{"pid", 10}, {"usedGpuMemory", 1}}, QJsonObject{{"pid", 20}, {"usedGpuMemory", 2}}});
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", two);
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v3", two);
        QCOMPARE(machine.snapshot().devices[0].processes.value(1).pid, 20);
        QCOMPARE(machine.calls().filter("Processes_v3"), QStringList());
    }

    void anOldDriverLacksSymbols()
    {
        FakeMachine machine;
        machine.useLibraries({buildPath("fakes/nvidia-old")});
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses", oneProcess(10, 2048));
        const Snapshot snapshot = machine.snapshot();
        const Device& card = snapshot.devices[0];
        QCOMPARE(snapshot.devices.size(), 2);
        QCOMPARE(shown(card.processes.value(0), "process.memory"_key), "2 KiB");
        QCOMPARE(shown(card, "throttle.reasons"_key), "none");
        QCOMPARE(sourceOf(card, "memory.bus_width"_key), "cuda");
        VERIFY_CONTAINS(detailOf(card, "memory.used"_key), "Includes reserved memory");
        VERIFY_CONTAINS(detailOf(card, "memory.reserved"_key), "lacks the function");
    }

    void anIdleCardUsesNothingAndShowsItsReserveApart()
    {
        const Device card = FakeMachine().snapshot().devices[0];
        QCOMPARE(numberOf(card, "memory.used"_key), 0.0);
        QCOMPARE(numberOf(card, "memory.reserved"_key), 644939776.0);
    }

    void theTableOfDevicesStartsCudaOnlyWhereItNeedsIt()
    {
        const auto startsCuda = [](const QStringList& arguments, const std::function<void(FakeMachine&)>& change) {
            FakeMachine machine;
            change(machine);
            const Outcome run = runCli(arguments);
            return run.out.contains("NVIDIA H200") ? std::optional(machine.calls().contains("cuInit")) : std::nullopt;
        };
        QCOMPARE(startsCuda({"list"}, [](FakeMachine&) {}), false);
        QCOMPARE(startsCuda({"list", "--json"}, [](FakeMachine&) {}), true);
        QCOMPARE(startsCuda({"list"}, [](FakeMachine& machine) { machine.setVariable("CUDA_VISIBLE_DEVICES", "0"); }),
                 true);
        QCOMPARE(startsCuda({"list"}, [](FakeMachine& machine) { machine.reply(0, "nvmlDeviceGetName", error(3)); }),
                 true);
    }

    void aSleepingCardIsWokenOnlyWhenAsked()
    {
        const FakeMachine machine;
        machine.writePciFile("0000:01:00.0", "power/runtime_status", "suspended");
        const Device card = machine.snapshot().devices[0];
        QCOMPARE(machine.calls(), QStringList());
        for (const Key& key : {"status"_key, "memory.total"_key, "pcie.generation"_key, "cuda.index"_key})
            QCOMPARE(shown(card, key), "asleep");

        const Device woken = machine.snapshot({"--deep"}).devices[0];
        QCOMPARE(shown(woken, "status"_key), "ok");
        QCOMPARE(shown(woken, "cache.l2"_key), "60 MiB");
    }

    void aSleepingCardDoesNotHideItsNeighbour()
    {
        const FakeMachine machine(2);
        machine.writePciFile("0000:01:00.0", "power/runtime_status", "suspended");
        const Snapshot snapshot = machine.snapshot();
        QCOMPARE(machine.calls(0), QStringList());
        QVERIFY(!machine.calls().contains("cuInit"));
        QCOMPARE(shown(snapshot.devices[0], "status"_key), "asleep");
        QCOMPARE(shown(snapshot.devices[1], "temperature.core"_key), "35 °C");
    }

    void fiveDigitDomainsJoinAndSortAsNumbers()
    {
        FakeMachine machine(0);
        machine.addCard("10000:0a:00.0");
        machine.addCard("f000:0b:00.0");
        const Snapshot snapshot = machine.snapshot();
        QCOMPARE(snapshot.devices.size(), 3);
        QCOMPARE(snapshot.devices[1].id, "10000:0a:00.0");
        QCOMPARE(snapshot.devices[1].properties.readings("pci.address"_key).size(), 3);
    }
};

DIESHOT_TEST(NvidiaSetupsTest)
#include "nvidia_setups_test.moc"
