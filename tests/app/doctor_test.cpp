#include "core/model/snapshot_format.h"
#include "tests/support/fake_machine.h"
#include "tests/support/findings.h"
#include "tests/support/other_vendors.h"
#include "tests/support/testing.h"

#include <QDirIterator>

#include <unistd.h>

using namespace dieshot;
using namespace dieshot::test;

class DoctorTest : public QObject
{
    Q_OBJECT

    static Outcome doctor(const FakeMachine& machine, const QStringList& more = {})
    {
        return machine.cli(QStringList{"doctor", "--json"} + more);
    }

private Q_SLOTS:
    void aSoundMachineHasNoWarning()
    {
        const FakeMachine machine(2);
        QCOMPARE(alarmsIn(doctor(machine)), "0:");
        VERIFY_CONTAINS(machine.cli({"doctor"}).out, "No warning; checks passed: ");
        QCOMPARE(machine.calls().filter("Ctx"), QStringList());
        QCOMPARE(alarmsIn(runCli({"doctor", "--json", "--from", "example:h100", "--from", "example:h200"})), "0:");
    }

    void theRecordedH200HasNoWarning()
    {
        const QString path = sharedPath("recordings/h200/api.json");
        if (path.isEmpty())
            QSKIP("../shared/recordings is absent");
        FakeMachine machine(0);
        machine.set("cards/0", QJsonDocument::fromJson(readFile(path)).object());
        machine.addPciFunction("0000:00:06.0", "10DE:2335", "30200", "nvidia");
        QCOMPARE(alarmsIn(doctor(machine)), "0:");
        QCOMPARE(findingIn(doctor(machine), "memory.ecc")["severity"], "ok");
    }

    void theCorpusRaisesOnlyTrueWarnings()
    {
        const QString corpus = sharedPath("corpus");
        if (corpus.isEmpty())
            QSKIP("../shared/corpus is absent");
        QStringList raised;
        for (const QFileInfo& tool : QDir(corpus).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            for (const QFileInfo& file : QDir(tool.filePath()).entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot)) {
                const QString alarms = alarmsIn(runCli(
                    {"doctor", "--json", file.isDir() ? QString("--sysfs") : QString("--from"), file.filePath()}));
                if (alarms != "0:")
                    raised << file.fileName() + u' ' + alarms;
            }
        }
        QCOMPARE(raised.join(u'\n'),
                 "a100-x4_555.42.02.txt 1: memory.remapped_rows 1\n"
                 "rtx2080ti-x4_545.23.08.txt 1: heat.temperature 0, heat.slowdown 0\n"
                 "v100-x8_550.127.05.txt 1: twins.vbios 1, twins.vbios 2, twins.vbios 3, twins.vbios 5\n"
                 "amd-rx9070xt 1: power.limit 0");
    }

    void namesOnlyTheFirstBrokenLayer()
    {
        FakeMachine machine;
        machine.addPciFunction("0000:05:00.0", "10DE:2684", "30000", "nouveau");
        machine.addPciFunction("0000:06:00.0", "1A03:2000", "30000", "");
        machine.set("nvml/calls/nvmlInit_v2", error(18));
        machine.set("cuda/calls/cuInit", error(803));
        QCOMPARE(alarmsIn(doctor(machine)), "1: setup.driver_mismatch 0, setup.kernel_driver 1");
        QCOMPARE(alarmsIn(doctor(machine, {"1"})), "1: setup.kernel_driver 1");
        VERIFY_CONTAINS(machine.cli({"doctor"}).out, "FAILURE  setup.driver_mismatch  GPU 0");
    }

    void readsTheKernelsLogAndTheBridges()
    {
        FakeMachine machine(0);
        const QString ports = "0000:00:01.0/0000:01:00.0/0000:02:0%1.0/0000:0%2:00.0";
        for (int card = 0; card < 2; ++card) {
            machine.addCard(ports.arg(card).arg(3 + card));
            machine.writePciFile(QString("0000:0%1:00.0").arg(3 + card), "iommu_group/type",
                                 card == 0 ? "DMA-FQ" : "identity");
        }
        const auto configure = [&](const QString& bridge, char control, qsizetype readable) {
            QByteArray config(4096, '\0');
            config.replace(0x100, 4, QByteArray("\x01\x00\x01\x14", 4)); // Another capability, which leads to 0x140.
            config.replace(0x140, 8, QByteArray("\x0d\x00\x01\x00\x1f\x00", 6) + control + '\0');
            writeFile(machine.sysfs() + "/devices/pci0000:00/" + bridge + "/config", config.left(readable));
        };
        configure("0000:00:01.0", 0x1d, 4096);
        configure("0000:00:01.0/0000:01:00.0", 0, 256);
        configure("0000:00:01.0/0000:01:00.0/0000:02:00.0", 0x1d, 4096);
        configure("0000:00:01.0/0000:01:00.0/0000:02:01.0", 0, 64);
        writeFile(machine.path("dev/kmsg"),
                  "4,1,5,-;NVRM: Xid (PCI:0000:04:00): 79, pid=1, GPU has fallen off the bus.\n"
                  "4,2,6,-;NVRM: Xid (PCI:0000:03:00 GPU-I:05): 31, pid=2\n"
                  "6,3,7,-;a program named NVRM: Xid (PCI:0000:03:00): 48, crashed\n");
        const Snapshot snapshot = machine.snapshot();
        const QList<Key> keys{"nvidia.xids"_key, "pci.iommu"_key, "pci.acs_bridges"_key};
        QCOMPARE(shownAll(snapshot.devices[0], keys), "31 | translated | 0000:00:01.0, 0000:02:00.0");
        QCOMPARE(shownAll(snapshot.devices[1], keys), "79 | passed through | denied");
        QCOMPARE(findingIn(doctor(machine, {"1"}), "driver.xid")["severity"], "failure");
    }

    void readsWhoMayOpenTheNodes()
    {
        FakeMachine machine(0);
        addRadeon(machine);
        machine.writePciFile(radeon, "drm/renderD128/dev", "226:128");
        const auto access = [&] {
            QStringList command{cliPath(), "snapshot", "--sysfs", machine.sysfs()};
            if (geteuid() == 0) // Root may open anything.
                command = QStringList{"setpriv", "--bounding-set=-dac_override"} + command;
            const Device card = runProgram(command.first(), command.mid(1)).snapshot().devices.first();
            return shown(card, "driver.access"_key) + u' ' + detailOf(card, "driver.access"_key);
        };
        writeFile(machine.path("dev/kfd"), {});
        QCOMPARE(access(), "absent /dev/dri/renderD128");
        writeFile(machine.path("dev/dri/renderD128"), {});
        QCOMPARE(access(), "granted /dev/kfd, /dev/dri/renderD128");
        QFile::setPermissions(machine.path("dev/kfd"), QFile::ReadOwner);
        QCOMPARE(access(), "denied /dev/kfd");
    }

    void loadTestsMemoryAndLinkAndLeavesABusyCardAlone()
    {
        FakeMachine machine(2);
        machine.makeSmall(0);
        machine.makeSmall(1);
        machine.reply(1, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(1, units::gibi));
        machine.reply(0, "nvmlDeviceGetCurrPcieLinkWidth", value(2));
        machine.reply(0, "nvmlDeviceGetVirtualizationMode", value(0));
        QCOMPARE(findingIn(doctor(machine), "pcie.link")["severity"], "info");

        const Outcome loaded = doctor(machine, {"--load"});
        QCOMPARE(findingIn(loaded, "pcie.link")["severity"], "warning");
        QCOMPARE(findingIn(loaded, "memory.patterns")["severity"], "ok");
        VERIFY_CONTAINS(findingIn(loaded, "memory.patterns")["message"].toString(),
                        "6 patterns over 10 MiB of the 12 MiB");
        QCOMPARE(machine.calls(1).filter(QRegularExpression("Ctx|Alloc")), QStringList());
        VERIFY_CONTAINS(loaded.err, "GPU 1 was not tested under load: In use by");
        QCOMPARE(loaded.err.count("--force"), 1);
        VERIFY_CONTAINS(findingIn(doctor(machine, {"1", "--load"}), "memory.patterns")["message"].toString(),
                        "In use by");

        machine.set("cards/0/cuda/wrong_output/test_write", 0);
        const QJsonObject faulty = findingIn(doctor(machine, {"0", "--load"}), "memory.patterns");
        QCOMPARE(faulty["severity"], "failure");
        VERIFY_CONTAINS(faulty["message"].toString(), "zeros came back with wrong bits, such as 0x1");
        QCOMPARE(runCli({"doctor", "--load", "--from", "example:h100"}).status, 2);
    }

    void anAcknowledgementHoldsForItsRuleAndCard()
    {
        FakeMachine machine(2);
        ScopedEnvironment environment;
        environment.set("DIESHOT_DB", machine.path("store"));
        for (const int card : {0, 1})
            machine.reply(card, "nvmlDeviceGetEnforcedPowerLimit", value(500000));
        QCOMPARE(alarmsIn(doctor(machine)), "1: power.limit 0, power.limit 1");
        VERIFY_CONTAINS(machine.cli({"doctor", "--acknowledge", "power.limit"}).err, "needs a --reason");
        VERIFY_CONTAINS(machine.cli({"doctor", "--acknowledge", "memory.ecc", "--reason", "x"}).err,
                        "no card has a warning");
        VERIFY_CONTAINS(
            machine.cli({"doctor", "0", "--acknowledge", "power.limit", "--reason", "Ada's rack; 16 A"}).out,
            "card 1: power.limit is acknowledged");
        QCOMPARE(alarmsIn(doctor(machine)), "1: power.limit 1");
        QCOMPARE(alarmsIn(runCli({"doctor", "--json", "--inventory"})), "1: power.limit 1");
        QCOMPARE(findingIn(doctor(machine), "power.limit")["acknowledged"].toObject()["reason"], "Ada's rack; 16 A");
        QCOMPARE(alarmsIn(doctor(machine, {"0", "--redact"})), "0:");
        QVERIFY(!doctor(machine, {"--redact"}).out.contains(u"Ada"));
        VERIFY_CONTAINS(machine.cli({"compare", "--format", "html", "--redact"}).out, "Acknowledged: redacted");
        VERIFY_CONTAINS(machine.cli({"doctor", "--acknowledge", "machine.vanished", "--reason", "x"}).err,
                        "only a card's");
        QCOMPARE(machine.cli({"doctor", "--withdraw", "power.limit"}).status, 0);
        QCOMPARE(alarmsIn(doctor(machine, {"0"})), "1: power.limit 0");

        machine.reply(0, "nvmlDeviceGetRemappedRows", value(QJsonArray{0, 1, 1, 0}));
        QCOMPARE(machine.cli({"doctor", "--acknowledge", "memory.remapped_rows", "--reason", "on Friday"}).status, 0);
        QCOMPARE(findingIn(doctor(machine), "memory.remapped_rows")["severity"], "info");
        machine.reply(0, "nvmlDeviceGetRemappedRows", value(QJsonArray{0, 1, 1, 1}));
        QCOMPARE(findingIn(doctor(machine), "memory.remapped_rows")["severity"], "failure");
    }

    void theAdviceToAcknowledgeInAFileWithoutAHostWorks()
    {
        FakeMachine machine;
        ScopedEnvironment environment;
        environment.set("DIESHOT_DB", machine.path("store"));
        machine.reply(0, "nvmlDeviceGetEnforcedPowerLimit", value(500000));
        const QString file = machine.path("masked.json");
        writeFile(file, machine.cli({"snapshot", "--redact"}).out.toUtf8());
        const QStringList acknowledge{"doctor", "--acknowledge", "power.limit", "--reason", "known"};
        const QString advice = runCli(acknowledge + QStringList{"--from", file}).err;
        VERIFY_CONTAINS(advice, "inventory add FILE --host NAME");
        VERIFY_CONTAINS(advice, "doctor --inventory NAME");
        QCOMPARE(runCli({"inventory", "add", file, "--host", "ws1"}).status, 0);
        VERIFY_CONTAINS(runCli(acknowledge + QStringList{"--inventory", "ws1"}).out, "power.limit is acknowledged");
    }

    void aFurtherErrorIsNewsAgain()
    {
        const FakeMachine machine;
        ScopedEnvironment environment;
        environment.set("DIESHOT_DB", machine.path("store"));
        const QByteArray first = "4,1,5,-;NVRM: Xid (PCI:"
            + machine.snapshot().devices[0].pciAddress()->toString().toUtf8().chopped(2) + "): 79, pid=1\n";
        writeFile(machine.path("dev/kmsg"), first);
        const QString reason = "failure: the riser (for: now)";
        QCOMPARE(machine.cli({"doctor", "--acknowledge", "driver.xid", "--reason", reason}).status, 0);
        QCOMPARE(findingIn(doctor(machine), "driver.xid")["acknowledged"].toObject()["reason"], reason);
        writeFile(machine.path("dev/kmsg"), first + QByteArray(first).replace("79", "48"));
        QCOMPARE(findingIn(doctor(machine), "driver.xid")["severity"], "failure");
    }

    void anAcknowledgementCoversOnlyTheEventsThatItSaw()
    {
        FakeMachine machine;
        machine.setVariable("DIESHOT_DB", machine.path("store"));
        const auto xid = [](int number, int time) {
            return QString("4,1,%1,-;NVRM: Xid (PCI:0000:01:00): %2, pid=1\n").arg(time).arg(number).toUtf8();
        };
        const auto alarmsWith = [&](const QByteArray& boot, const QByteArray& log) {
            writeFile(machine.path("proc/sys/kernel/random/boot_id"), boot);
            writeFile(machine.path("dev/kmsg"), log);
            return alarmsIn(doctor(machine));
        };
        const auto acknowledge = [&](const QString& rule) {
            return machine.cli({"doctor", "--acknowledge", rule, "--reason", "known"}).status;
        };
        const QByteArray seen = xid(48, 5) + xid(79, 6);
        QCOMPARE(alarmsWith("a", seen), "1: driver.xid 0");
        QCOMPARE(acknowledge("driver.xid"), 0);
        QCOMPARE(alarmsWith("a", seen), "0:");
        QCOMPARE(alarmsWith("a", seen + xid(79, 900)), "1: driver.xid 0");
        QCOMPARE(alarmsWith("b", seen), "1: driver.xid 0");
        QCOMPARE(alarmsWith("a", xid(79, 6) + xid(31, 900)),
                 "0:"); // The log has forgotten one, and a program has a bug.

        machine.reply(0, "nvmlDeviceGetRemappedRows", value(QJsonArray{0, 1, 1, 0}));
        QCOMPARE(acknowledge("memory.remapped_rows"), 0);
        QCOMPARE(alarmsWith("a", {}), "0:");
        machine.reply(0, "nvmlDeviceGetRemappedRows", value(QJsonArray{0, 2, 1, 0}));
        QCOMPARE(alarmsWith("a", {}), "1: memory.remapped_rows 0");
    }

    void anImpossibleValueIsAReasonAndNoAlarm()
    {
        FakeMachine machine;
        machine.reply(0, "nvmlDeviceGetUtilizationRates", value(QJsonObject{{"gpu", 65535}, {"memory", 100}}));
        machine.reply(0, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(qint64{1} << 32));
        for (const QString& call : QStringList{"nvmlDeviceGetTemperature(0)", "nvmlDeviceGetTemperatureV(0)"})
            machine.reply(0, call, value(4294967256LL));
        const Device card = machine.snapshot().devices[0];
        QCOMPARE(
            shownAll(card,
                     {"status"_key, "load.core"_key, "load.memory"_key, "memory.used"_key, "temperature.core"_key}),
            "ok | failed | 100% | failed | failed");
        QCOMPARE(detailOf(card, "load.core"_key), "Its source gave 65535%, which is impossible");
        QCOMPARE(alarmsIn(doctor(machine)), "0:");
        const QString page = machine.cli({"monitor", "--format", "prometheus"}).out;
        QVERIFY(!page.contains(QRegularExpression("load_core|memory_used|temperature_core"))
                && page.contains(QRegularExpression("\ndieshot_up.* 1\n")));
        QVERIFY(!machine.cli({"monitor", "--format", "csv", "--count", "1"})
                     .out.contains(QRegularExpression("655.35|4294967256")));

        const QByteArray paste = "name, temperature.gpu, power.draw [W], ecc.errors.uncorrected.volatile.total\nA, "
                                 "511, 65535, 4294967295\n";
        QCOMPARE(shownAll(runCli({"snapshot", "--from", "-"}, paste).snapshot().devices[0],
                          {"temperature.core"_key, "power.draw"_key, "ecc.uncorrected"_key}),
                 "failed | failed | failed");
    }

    void aFileThatLeavesCardsOutCannotTellOfVanishedOnes()
    {
        const FakeMachine machine(2);
        ScopedEnvironment environment;
        environment.set("DIESHOT_DB", machine.path("store"));
        Snapshot whole = machine.snapshot();
        writeFile(machine.path("one.json"), writeSnapshot(whole.narrowedTo({whole.devices[0].id})));
        whole.takenAt = whole.takenAt.addDays(-1);
        QCOMPARE(runCli({"inventory", "add", "-"}, writeSnapshot(whole)).status, 0);
        QCOMPARE(
            findingIn(runCli({"doctor", "--json", "--from", machine.path("one.json")}), "machine.vanished")["severity"],
            "skipped");
        QCOMPARE(findingIn(doctor(machine), "machine.vanished")["severity"], "ok");
    }
};

DIESHOT_TEST(DoctorTest)
#include "doctor_test.moc"
