#include "core/model/backend_list.h"
#include "core/model/catalog.h"
#include "core/present/summary.h"
#include "tests/support/other_vendors.h"
#include "tests/support/test_machine.h"
#include "tests/support/testing.h"

#include <QVersionNumber>

using namespace dieshot;
using namespace dieshot::test;

namespace {

QJsonObject bytes(const QString& hex)
{
    return {{"hex", hex}};
}

/// The numbers are those of CL_DEVICE_TYPE, _VENDOR_ID, _MAX_COMPUTE_UNITS and _NAME.
QJsonObject openclGpu(int vendorId, int units, const QString& name, const QString& addressQuery,
                      const QString& addressBytes)
{
    return {{"4096", 4}, {"4097", vendorId}, {"4098", units}, {"4139", name}, {addressQuery, bytes(addressBytes)}};
}

/// Through cl_khr_pci_bus_info.
QJsonObject openclGpuOnBus(int vendorId, int units, const QString& name, const QString& bus)
{
    return openclGpu(vendorId, units, name, "16655", "00000000" + bus + "000000" + "0000000000000000");
}

QJsonObject openclPlatform(const QString& name, const QJsonArray& devices)
{
    return {{"name", name}, {"devices", devices}};
}

} // namespace

/// The hip, levelzero and opencl backends.
class RuntimesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void oneBinaryReadsEachRocmsLayout_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("call");
        QTest::newRow("5") << "rocm5" << "hipGetDeviceProperties";
        QTest::newRow("6") << "rocm6" << "hipGetDevicePropertiesR0600";
        QTest::newRow("7") << "rocm7" << "hipGetDevicePropertiesR0600";
    }

    void oneBinaryReadsEachRocmsLayout()
    {
        QFETCH(QString, folder);
        QFETCH(QString, call);
        FakeMachine machine(0);
        addRadeon(machine);
        machine.useLibraries({buildPath("fakes/" + folder)});
        const Snapshot snapshot = machine.snapshot({"--backends", "pci,amdgpu,hip"});
        const Device& card = snapshot.devices[0];
        QCOMPARE(snapshot.devices.size(), 1);
        QCOMPARE(machine.calls().filter("Properties"), QStringList{call});
        QCOMPARE(shownAll(card,
                          {"name"_key, "uuid"_key, "memory.total"_key, "hip.target_features"_key,
                           "hip.language_features"_key, "hip.version"_key}),
                 "Radeon RX 7900 XTX | GPU-946d7e1ef9b172dd | 24 GiB | xnack- | double precision | 6.3.42134");
        QCOMPARE(shownAll(card,
                          {"compute.max_clock"_key, "hip.instruction_clock"_key, "memory.shared_per_block"_key,
                           "memory.peak_bandwidth"_key}),
                 "2.304 GHz | 1 GHz | 64 KiB | 960 GB/s");
        QCOMPARE(noticesOf(card), QStringList());
        QCOMPARE(machine.calls().filter("MemGetInfo"), QStringList());
    }

    void rdnasComputeUnitsComeFromTheKernelOrTheDataSheet()
    {
        FakeMachine machine(0);
        addRadeon(machine);
        machine.useLibraries({buildPath("fakes/rocm6")});
        QCOMPARE(shownAll(machine.snapshot({"--backends", "amdgpu,hip"}).devices[0],
                          {"compute.units"_key, "hip.multiprocessors"_key}),
                 "96 | 48");
        QCOMPARE(shownAll(machine.snapshot({"--backends", "hip", "--deep"}).devices[0],
                          {"compute.units"_key, "compute.peak_fp32"_key, "memory.free"_key}),
                 "96 | 61.44 TFLOP/s | 23 GiB");
    }

    void anOverrideIsShownBesideTheRealTarget()
    {
        FakeMachine machine(0);
        addRadeon(machine);
        machine.useLibraries({buildPath("fakes/rocm6")});
        machine.set("hip/devices/0/target", "gfx1030");
        machine.setVariable("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
        const Device card = machine.snapshot({"--backends", "amdgpu,hip"}).devices[0];
        QCOMPARE(shown(card, "compute.target"_key), "gfx1100");
        VERIFY_CONTAINS(noticesOf(card).join(u' '), "HIP treats this gfx1100 as a gfx1030");
        const Device withoutKernel = machine.snapshot({"--backends", "hip"}).devices[0];
        QCOMPARE(shown(withoutKernel, "compute.target"_key), "gfx1100"); // Its name tells that.
        VERIFY_CONTAINS(noticesOf(withoutKernel).join(u' '), "HSA_OVERRIDE_GFX_VERSION=10.3.0");
    }

    void gfx11MeetsAnOldRocm()
    {
        FakeMachine machine(0);
        machine.useLibraries({buildPath("fakes/rocm5")});
        const auto text = [&] { return machine.cli({"show", "0", "--backends", "amdgpu,hip"}).out; };
        addRadeon(machine, 50530201);
        QVERIFY(!text().contains("needs ROCm"));
        addRadeon(machine, 50422801);
        VERIFY_CONTAINS(text(), "gfx1100 needs ROCm 5.5 or later, and the HIP runtime here is 5.4.22801");
        machine.set("hip/devices", QJsonArray()); // Such a runtime may not even list the card.
        VERIFY_CONTAINS(text(), "needs ROCm 5.5");
    }

    void hipsPartitionsJoinTheKernels()
    {
        FakeMachine machine(0);
        machine.useLibraries({buildPath("fakes/rocm6")});
        machine.addPciFunction("0000:03:00.0", "1002:74A1", "120000", "amdgpu");
        QJsonArray devices;
        for (const int index : {0, 1}) {
            machine.writeKfdNode(2 + index, "properties",
                                 "simd_count 608, simd_per_cu 4, num_xcc 4, location_id "
                                     + QByteArray::number(768 + index));
            devices.prepend(QJsonObject{
                {"bus_id", QString("0000:03:00.%1").arg(index)}, {"target", "gfx942"}, {"uuid", "1111111111111111"}});
        }
        machine.set("hip/devices", devices);
        const Snapshot snapshot = machine.snapshot({"--backends", "pci,amdgpu,hip"});
        QCOMPARE(snapshot.devices.size(), 3);
        QCOMPARE(shownAll(snapshot.devices[1], {"partition.index"_key, "hip.index"_key, "compute.units"_key}),
                 "0 | 1 | 152");
        QCOMPARE(noticesOf(snapshot.devices[0]), QStringList());

        machine.set("hip/devices/0/bus_id", "0000:03:00.0"); // As older releases have it.
        const Snapshot older = machine.snapshot({"--backends", "pci,amdgpu,hip"});
        QCOMPARE(older.devices.size(), 3);
        for (const Device* partition : older.devicesOf(DeviceKind::Partition))
            VERIFY_CONTAINS(detailOf(*partition, "hip.index"_key), "cannot be told apart");
    }

    void theUsersChoiceOfHipComesFirstAndThenTheNewest()
    {
        FakeMachine machine(0);
        addRadeon(machine);
        machine.setVariable("HOME", machine.path("home"));
        const auto install = [&](const QString& root, int major, const QByteArray& release) {
            const QString name = QString("/libamdhip64.so.%1").arg(major);
            writeFile(machine.path(root + "/lib" + name),
                      readFile(buildPath(QString("fakes/rocm%1").arg(major) + name)));
            writeFile(machine.path(root + "/.info/version"), release);
        };
        const auto loaded = [&] {
            const QString log = machine.path("loader/log");
            QDir(machine.path("loader")).removeRecursively();
            QDir().mkpath(machine.path("loader"));
            ScopedEnvironment loader;
            loader.set("LD_DEBUG", "files");
            loader.set("LD_DEBUG_OUTPUT", log);
            machine.snapshot({"--backends", "hip"});
            QString all;
            for (const QFileInfo& file : QDir(machine.path("loader")).entryInfoList(QDir::Files))
                all += QString::fromUtf8(readFile(file.filePath()));
            return QRegularExpression(R"(calling init: (\S+)/lib/libamdhip64)").match(all).captured(1);
        };
        const QString wheel = "venv/lib/python3.12/site-packages/_rocm_sdk_core";
        install("conda", 7, "7.2.0");
        install(wheel, 7, "10.0.0");
        machine.setVariable("CONDA_PREFIX", machine.path("conda"));
        machine.setVariable("VIRTUAL_ENV", machine.path("venv"));
        if (!QFileInfo::exists("/opt/rocm")) // This machine's own could be newer.
            QCOMPARE(loaded(), machine.path(wheel));

        install("rocm/core-7.9", 6, "7.9.0");
        install("rocm/core-7.14", 6, "7.14.0");
        machine.setVariable("ROCM_PATH", machine.path("rocm"));
        QCOMPARE(loaded(), machine.path("rocm/core-7.14"));
        install("rocm", 6, "6.4.1");
        QCOMPARE(loaded(), machine.path("rocm"));
        install("own", 5, "5.7.1");
        machine.useLibraries({machine.path("own/lib")});
        QCOMPARE(loaded(), machine.path("own"));
    }

    void rocmsSupportGoesByRocmsVersionAndNotByHips()
    {
        const auto said = [](const QString& hip, const QString& target, const QString& rocm = {}) {
            TestMachine machine;
            machine.card("vendor"_key, "AMD").card("compute.target"_key, target).card("hip.version"_key, hip);
            if (!rocm.isEmpty()) {
                machine.installed("ROCm", "6.4.1", "/a").installed("ROCm", rocm, "/b");
                machine.installed("HIP runtime", hip, "/b/lib/libamdhip64.so.7");
            }
            const health::Findings findings = machine.examine();
            const auto finding = std::ranges::find(findings, QString("software.rocm_support"), &health::Finding::rule);
            return nameOf(finding->severity) + ": " + finding->message;
        };
        QCOMPARE(said("7.15.26333", "gfx1102"), "ok: ROCm 10.0 supports gfx1102");
        QCOMPARE(said("7.15.26333", "gfx1151", "10.0.0"), "ok: ROCm 10.0.0 supports gfx1151");
        QCOMPARE(said("7.2.53211", "gfx1201"), "ok: ROCm 7.2 supports gfx1201");
        VERIFY_CONTAINS(said("7.2.53211", "gfx1102", "7.2.4"), "warning: AMD does not list gfx1102 for ROCm 7.2.4");
        VERIFY_CONTAINS(said("7.2.53150", "gfx1102", "7.11.0"), "skipped: ROCm 7.11.0 is not in");
        VERIFY_CONTAINS(said("7.99.1", "gfx1102"), "skipped: HIP 7.99 is not in");
    }

    void theRealHipLibraryWithoutACard()
    {
        FakeMachine machine(0);
        const BackendStatus hip = machine.snapshot({"--backends", "hip"}).backends[0];
        if (hip.state == BackendState::Ok)
            QSKIP("This machine has an AMD GPU");
        QCOMPARE(hip.state, BackendState::Absent);
        VERIFY_CONTAINS(hip.detail, "hipError");
        QVERIFY2(QVersionNumber::fromString(hip.version).majorVersion() >= 5, qPrintable(hip.version));
    }

    void hipOverCudaJoinsTheCardAndAgrees()
    {
        FakeMachine machine;
        machine.useLibraries({buildPath("fakes/hip-over-cuda"), buildPath("fakes/nvidia")});
        const Snapshot snapshot = machine.snapshot({"--backends", "nvml,cuda,hip"});
        QCOMPARE(snapshot.devices.size(), 1);
        const Properties& card = snapshot.devices[0].properties;
        QCOMPARE(card.text("vendor"_key), "NVIDIA");
        for (const Key& key :
             {"name"_key, "memory.total"_key, "compute.units"_key, "compute.max_clock"_key, "cache.l2"_key})
            QVERIFY2(card.find(key, "hip") && card.find(key, "hip")->outcome == card.find(key, "cuda")->outcome,
                     qPrintable(key));
    }

    void levelZeroReadsEveryDriverCardAndTile()
    {
        FakeMachine machine(0);
        addIntelDrivers(machine);
        machine.setVariable("ZE_FLAT_DEVICE_HIERARCHY", "FLAT");
        machine.setVariable("ZES_ENABLE_SYSMAN", "0");
        const Snapshot snapshot = machine.snapshot({"--backends", "levelzero", "--deep"});
        QStringList seen;
        for (const Device& device : snapshot.devices) {
            seen << shownAll(device,
                             {"name"_key, "compute.units"_key, "compute.peak_fp32"_key, "memory.total"_key,
                              "memory.used"_key, "memory.peak_bandwidth"_key, "power.draw"_key, "load.core"_key,
                              "temperature.core"_key, "compute.clock"_key});
            for (const auto& [key, readings] : device.properties.all().asKeyValueRange())
                QVERIFY2(catalogIndex(key) && !readings.first().detail().contains("INVALID"),
                         qPrintable(key + readings.first().detail()));
        }
        QCOMPARE(
            seen,
            QStringList(
                {"Arc B580 | 160 | 14.59 TFLOP/s | 12 GiB | 1 GiB | 456 GB/s | 250 W | 50% | 44 °C | not "
                 "available",
                 "Max 1550 | 1024 | 52.43 TFLOP/s | 128 GiB | 2 GiB | 3277 GB/s | 250 W | 50% | 46 °C | 1.5 GHz",
                 "Max 1550, tile 0 | 512 | 26.21 TFLOP/s | 64 GiB | 1 GiB | 1638 GB/s | 100 W | 50% | 45 °C | 1.5 GHz",
                 "Max 1550, tile 1 | 512 | 26.21 TFLOP/s | 64 GiB | 1 GiB | 1638 GB/s | 100 W | 0% | 46 °C | 1.5 "
                 "GHz"}));
        const Device& max = snapshot.devices[1];
        QCOMPARE(snapshot.devices[3].parent, max.id);
        QCOMPARE(shownAll(max,
                          {"levelzero.timer_resolution"_key, "levelzero.queue_groups"_key,
                           "levelzero.subgroup_sizes"_key, "levelzero.module_features"_key, "levelzero.caches"_key}),
                 "52.08 ns | 4 × compute+copy | 16, 32 | FP16, DP4A | 18 MiB");
        QCOMPARE(shownAll(max, {"serial"_key, "power.limit"_key, "throttle.reasons"_key, "memory.bus_width"_key}),
                 "LQAC1234 | 600 W | power cap | not available");
    }

    void onXeSysmanStartsByItselfAndNeverGetsACoreHandle()
    {
        FakeMachine machine(0);
        machine.useLibraries({buildPath("fakes/levelzero-loader")});
        machine.addPciFunction("0000:03:00.0", "8086:E20B", "30000", "xe");
        machine.setVariable("ZES_ENABLE_SYSMAN", "1");
        const Snapshot snapshot = machine.snapshot({"--backends", "levelzero"});
        QCOMPARE(snapshot.backends[0].state, BackendState::Ok);
        QVERIFY(machine.calls().contains("zesInit"));
        QCOMPARE(shown(snapshot.devices[0], "temperature.core"_key), "44 °C");

        machine.set("levelzero/calls/zesTemperatureGetState", error(0x70000001));
        QCOMPARE(shown(machine.snapshot({"--backends", "levelzero"}).devices[0], "status"_key), "lost");
    }

    void battlemagesBandwidthIsRightWithEitherRuntime()
    {
        FakeMachine machine(0);
        machine.setVariable("ZE_ENABLE_ALT_DRIVERS", buildPath("fakes/levelzero/libze_arc.so"));
        const auto shownFor = [&](qint64 stated) {
            machine.set("levelzero/bandwidth", stated);
            const Device card = machine.snapshot({"--backends", "levelzero"}).devices[0];
            return formatReading(*card.properties.find("memory.peak_bandwidth"_key, "levelzero"), Unit::BytesPerSecond);
        };
        constexpr qint64 steps = 36480;
        QCOMPARE(shownFor(steps * 100 * units::mebi), "456 GB/s");
        QCOMPARE(shownFor(steps * 12'500'000), "456 GB/s");
        machine.set("levelzero/device_id", 0x56a0);
        QCOMPARE(shownFor(5000 * (100 * units::mebi)), "524.3 GB/s");
    }

    void levelZeroAsksForUncompressedMemory()
    {
        FakeMachine machine(0);
        addIntelDrivers(machine);
        machine.set("levelzero", QJsonObject{{"small", true}, {"predates_hints", true}});
        const QStringList bench{"bench", "0", "--json", "--backends", "levelzero", "--only", "memory.write"};
        QVERIFY(machine.cli(bench).snapshot().benchmarks.value(0).outcome);
        QVERIFY(!machine.calls().contains("zeMemAllocDevice(uncompressed)"));
        machine.set("levelzero/predates_hints", false);
        QVERIFY(machine.cli(bench).snapshot().benchmarks.value(0).outcome);
        QVERIFY(machine.calls().contains("zeMemAllocDevice(uncompressed)"));
    }

    void openclAsksIntelForUncompressedMemory_data()
    {
        QTest::addColumn<QString>("platform");
        QTest::addColumn<int>("vendorId");
        QTest::addColumn<QString>("calls");
        QTest::newRow("Intel") << "Intel" << 0x8086 << "clCreateBuffer(0x400001)";
        QTest::newRow("Mesa") << "rusticl" << 0x8086 << "clCreateBuffer(0x400001) clCreateBuffer(0x1)";
        QTest::newRow("AMD") << "ROCm" << 0x1002 << "clCreateBuffer(0x1)";
    }

    void openclAsksIntelForUncompressedMemory()
    {
        QFETCH(QString, platform);
        QFETCH(int, vendorId);
        QFETCH(QString, calls);
        FakeMachine machine(0);
        machine.useLibraries({buildPath("fakes/opencl")});
        QJsonObject gpu = openclGpuOnBus(vendorId, 160, "a card", "03");
        // These are the largest group and allocation, the cache and the memory.
        gpu.insert("4100", 1024);
        gpu.insert("4112", units::gibi);
        gpu.insert("4126", units::mebi);
        gpu.insert("4127", 12 * units::gibi);
        machine.set("opencl", QJsonArray{openclPlatform(platform, {gpu})});
        machine.cli({"bench", "0", "--backends", "opencl", "--only", "memory.write"});
        QStringList asked = machine.calls().filter("clCreateBuffer");
        asked.removeDuplicates();
        QCOMPARE(asked.join(u' '), calls);
    }

    void nothingFollowsAFailedZeInit()
    {
        FakeMachine machine(0);
        machine.useLibraries({buildPath("fakes/levelzero-loader")});
        machine.set("levelzero/calls/zeInit", error(0x78000001));
        QCOMPARE(machine.snapshot({"--backends", "levelzero"}).backends[0].state, BackendState::Absent);
        QCOMPARE(machine.calls(), QStringList{"zeInit"});
    }

    void aCardWithASmallBarIsListedWithTheCause()
    {
        FakeMachine machine(0);
        machine.useLibraries({buildPath("fakes/levelzero-loader")});
        machine.set("levelzero/calls/zeInit", error(0x78000001));
        machine.addPciFunction("0000:07:00.0", "8086:E20B", "30000", "xe");
        const auto notices = [&](const QByteArray& resource) {
            machine.writePciFile("0000:07:00.0", "resource", resource);
            return noticesOf(machine.snapshot({"--backends", "pci,intelgpu,levelzero"}).devices.value(0)).join(u' ');
        };
        VERIFY_CONTAINS(notices("0x00000000e0000000 0x00000000efffffff 0x000000000014220c"), "Resizable BAR");
        QCOMPARE(notices("0x0000004000000000 0x00000043ffffffff 0x000000000014220c"), QString());
    }

    void twoPlatformsViewsOfOneCardAreBothKept()
    {
        FakeMachine machine(0);
        addRadeon(machine);
        machine.useLibraries({buildPath("fakes/opencl")});
        // AMD's own extension gives the bus as a signed byte.
        const QJsonObject rocm = openclGpu(0x1002, 48, "gfx1100", "16439", "01000000" + QString(34, u'0') + "c10000");
        machine.set("opencl",
                    QJsonArray{openclPlatform("rusticl", {openclGpuOnBus(0x1002, 96, "Radeon", "c1")}),
                               openclPlatform("empty", {}), openclPlatform("ROCm", {rocm})});
        const Snapshot snapshot = machine.snapshot({"--backends", "pci,opencl"});
        QCOMPARE(snapshot.devices.size(), 1);
        const Device& card = snapshot.devices[0];
        QCOMPARE(propertyRow(card.properties, "opencl.platform"_key).remark, "opencl#2 says ROCm");
        QCOMPARE(shownAll(card, {"opencl.compute_units"_key, "compute.units"_key}), "96 | not available");
    }

    void aRealCpuRuntimeBelongsToTheCpu()
    {
        SKIP_UNDER_SANITIZER();
        const FakeMachine machine(0);
        const Snapshot snapshot = machine.snapshot({"--backends", "host,opencl"});
        QCOMPARE(snapshot.devicesOf(DeviceKind::Cpu).size(), 1);
        const Device& cpu = snapshot.devices.last();
        const auto isPocl
            = [](const Reading& reading) { return reading.outcome == Value(QString("Portable Computing Language")); };
        QVERIFY2(std::ranges::any_of(cpu.properties.readings("opencl.platform"_key), isPocl),
                 qPrintable(snapshot.backends.last().detail));
        QCOMPARE(sourceOf(cpu, "name"_key), "host");
        QVERIFY(numberOf(cpu, "opencl.compute_units"_key) >= 1);
        for (const Key& key : cpu.properties.all().keys())
            QVERIFY2(catalogIndex(key), qPrintable(key));
    }

    void noRuntimeStartsWhileItsCardSleeps()
    {
        FakeMachine machine(0);
        addRadeon(machine);
        machine.useLibraries(
            {buildPath("fakes/rocm6"), buildPath("fakes/opencl"), buildPath("fakes/levelzero-loader")});
        machine.addPciFunction("0000:03:00.0", "8086:E20B", "30000", "xe");
        for (const QString& address : {radeon, QString("0000:03:00.0")})
            machine.writePciFile(address, "power/runtime_status", "suspended");
        const Snapshot snapshot = machine.snapshot({"--backends", "pci,amdgpu,hip,intelgpu,levelzero,opencl"});
        QCOMPARE(machine.calls(), QStringList());
        QCOMPARE(shownAll(snapshot.devices[1], {"status"_key, "hip.index"_key, "compute.target"_key}),
                 "asleep | asleep | gfx1100");
    }

    void oneCardOfEachVendorSeenByEveryBackendIsThreeGpus()
    {
        FakeMachine machine;
        addRadeon(machine);
        machine.addPciFunction("0000:03:00.0", "8086:E20B", "30000", "i915");
        machine.useLibraries({buildPath("fakes/nvidia"), buildPath("fakes/rocm6"), buildPath("fakes/opencl")});
        machine.setVariable("ZE_ENABLE_ALT_DRIVERS", buildPath("fakes/levelzero/libze_arc.so"));
        machine.set("opencl",
                    QJsonArray{openclPlatform("AMD", {openclGpuOnBus(0x1002, 48, "gfx1100", "c1")}),
                               openclPlatform("Intel", {openclGpuOnBus(0x8086, 160, "Arc", "03")}),
                               openclPlatform("NVIDIA", {openclGpuOnBus(0x10de, 132, "H200", "01")})});
        const Snapshot snapshot = machine.snapshot({"--backends", backendNames().join(u',')});
        QStringList seen;
        for (const Device* gpu : snapshot.devicesOf(DeviceKind::Gpu)) {
            QStringList sources;
            for (const Reading& reading : gpu->properties.readings("pci.address"_key))
                sources << reading.source;
            seen << gpu->displayName() + ": " + sources.join(u' ');
        }
        QCOMPARE(seen,
                 QStringList({"NVIDIA H200: nvml pci cuda opencl", "Arc B580: pci intelgpu levelzero opencl",
                              "Radeon RX 7900 XTX: pci amdgpu hip opencl"}));
        QCOMPARE(snapshot.devices.size(), 4);
    }

    void hipsPlaceholdersAreNotShownAsFacts()
    {
        FakeMachine machine(0);
        addRadeon(machine);
        machine.useLibraries({buildPath("fakes/rocm6")});
        for (const char* attribute : {"0", "6", "75"})
            machine.set(QString("hip/devices/0/attributes/%1").arg(QLatin1StringView(attribute)), 0);
        const QList<Key> keys{"ecc.enabled"_key, "compute.mode"_key, "memory.shared_per_block_max"_key};
        QCOMPARE(shownAll(machine.snapshot({"--backends", "amdgpu,hip"}).devices[0], keys),
                 "not available | default | not available");
        machine.writePciFile(radeon, "ras/umc_err_count", "ue: 0\nce: 0");
        QCOMPARE(shown(machine.snapshot({"--backends", "amdgpu,hip"}).devices[0], "ecc.enabled"_key), "yes");
    }

    void aViewWithoutAnAddressNeverAddsACard()
    {
        FakeMachine machine(0);
        addRadeon(machine);
        machine.addPciFunction("0000:00:02.0", "8086:7D55", "30000", "i915");
        machine.addPciFunction("0000:00:0b.0", "8086:FFFE", "120000", "intel_vpu");
        machine.writePciFile("0000:00:0b.0", "power/runtime_status", "suspended"); // An NPU's sleep holds nothing up.
        machine.useLibraries({buildPath("fakes/opencl")});
        const auto nowhere = [](int vendorId, int type) {
            return QJsonObject{{"4096", type}, {"4097", vendorId}, {"4139", "a view"}};
        };
        machine.set("opencl",
                    QJsonArray{openclPlatform("ROCm", {openclGpuOnBus(0x1002, 48, "gfx1100", "c1")}),
                               openclPlatform("Clover", {nowhere(0x1002, 4), nowhere(0x8086, 4)}),
                               openclPlatform("FPGA emulation", {nowhere(0x1172, 8)})});
        Snapshot snapshot = machine.snapshot({"--backends", "pci,opencl"});
        QCOMPARE(snapshot.devices.size(), 3);
        QCOMPARE(shown(snapshot.devices[0], "opencl.platform"_key), "Clover");
        QCOMPARE(snapshot.devices[1].displayName(), "Intel accelerator (device fffe)");
        QCOMPARE(snapshot.devices[2].properties.readings("opencl.platform"_key).size(), 2);

        machine.addPciFunction("0000:c2:00.0", "1002:744C", "30000", "amdgpu");
        snapshot = machine.snapshot({"--backends", "pci,opencl"});
        QCOMPARE(snapshot.devices.size(), 4);
        VERIFY_CONTAINS(snapshot.backend("opencl")->detail, "Left out");
    }
};

DIESHOT_TEST(RuntimesTest)
#include "runtimes_test.moc"
