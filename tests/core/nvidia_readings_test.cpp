#include "core/model/catalog.h"
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

#include <QJsonDocument>

using namespace dieshot;
using namespace dieshot::test;

/// What a healthy card gives.
class NvidiaReadingsTest : public QObject
{
    Q_OBJECT

    static void setCapability(FakeMachine& machine, int major, int minor)
    {
        machine.reply(0, "nvmlDeviceGetCudaComputeCapability", value(QJsonArray{major, minor}));
        machine.setAttribute(0, 75, major);
        machine.setAttribute(0, 76, minor);
    }

private Q_SLOTS:
    void joinsFourBackendsIntoOneCardInBaseUnits()
    {
        const Snapshot snapshot = FakeMachine().snapshot();
        QCOMPARE(snapshot.devices.size(), 2);
        QCOMPARE(snapshot.devices[1].kind, DeviceKind::Cpu);
        const Device& card = snapshot.devices[0];
        QCOMPARE(card.id, "0000:01:00.0");
        QCOMPARE(shown(card, "status"_key), "ok");
        QCOMPARE(shown(card, "driver.kernel"_key), "nvidia");
        QCOMPARE(shown(card, "driver.cuda_version"_key), "13.0");
        QCOMPARE(shown(card, "compute.target"_key), "sm_90");
        QCOMPARE(shown(card, "memory.constant"_key), "64 KiB");
        QCOMPARE(numberOf(card, "memory.total"_key), 150754820096.0);
        QVERIFY(card.properties.find("memory.total"_key, "cuda")->outcome == Value(150109880320LL));
        QVERIFY(card.properties.find("compute.max_clock"_key, "cuda")->outcome == Value(1.98e9));
        QCOMPARE(numberOf(card, "compute.max_clock"_key), 1.98e9);
        QCOMPARE(numberOf(card, "power.draw"_key), 123.107);
        QCOMPARE(numberOf(card, "compute.cores"_key), 16896.0);
        QCOMPARE(numberOf(card, "compute.peak_fp32"_key), 66.90816e12);
        QCOMPARE(numberOf(card, "compute.peak_fp64"_key), 33.45408e12);
        QCOMPARE(numberOf(card, "memory.peak_bandwidth"_key), 4814.304e9);
        QCOMPARE(shown(card, "fan.speed"_key), "not available");
        QCOMPARE(detailOf(card, "fan.speed"_key),
                 "nvmlDeviceGetFanSpeed: NVML_ERROR_NOT_SUPPORTED (this device does not offer it)");
    }

    void replaysTheWholeH200Recording()
    {
        const QString path = sharedPath("recordings/h200/api.json");
        if (path.isEmpty())
            QSKIP("../shared/recordings is absent");
        FakeMachine machine(0);
        const QJsonObject recording = QJsonDocument::fromJson(readFile(path)).object();
        machine.set("cards/0", recording);
        machine.addPciFunction("0000:00:06.0", "10DE:2335", "30200", "nvidia");
        const Snapshot snapshot = machine.snapshot({"--deep"});
        QCOMPARE(snapshot.devices.size(), 2);

        const QMap<Key, QString> expected{
            {"name"_key, "NVIDIA H200"},
            {"architecture"_key, "Hopper"},
            {"serial"_key, "1650000000200"},
            {"part_number"_key, "692-2G520-0282-001"},
            {"vbios.version"_key, "96.00.A5.00.1A"},
            {"pci.subsystem_id"_key, "18bf"},
            {"driver.device_node"_key, "/dev/nvidia0"},
            {"driver.virtualization"_key, "pass-through"},
            {"compute.mode"_key, "default"},
            {"compute.copy_engines"_key, "3"},
            {"compute.watchdog"_key, "no"},
            {"memory.reserved"_key, "615.06 MiB"},
            {"memory.bar1_total"_key, "256 GiB"},
            {"memory.shared_per_unit"_key, "228 KiB"},
            {"memory.shared_bank_size"_key, "4 B"},
            {"memory.concurrent_managed"_key, "yes"},
            {"cache.l2"_key, "60 MiB"},
            {"limits.grid_y"_key, "65535"},
            {"texture.2d.height"_key, "65536"},
            {"texture.3d_alternate.depth"_key, "32768"},
            {"texture.2d_layered.layers"_key, "2048"},
            {"temperature.core"_key, "35 °C"},
            {"temperature.margin"_key, "52 °C"},
            {"temperature.shutdown"_key, "95 °C"},
            {"temperature.max_operating"_key, "87 °C"},
            {"power.min_limit"_key, "200 W"},
            {"power.energy"_key, "1.985 kJ"},
            {"performance.state"_key, "P0"},
            {"throttle.reasons"_key, "none"},
            {"pcie.card_generation"_key, "5"},
            {"pcie.sent"_key, "557 kB/s"},
            {"ecc.uncorrected_lifetime"_key, "0"},
            {"remapped_rows.failed"_key, "no"},
            {"retired_pages.pending"_key, "not available"},
            {"cuda.memory_numa_node"_key, "not available"},
            {"processes.count"_key, "0"},
        };
        const Device& card = snapshot.devices[0];
        for (const auto& [key, text] : expected.asKeyValueRange())
            QCOMPARE(key + u'=' + shown(card, key), key + u'=' + text);

        // Each property has a row in the catalog, and a value of the type that the row promises.
        for (const Properties& properties : {card.properties, snapshot.devices[1].properties, snapshot.host}) {
            for (const auto& [key, readings] : properties.all().asKeyValueRange()) {
                QVERIFY2(catalogIndex(key), qPrintable(key));
                const Unit unit = describe(key).unit;
                const Reading& reading = readings.first();
                if (!reading.outcome)
                    QVERIFY2(!reading.detail().isEmpty(), qPrintable(key));
                else
                    QVERIFY2(reading.outcome->flag().has_value() == (unit == Unit::Flag)
                                 && reading.outcome->text().has_value() == (unit == Unit::Text),
                             qPrintable(key));
            }
        }
    }

    void lookingIsCheapAndCreatesNoContext()
    {
        const FakeMachine machine;
        const Device card = machine.snapshot().devices[0];
        QVERIFY(machine.calls().contains("cuInit"));
        QCOMPARE(machine.calls().filter(QRegularExpression("Ctx|Checksum|Throughput|Energy")), QStringList());
        QVERIFY(!card.properties.contains("pcie.sent"_key));

        const Device deep = machine.snapshot({"--deep"}).devices[0];
        QCOMPARE(numberOf(deep, "pcie.sent"_key), 557e3);
        QCOMPARE(numberOf(deep, "power.energy"_key), 1985.153);
        QCOMPARE(machine.calls().filter("Ctx"), QStringList()); // NVML has the free memory.
    }

    void withoutNvmlFreeMemoryNeedsADeepScan()
    {
        const FakeMachine machine;
        const Device plain = machine.snapshot({"--backends", "cuda"}).devices[0];
        QCOMPARE(shown(plain, "memory.free"_key), "not available");
        VERIFY_CONTAINS(detailOf(plain, "memory.free"_key), "a deep scan");
        QCOMPARE(shown(plain, "compute.max_clock"_key), "1.98 GHz");
        QCOMPARE(machine.calls().filter("Ctx"), QStringList());

        QCOMPARE(numberOf(machine.snapshot({"--backends", "cuda", "--deep"}).devices[0], "memory.free"_key),
                 149557477376.0);
        QCOMPARE(machine.calls().last(), "cuDevicePrimaryCtxRelease_v2");
    }

    void blackwellsLinkErrorsAreThoseOfTheActiveLinks()
    {
        FakeMachine machine;
        machine.reply(0, "nvmlDeviceGetNvLinkState(0)", value(0));
        machine.addNvLinks(0, 1, 2, "switch");
        machine.reply(0, "nvmlDeviceGetFieldValues(59)", error(3));
        machine.reply(0, "nvmlDeviceGetFieldValues(219,1)", value(4));
        machine.reply(0, "nvmlDeviceGetFieldValues(219,2)", value(3));
        QCOMPARE(numberOf(machine.snapshot().devices[0], "nvlink.errors"_key), 7);
    }

    void readsStateThatTheRecordingLacks()
    {
        FakeMachine machine;
        machine.reply(0, "nvmlDeviceGetCurrentClocksEventReasons", value(0x444));
        machine.reply(0, "nvmlDeviceGetFieldValues(194)", value(-2));
        machine.reply(0, "nvmlDeviceGetFieldValues(82)", value(0));
        machine.reply(0, "nvmlDeviceGetRetiredPages(1)", value(3));
        machine.reply(0, "nvmlDeviceGetFanSpeed", value(105));
        machine.reply(0, "nvmlDeviceGetSerial", value("0"));
        machine.setAttribute(0, 200, 7);
        const Device card = machine.snapshot().devices[0];
        QCOMPARE(shown(card, "throttle.reasons"_key), "power cap, hardware thermal slowdown, reason 0x400");
        QCOMPARE(shown(card, "temperature.slowdown_margin"_key), "-2 °C");
        QCOMPARE(shown(card, "temperature.memory"_key), "not available");
        QCOMPARE(shown(card, "retired_pages.uncorrected"_key), "3");
        QCOMPARE(numberOf(card, "fan.speed"_key), 1.05);
        QCOMPARE(shown(card, "serial"_key), "not available");
        QCOMPARE(shown(card, "cuda.attribute.200"), "7");
    }

    void listsMoreProcessesThanTheFirstBufferHolds()
    {
        FakeMachine machine;
        QJsonArray many;
        for (int pid = 5'000'000; pid < 5'000'300; ++pid)
            many << QJsonObject{{"pid", pid}, {"usedGpuMemory", 1024}};
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", value(many));
        machine.reply(0, "nvmlDeviceGetGraphicsRunningProcesses_v2", oneProcess(5'000'000, 1024));
        const Device card = machine.snapshot().devices[0];
        QCOMPARE(card.processes.size(), 300);
        QCOMPARE(card.processes[0].properties.text("process.kind"_key), "compute and graphics");
        QCOMPARE(card.processes[0].properties.number("process.memory"_key), 1024);
    }

    void knowsEachArchitecture_data()
    {
        QTest::addColumn<int>("capability");
        QTest::addColumn<int>("ratio");
        QTest::addColumn<QString>("facts");
        QTest::newRow("Tesla") << 10 << 1 << "Tesla, 8, not available, ";
        QTest::newRow("Fermi") << 21 << 12 << "Fermi, 48, 2.091 TFLOP/s, ";
        QTest::newRow("Kepler GeForce") << 35 << 24 << "Kepler, 192, 4.182 TFLOP/s, 8 B";
        QTest::newRow("Pascal") << 60 << 2 << "Pascal, 64, 16.73 TFLOP/s, ";
        QTest::newRow("ratio above the table") << 86 << 32 << "Ampere, 128, 1.045 TFLOP/s, ";
        QTest::newRow("product cut below the table") << 90 << 64 << "Hopper, 128, 1.045 TFLOP/s, ";
        QTest::newRow("Blackwell") << 120 << 64 << "Blackwell, 128, 1.045 TFLOP/s, ";
    }

    void knowsEachArchitecture()
    {
        QFETCH(int, capability);
        QFETCH(int, ratio);
        QFETCH(QString, facts);
        FakeMachine machine;
        setCapability(machine, capability / 10, capability % 10);
        machine.setAttribute(0, 87, ratio);
        const Device card = machine.snapshot().devices[0];
        QCOMPARE(QStringList({shown(card, "architecture"_key), shown(card, "compute.cores_per_unit"_key),
                              shown(card, "compute.peak_fp64"_key), shown(card, "memory.shared_bank_size_max"_key)})
                     .join(", "),
                 facts);
    }

    void guessesNothingForACardNewerThanTheTables()
    {
        FakeMachine machine;
        setCapability(machine, 14, 2);
        const Device card = machine.snapshot().devices[0];
        QCOMPARE(shown(card, "compute.units"_key), "132");
        QCOMPARE(shown(card, "compute.target"_key), "sm_142");
        for (const Key& key :
             {"compute.cores"_key, "compute.peak_fp32"_key, "compute.peak_fp64"_key, "architecture"_key}) {
            QCOMPARE(shown(card, key), "not available");
            VERIFY_CONTAINS(detailOf(card, key), "14.2");
        }
    }
};

DIESHOT_TEST(NvidiaReadingsTest)
#include "nvidia_readings_test.moc"
