#include "core/monitor/free_cards.h"
#include "tests/support/fake_lab.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

using namespace dieshot;
using namespace dieshot::test;

class PickTest : public QObject
{
    Q_OBJECT

    /// The start of each UUID, or else the exit status.
    static QString picked(const Outcome& outcome)
    {
        return outcome.status == 0 ? outcome.out.trimmed().remove("-1111-2222-3333-444444444444")
                                   : QString::number(outcome.status);
    }

private Q_SLOTS:
    void itTakesFreeHealthyCardsThatAreCloseToEachOther()
    {
        FakeMachine machine(6);
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(4100, units::gibi));
        machine.reply(1, "nvmlDeviceGetRemappedRows", value(QJsonArray{0, 0, 0, 1}));
        machine.reply(2, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(100)); // Its user cannot be seen.
        machine.addNvLinks(3, 0, 4, "0000:06:00.0");
        machine.addNvLinks(5, 0, 4, "0000:04:00.0");
        const Outcome one = machine.cli({"pick"});
        QCOMPARE(picked(one), "GPU-a3000200");
        VERIFY_CONTAINS(one.err, "set CUDA_VISIBLE_DEVICES to these ids");
        QCOMPARE(picked(machine.cli({"pick", "--count", "2", "--memory", "141GB"})), "GPU-a3000200,GPU-a5000200");
        QCOMPARE(picked(machine.cli({"pick", "--count", "4"})), "1");
        QCOMPARE(picked(machine.cli({"pick", "--memory", "200GB", "--wait"})), "1");
        QCOMPARE(picked(machine.cli({"pick", "--memory", "much"})), "2");
        QVERIFY(machine.calls().filter("cuDevicePrimaryCtxRetain").isEmpty());
    }

    void itStaysWithinWhatTheCallerMaySee()
    {
        FakeMachine machine(3);
        machine.setVariable("CUDA_VISIBLE_DEVICES", "2");
        QCOMPARE(picked(machine.cli({"pick"})), "GPU-a2000200");
        QCOMPARE(picked(machine.cli({"pick", "--count", "2", "--wait"})), "1");
        machine.setVariable("CUDA_VISIBLE_DEVICES", "");
        QCOMPARE(picked(machine.cli({"pick"})), "1");
    }

    void underMigItTakesOneSlice()
    {
        FakeMachine machine(1);
        machine.sliceAll(3);
        QCOMPARE(picked(machine.cli({"pick"})), "MIG-10000000");
        QCOMPARE(picked(machine.cli({"pick", "--count", "2"})), "1");
        machine.setVariable("CUDA_VISIBLE_DEVICES", "MIG-10000002-1111-2222-3333-444444444444");
        QCOMPARE(picked(machine.cli({"pick"})), "MIG-10000002");
    }

    void otherVendorsGetTheirOwnVariableAndForm()
    {
        const auto card = [](int slot, const QString& vendor, const SampleValues& more) {
            Device device{.id = PciAddress{.bus = static_cast<quint32>(slot)}.toString()};
            const Recorder out(device.properties, "pci");
            out.value("vendor"_key, vendor);
            out.value("memory.total"_key, 16 * units::gibi);
            out.value("memory.used"_key, 0);
            for (const auto& [key, reading] : more.asKeyValueRange())
                out.value(key, reading);
            return device;
        };
        const auto from = [](const QList<Device>& cards, const CardWish& wish) {
            const auto chosen = pickCards(sampleOfCards(cards), {}, wish);
            return chosen ? chosen->variable + u'=' + chosen->names.join(u',') : QString();
        };
        const Device withUuid
            = card(1, "AMD", {{"uuid"_key, QString("GPU-0123456789abcdef")}, {"amd.kfd_node"_key, 3}});
        const Device without = card(2, "AMD", {{"amd.kfd_node"_key, 2}});
        const Device arc = card(3, "Intel", {{"levelzero.index"_key, 1}});
        QCOMPARE(from({withUuid, without}, {2}), "ROCR_VISIBLE_DEVICES=GPU-0123456789abcdef,0");
        QCOMPARE(from({arc}, {}), "ZE_AFFINITY_MASK=1");
        QCOMPARE(from({withUuid, arc}, {2}), "");

        // In CUDA_VISIBLE_DEVICES, the Radeon's index would name the busy GeForce.
        const Device busy = card(4, "NVIDIA", {{"load.core"_key, 1}});
        QCOMPARE(from({busy, without}, {}), "");
        QCOMPARE(from({busy, without}, {.vendor = "amd"}), "ROCR_VISIBLE_DEVICES=0");
    }

    void aCardCountsAsSoldAndOnlyIfAJobCanRunThere()
    {
        const auto isFree = [](SampleValues readings, const QList<Process>& processes = {}) {
            readings.insert("memory.total"_key, 23028 * units::mebi); // An A10G.
            return freeDevices(sampleOf(readings, processes), {}, 24e9).size() == 1;
        };
        QVERIFY(isFree({{"memory.used"_key, 0}, {"memory.free"_key, 22500 * units::mebi}}));
        QVERIFY(!isFree({{"memory.used"_key, 2 * units::gibi}}));
        QVERIFY(!isFree({{"memory.used"_key, 0}, {"compute.mode"_key, QString("prohibited")}}));

        const SampleValues small{
            {"memory.total"_key, 8 * units::gibi}, {"memory.used"_key, units::gibi}, {"load.core"_key, 0}};
        const Process desktop = jobOf(5, "Xorg", "root", {{"process.kind"_key, QString("graphics")}});
        QCOMPARE(freeDevices(sampleOf(small, {desktop}), {}, 0).size(), 1);
        QCOMPARE(freeDevices(sampleOf(small), {}, 0).size(), 0);
    }

    void aSleepingCardIsWokenToBeNamed()
    {
        FakeMachine laptop(1);
        laptop.writePciFile("0000:01:00.0", "power/runtime_status", "suspended");
        QCOMPARE(picked(laptop.cli({"pick"})), "GPU-a0000200");
    }

    void acrossHostsItNamesTheHostAndCanWait()
    {
        FakeLab lab;
        FakeMachine& full = lab.addWithDieshot("full", 1);
        lab.addWithNvidiaSmi("bare", 1);
        QCOMPARE(picked(runCli({"pick", "--on", "full,bare,off"})), "bare GPU-40900002");
        QCOMPARE(picked(runCli({"pick", "--on", "full,bare", "--count", "2"})), "1");

        lab.setLogin("bare", "export CUDA_VISIBLE_DEVICES=0");
        QCOMPARE(picked(runCli({"pick", "--on", "bare"})), "1");

        full.reply(0, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(100));
        QProcess pick;
        pick.start(cliPath(), {"pick", "--on", "full,bare", "--memory", "80GB", "--wait"});
        pick.setReadChannel(QProcess::StandardError);
        QVERIFY(pick.waitForReadyRead() && pick.readAll().contains("waiting for 1 healthy card"));
        full.reply(0, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(0));
        QVERIFY(pick.waitForFinished());
        QVERIFY(pick.readAllStandardOutput().startsWith("full GPU-10000100-"));
    }

    void theAlertWaitsOutThePauseBetweenTwoJobs()
    {
        const Snapshot idle = sampleOf({{"load.core"_key, 0}, {"memory.used"_key, 0}});
        const Snapshot taken = sampleOf({{"load.core"_key, 1}}, {jobOf(7, "train.py", "alice")});
        FreeCardWatch watch(24e9);
        QVERIFY(!watch.take("ws07", idle, {}, 0) && !watch.take("ws07", taken, {}, 5));
        QVERIFY(!watch.take("ws07", idle, {}, 11) && !watch.take("ws08", idle, {}, 21));
        QVERIFY(watch.take("ws07", idle, {}, 21));
        FreeCardWatch larger(1e12);
        QVERIFY(!larger.take("ws07", idle, {}, 0) && !larger.take("ws07", idle, {}, 60));
    }
};

DIESHOT_TEST(PickTest)
#include "pick_test.moc"
