#include "tests/support/fake_lab.h"
#include "tests/support/testing.h"

#include <QJsonDocument>
#include <QProcess>

using namespace dieshot;
using namespace dieshot::test;

class OtherHostsTest : public QObject
{
    Q_OBJECT

    static QJsonObject jsonOf(const Outcome& outcome) { return QJsonDocument::fromJson(outcome.bytes).object(); }

    /// Those members of each object, such as "ws1 0; ws1 1".
    static QString gistOf(const QJsonValue& objects, const QStringList& members)
    {
        QStringList lines;
        for (const QJsonValue object : objects.toArray()) {
            QStringList values;
            for (const QString& member : members)
                values << object[member].toVariant().toString();
            lines << values.join(u' ');
        }
        return lines.join("; ");
    }

    static void occupy(FakeMachine& machine, int card)
    {
        machine.reply(card, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(4100, units::gibi));
        machine.addProcess(4100, "python3", {"python3", "train.py", "--token", "hunter2"});
    }

private Q_SLOTS:
    void aHostThatFailsCostsOnlyItsOwnData()
    {
        FakeLab lab;
        lab.addWithDieshot("full", 2);
        lab.setLogin("full", "echo 'Welcome! {\"protocol\": 7}'");
        lab.addWithNvidiaSmi("bare", 1);
        lab.install("old", "dieshot-cli", "echo 'serve is no command' >&2; exit 2");
        lab.install("old", "rocm-smi",
                    "echo '{\"card0\": {\"Card Series\": \"Radeon RX 7900 XTX\", \"PCI Bus\": \"0000:03:00.0\"}}'");
        lab.install("hangs", "nvidia-smi", "exec sleep 1234");
        lab.install("rubbish", "dieshot-cli",
                    R"(echo '{"protocol":1,"type":"hello"}'; printf '\033[31m[[[\n'; exec cat)");
        lab.setLogin("new", "echo 'Host key verification failed.' >&2; exit 255");
        lab.setLogin("locked", "echo 'me@locked: Permission denied (publickey,password).' >&2; exit 255");

        const Outcome list = runCli({"list", "--on", "full,off,bare,old", "--on",
                                     "hangs,rubbish,new,locked,-oProxyCommand=x", "--timeout", "4", "--json"});
        QCOMPARE(list.status, 0);
        QCOMPARE(gistOf(jsonOf(list)["devices"], {"host", "number"}),
                 "full 0; full 1; full cpu; bare 2; bare 3; old 4");
        for (const QString& line :
             QStringList{"off: It failed: ssh: connect to host off", "hangs: A GPU tool hangs on the host",
                         "rubbish: It sent something that cannot be read", "Log in once with ssh in a terminal",
                         "dieshot never asks for a password", "is not a valid host name"})
            VERIFY_CONTAINS(list.err, line);
        QVERIFY(!list.err.contains(u'\x1b'));
        QTRY_COMPARE(lab.processes(), QList<qint64>());

        QCOMPARE(runCli({"list", "--on", "off"}).status, 3);
        QCOMPARE(runCli({"doctor", "--on", "bare"}).status, 0);
        QCOMPARE(runCli({"doctor", "--on", "bare,off"}).status, 1);
        QCOMPARE(runCli({"snapshot", "--on", "full,bare"}).status, 2);
    }

    void aSnapshotThroughServeIsTheHostsOwn()
    {
        FakeLab lab;
        FakeMachine& machine = lab.addWithDieshot("ws1", 2);
        occupy(machine, 1);
        const Outcome remote = runCli({"snapshot", "--on", "ws1"});
        QVERIFY(!remote.out.contains("hunter2"));
        const Snapshot own = machine.snapshot();
        const Snapshot theirs = remote.snapshot();
        QCOMPARE(theirs.hostName(), "ws1");
        for (const int card : {0, 1})
            QCOMPARE(theirs.devices[card].properties, own.devices[card].properties);
        QCOMPARE(theirs.devices[1].processes.value(0).job(), "train.py");
        VERIFY_CONTAINS(runCli({"limits", "0", "--on", "ws1"}).out, "Stack");
        VERIFY_CONTAINS(runCli({"report", "--on", "ws1"}).out, "H200");
        VERIFY_CONTAINS(runCli({"compare", "--on", "ws1", "--from", "example:h100"}).out, "H100");
    }

    void processesAreNamedWithNothingInstalled()
    {
        FakeLab lab;
        occupy(lab.addWithDieshot("full", 1), 0);
        lab.addWithNvidiaSmi("bare", QCoreApplication::applicationPid());
        const QJsonArray processes
            = jsonOf(runCli({"processes", "--on", "full,bare", "--json"}))["processes"].toArray();
        QCOMPARE(gistOf(processes, {"host", "number"}), "full 0; bare 1");
        QCOMPARE(processes[0]["properties"]["process.job"]["value"], "train.py");
        QCOMPARE(processes[1]["properties"]["process.job"]["value"], "core_tests");
    }

    void theMonitorFollowsAHostThatIsCutOffAndReturns()
    {
        FakeLab lab;
        lab.addWithDieshot("ws1", 1);
        lab.addWithNvidiaSmi("ws2", 1);
        const QString page = runCli({"monitor", "--on", "ws1,ws2", "--format", "prometheus"}).out;
        VERIFY_CONTAINS(page, "444444444444\",host=\"ws1\"} ");
        QCOMPARE(page.count("dieshot_up{"), 3);

        QProcess monitor;
        monitor.start(
            cliPath(),
            {"monitor", "--on", "ws1,ws2", "--interval", "0.2", "--format", "csv", "--output", lab.path("run.csv")});
        const auto rowsOf = [&](const char* host) { return readFileIfAny(lab.path("run.csv")).count(host); };
        QTRY_VERIFY_WITH_TIMEOUT(rowsOf(",ws1,") > 1 && rowsOf(",0.97,") > 0, 20000);
        lab.cutOff("ws1");
        QString messages;
        const auto hasSaid = [&](const QString& text) {
            return (messages += QString::fromUtf8(monitor.readAllStandardError())).contains(text);
        };
        QTRY_VERIFY(hasSaid("ws1: It was cut off"));
        const auto others = rowsOf(",ws2,");
        QTRY_VERIFY(rowsOf(",ws2,") > others + 4);
        lab.setLogin("ws1", {});
        QTRY_VERIFY_WITH_TIMEOUT(hasSaid("ws1: It answers again"), 30000);

        monitor.kill();
        monitor.waitForFinished();
        QTRY_COMPARE(lab.processes(), QList<qint64>());
        const Outcome listed = runCli({"list", "--from", lab.path("run.csv"), "--json"});
        QCOMPARE(gistOf(jsonOf(listed)["devices"], {"host"}).count("ws2"), 2);
    }

    void theSlowCardOfAClusterIsNamedFirst()
    {
        FakeLab lab;
        occupy(lab.addWithDieshot("ws1", 3), 2);
        lab.addWithDieshot("ws2", 3).set("cards/1/cuda/speed", 0.93);
        lab.addWithDieshot("ws3", 2).reply(0, "nvmlDeviceGetDisplayActive", value(1));
        lab.addWithDieshot("node", 1).addProcess(77, "slurmd", {"slurmd"});
        lab.addWithNvidiaSmi("bare", 1);
        const QStringList bench{"bench", "--only", "memory.read", "--db", lab.path("lab.db"), "--on"};

        const Outcome all = runCli(bench + QStringList{"ws[1-3],node,bare", "--json", "--add"});
        QCOMPARE(all.status, 0);
        VERIFY_CONTAINS(all.err, "bare is not measured");
        QCOMPARE(all.err.count("--force"), 1);
        const QJsonValue cards = jsonOf(all)["models"][0]["cards"];
        QVERIFY2(gistOf(cards, {"host", "number", "standing"}).startsWith("ws2 1 outlier; ws1 0 usual"),
                 all.bytes.right(3000));
        QCOMPARE(std::round(100 * cards[0]["share"].toDouble()), 93);
        for (const QString& spared :
             QStringList{"ws1 In use by train.py", "ws3 The card drives a display", "node Slurm manages this node"})
            VERIFY_CONTAINS(gistOf(cards, {"host", "cause"}), spared);

        const Outcome stored = runCli({"snapshot", "--inventory", "ws2", "--db", lab.path("lab.db")});
        QCOMPARE(stored.snapshot().benchmarks.size(), 3);
        VERIFY_CONTAINS(runCli(bench + QStringList{"all"}).out, "NVIDIA H200: 1 slow, 5 alike, 3 not measured");
        QVERIFY(
            runCli(bench + QStringList{"node", "--force", "--json"}).snapshot().benchmarks.value(0).isTrustworthy());
    }

    void aCardThatCannotBeMeasuredIsInTheClustersTable()
    {
        FakeLab lab;
        lab.addWithDieshot("ws1", 1).addPciFunction("0000:09:00.0", "10DE:2335", "30200",
                                                    "vfio-pci"); // That is no fault.
        lab.addWithDieshot("ws2", 1).addPciFunction("0000:09:00.0", "10DE:2335", "30200", "nouveau");
        const QJsonValue models
            = jsonOf(runCli({"bench", "--only", "memory.read", "--on", "ws1,ws2", "--json"}))["models"];
        QCOMPARE(gistOf(models[0]["cards"], {"host", "device", "standing", "cause"}),
                 "ws2 0000:09:00.0 broken It is bound to nouveau; NVML and CUDA need NVIDIA's own driver");
    }

    void aHostThatIsLostOrNeverLoadedDoesNotPass()
    {
        FakeLab lab;
        lab.addWithDieshot("sound", 1);
        lab.install("alias", "dieshot-cli", "exec " + lab.path("hosts/sound/dieshot-cli") + " \"$@\"");
        FakeMachine& dying = lab.addWithDieshot("dying", 1);
        dying.reply(0, "cuEventCreate", act("hang"));
        lab.addWithNvidiaSmi("bare", 1);
        QCOMPARE(runCli({"doctor", "--load", "--on", "bare"}).status, 1);

        QProcess bench;
        bench.start(cliPath(),
                    {"bench", "--on", "sound,alias,dying,secret", "--only", "memory.read", "--json", "--redact"});
        QTRY_VERIFY_WITH_TIMEOUT(dying.calls().contains("cuEventCreate"), 20000);
        lab.cutOff("dying");
        QVERIFY(bench.waitForFinished());
        QCOMPARE(bench.exitCode(), 3);
        const QJsonValue models = QJsonDocument::fromJson(bench.readAllStandardOutput())["models"];
        QCOMPARE(gistOf(models[0]["cards"], {"host", "standing"}), "host-3 broken; host-1 usual");
        QCOMPARE(QString::fromUtf8(bench.readAllStandardError()),
                 "dieshot: host-4: It does not answer.\ndieshot: host-2 is the same machine as host-1, and is measured "
                 "once\n"
                 "dieshot: host-3 was lost during the run: It does not answer.\n");
    }

    void aConnectorShowsThatACardDrivesADisplay()
    {
        FakeLab lab;
        FakeMachine& machine = lab.addWithDieshot("ws1", 1);
        machine.reply(0, "nvmlDeviceGetDisplayActive", error(3));
        machine.writePciFile("0000:01:00.0", "drm/card1/card1-DP-1/enabled", "enabled");
        VERIFY_CONTAINS(runCli({"bench", "--only", "memory.read", "--on", "ws1"}).out, "The card drives a display");
    }

    void aBenchmarkEndsWithItsConnection()
    {
        FakeLab lab;
        const FakeMachine& machine = lab.addWithDieshot("ws1", 1);
        QProcess bench;
        bench.start(cliPath(), {"bench", "--on", "ws1", "--only", "memory.read", "--duration", "600"});
        QTRY_VERIFY_WITH_TIMEOUT(!machine.calls().filter("cuLaunchKernel").isEmpty(), 20000);
        bench.kill();
        bench.waitForFinished();
        QTRY_COMPARE(lab.processes(), QList<qint64>());
    }

    void serveEndsWhenItsViewerFallsSilentOrSpeaksAnotherVersion()
    {
        const FakeMachine machine;
        const Outcome other = machine.cli({"serve", "--protocol", "2"});
        QCOMPARE(std::pair(other.status, other.out), std::pair(2, QString()));
        QCOMPARE(runCli(machine.pointedHere({"serve"}), "{\"type\": \"watch\"}\n").status, 3);
        QProcess serve;
        serve.start(cliPath(), machine.pointedHere({"serve", "--patience", "0.5"}));
        QVERIFY(serve.waitForFinished());
        QVERIFY(serve.readAllStandardOutput().startsWith("{\"protocol\":1,"));
    }
};

DIESHOT_TEST(OtherHostsTest)
#include "other_hosts_test.moc"
