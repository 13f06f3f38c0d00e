#include "core/inventory/query/past.h"
#include "core/model/snapshot_format.h"
#include "tests/support/fake_machine.h"
#include "tests/support/findings.h"
#include "tests/support/lab_scans.h"
#include "tests/support/stores.h"
#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QThread>
#include <QUrl>

using namespace dieshot;
using namespace dieshot::inventory;
using namespace dieshot::test;

class InventoryCliTest : public QObject
{
    Q_OBJECT

    Stores m_stores;
    QString m_address;

    QStringList pointed(const QStringList& arguments) const
    {
        return QStringList{"inventory"} + arguments + QStringList{"--db", m_address};
    }
    Outcome run(const QStringList& arguments, const QByteArray& input = {}) const
    {
        return runCli(pointed(arguments), input);
    }
    QJsonArray listed(const QStringList& arguments, const QString& member) const
    {
        return QJsonDocument::fromJson(run(arguments + QStringList{"--json"}).bytes)[member].toArray();
    }

    QString fileOf(const Snapshot& scan) const
    {
        const QString path = m_stores.path(scan.hostName() + scan.takenAt.toString("-MMdd"));
        writeFile(path, writeSnapshot(scan));
        return path;
    }

    QString fileOfHost(int host) const
    {
        return fileOf(scanOf(QString("ws%1").arg(host), 1, {nvidiaCard(2 * host, 1), nvidiaCard(2 * host + 1, 2)}));
    }

    /// The hosts, each of which must have both its cards and its snapshot.
    QStringList wholeHosts() const
    {
        Database store(Address::parse(m_address), Access::Read);
        QStringList names;
        for (const Host& host : allHosts(store))
            names << (host.cards == 2
                              && snapshotOf(store, placeAt(store, {true, host.id}, Span().last)).devices.size() == 2
                          ? host.name
                          : QString("torn"));
        return names;
    }

private Q_SLOTS:
    void initTestCase_data() { Stores::addKinds(); }

    void init()
    {
        m_address = m_stores.fresh();
        SKIP_WITHOUT_STORE(m_address);
    }

    void itsJsonHasTheAgreedShape()
    {
        const FakeMachine machine;
        QCOMPARE(runCli({"inventory", "list", "--json"}).out.simplified(), "{\"cards\": [ ]}");
        QCOMPARE(machine.cli(pointed({"add", "--host", "gpu1", "--at", "2026-01-05T10:00:00Z"})).status, 0);
        QCOMPARE(run({"add", "-", "--host", "ws1", "--at", "2026-02-01T00:00:00Z"}, smiCsv({1})).status, 0);
        QCOMPARE(run({"add", "-", "--host", "ws1"}, smiCsv({1}, "570.1")).status, 0);
        QCOMPARE(run({"set", serialOf(1), "owner=Ada\x1b[2J", "notes=a=b"}).status, 0);

        const QJsonValue card = listed({"list", "4090"}, "cards").first();
        QCOMPARE(card["host"].toString() + u' ' + card["asset"]["notes"].toString(), "ws1 a=b");
        QCOMPARE(card["properties"]["memory.total"]["value"].toInteger(), 24564LL << 20);
        QCOMPARE(listed({"list", "memory>=100GB"}, "cards").at(0)["last_seen"].toString(), "2026-01-05T10:00:00Z");
        const QJsonArray changes = listed({"changes", "--since", "7d"}, "changes");
        QCOMPARE(changes.size(), 1);
        QCOMPARE(listed({"changes", "--since", "yesterday"}, "changes"), changes);
        QCOMPARE(changes[0]["card"], card["id"]);
        QCOMPARE(changes[0]["kind"].toString() + changes[0]["key"].toString() + changes[0]["to"].toString(),
                 "changeddriver.version570.1");
        for (const QStringList& command : {QStringList{"list"}, {"history", "2"}}) {
            VERIFY_CONTAINS(run(command).out, "just now");
            QVERIFY(!run(command).out.contains(u'\x1b'));
        }
        for (const QStringList& command :
             {QStringList{"list", "--json"}, {"history", "2", "--json"}, {"changes"}, {"hosts"}, {"export"}}) {
            const Outcome masked = run(command + QStringList{"--redact"});
            QVERIFY2(masked.status == 0
                         && !masked.out.contains(
                             QRegularExpression("ws1|Ada(?! Lovelace)|" + serialOf(1) + u'|' + uuidOf(1))),
                     qPrintable(masked.out));
        }
    }

    void otherCommandsReadTheStore()
    {
        const Snapshot early = scanOf("ws1", 1, {nvidiaCard(1, 1)});
        run({"add", fileOf(early), fileOf(scanOf("ws1", 40, {nvidiaCard(1, 1, {{"power.limit"_key, 300}})})),
             fileOfHost(2)});
        ScopedEnvironment environment;
        environment.set("DIESHOT_DB", m_address);
        QVERIFY(runCli({"snapshot", "--inventory", "ws1@2026-01-31"}).snapshot() == withDerived(early));
        QCOMPARE(runCli({"list", "--inventory"}).out.count("RTX 4090"), 3);
        QCOMPARE(runCli({"list", "--inventory", "--json"}).status, 0);
        VERIFY_CONTAINS(runCli({"snapshot", "--inventory"}).err, "needs a HOST");
        QCOMPARE(runCli({"list", "--inventory", "ws9"}).status, 2);
        VERIFY_CONTAINS(runCli({"compare", "1@2026-01-15", serialOf(1) + "@now"}).out.simplified(), "450 W 300 W");
        QCOMPARE(runCli({"compare", "--hosts", "ws1@now", "ws2@now"}).status, 0);
        VERIFY_CONTAINS(runCli({"compare", "1@2025", "2@now"}).err, "first seen later");
    }

    void badInputLeavesTheStoreAlone()
    {
        const Outcome unknown = run({"add", fileOfHost(1), "-"}, "hello");
        QCOMPARE(unknown.status, 2);
        VERIFY_CONTAINS(unknown.err, "standard input: its format is unknown");
        VERIFY_CONTAINS(run({"add", "-"}, smiCsv({1})).err, "--host");
        VERIFY_CONTAINS(run({"add", fileOfHost(1), "--at", "03/04/2026"}).err, "not a time");
        QCOMPARE(run({"set", "1", "owner=Ada"}).status, 2);
        VERIFY_CONTAINS(run({"hosts"}).err, "there is no inventory");
    }

    void aBackupMovesTheStore()
    {
        run({"add", fileOfHost(1), fileOfHost(2)});
        const QByteArray list = run({"list", "--json"}).bytes;
        const QString backup = m_stores.path("backup.json");
        QCOMPARE(run({"export", "--format", "json", "--output", backup}).status, 0);
        QVERIFY(!QFile::permissions(backup).testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
        m_address = m_stores.fresh();
        QCOMPARE(run({"add", backup}).err, "");
        QCOMPARE(run({"list", "--json"}).bytes, list);
    }

    void secretsStaySecret()
    {
        if (!Stores::isOnServer()) {
            runProgram("sh",
                       QStringList{"-c", "umask 0; exec \"$@\"", "sh", cliPath()} + pointed({"add", fileOfHost(1)}));
            QCOMPARE(QFile::permissions(m_address) & 0x77, QFile::Permissions());
            return;
        }
        const QString wrong = QString(m_address).replace("s3cr3t", "s3cr3tX");
        QCOMPARE(runCli({"inventory", "list", "--db", wrong}).status, 3);
        for (const QStringList& arguments :
             QList<QStringList>{{"list", "--db", wrong},
                                {"list", "--db", m_address},
                                {"hosts", wrong},
                                {"add", wrong},
                                {"list", "--db", "postgres:/lab:s3cr3t@nowhere/x"},
                                {"list", "--db", "host=x password=s3cr3t"},
                                {"list", "--db", "postgresql:///x?host=/nowhere&password=s3cr3t"},
                                {"list", "--db", "postgresql://lab:s3cr3t?x@/x"}}) {
            const Outcome outcome = runCli(QStringList{"inventory"} + arguments);
            QVERIFY2(!outcome.err.isEmpty() && !(outcome.err + outcome.out).contains("s3cr3t"),
                     qPrintable(outcome.err));
        }
    }

    void aUrlMayNameSeveralServers()
    {
        const Address several
            = Address::parse("postgresql://lab:pw@db1:5433,[::1],db3:6/gpus?target_session_attrs=any");
        QCOMPARE(several.parameters["host"] + u' ' + several.parameters["port"], "db1,::1,db3 5433,,6");
        QCOMPARE(several.shown(), "postgresql://lab@db1:5433,[::1],db3:6/gpus");
        QCOMPARE(Address::parse("postgresql://a,b/x?port=7").shown(), "postgresql://a:7,b:7/x");
        VERIFY_CONTAINS(refusalOf([] { Address::parse("postgresql://a:1,b:port/x"); }), "a URL such as");
        if (!Stores::isOnServer())
            return;
        // Both are folders of sockets, and the first has no server.
        const auto encoded = [](const QString& text) { return QString::fromLatin1(QUrl::toPercentEncoding(text)); };
        const QString servers = encoded(m_stores.path("none")) + ":5433," + encoded(m_address.section("?host=", 1));
        m_address = m_address.section(u'?', 0, 0).replace("@/", u'@' + servers + u'/');
        QCOMPARE(run({"add", fileOfHost(1)}).err, "");
        QCOMPARE(wholeHosts(), QStringList{"ws1"});
    }

    void aNewerOrForeignStoreIsRefusedUntouched()
    {
        run({"add", fileOfHost(1)});
        Database store(Address::parse(m_address), Access::Write);
        for (const auto& [change, message] :
             {std::pair<QString, QString>{"UPDATE dieshot_store SET version = 99", "newer than this dieshot"},
              {"DROP TABLE dieshot_store", "another program's"}}) {
            store.run(change);
            const auto bytesOfFile = [this] { return m_address.startsWith(u'/') ? readFile(m_address) : QByteArray(); };
            const QByteArray before = bytesOfFile();
            for (const QStringList& command : {QStringList{"list"}, {"add", fileOfHost(2)}}) {
                QCOMPARE(run(command).status, 2);
                VERIFY_CONTAINS(run(command).err, message);
            }
            QCOMPARE(bytesOfFile(), before);
            QCOMPARE(store.integer("SELECT count(*) FROM scans"), 1);
        }
    }

    void sixteenWritersLoseNothing()
    {
        std::array<QProcess, 16> writers;
        for (int i = 0; QProcess & writer : writers)
            writer.start(cliPath(), pointed({"add", fileOfHost(++i), fileOfHost(99)}));
        for (QProcess& writer : writers)
            QVERIFY2(writer.waitForFinished(120000) && writer.exitCode() == 0,
                     writer.readAllStandardError().constData());
        QCOMPARE(wholeHosts().size(), 17);
        QVERIFY(!wholeHosts().contains("torn"));
        QCOMPARE(listed({"history", "ws99"}, "scans").size(), 1);
    }

    void aKilledWriterLosesNothingAcknowledged()
    {
        QStringList acknowledged;
        int killed = 0;
        for (int host = 1, microseconds = 2000; acknowledged.size() < 6; ++host) {
            QProcess writer;
            writer.start(cliPath(), pointed({"add", fileOfHost(host)}));
            writer.waitForStarted();
            QThread::usleep(microseconds);
            writer.kill();
            writer.waitForFinished();
            const bool isDone = !writer.readAllStandardOutput().isEmpty();
            if (isDone)
                acknowledged << QString("ws%1").arg(host);
            killed += isDone ? 0 : 1;
            microseconds
                = microseconds * (isDone ? 70 : 110) / 100; // It keeps near the end of the work, where the writing is.
            const QStringList hosts = wholeHosts();
            QVERIFY(!hosts.contains("torn"));
            QVERIFY(std::ranges::all_of(acknowledged, [&](const QString& name) { return hosts.contains(name); }));
        }
        QVERIFY(killed > 0);
    }

    /// The slow tests fill a real disk, for both kinds.
    void aFileThatCannotGrowLosesNothing()
    {
        m_address = m_stores.freshFile();
        QCOMPARE(run({"add", fileOfHost(1)}).status, 0);
        const QStringList limited{QString("--fsize=%1").arg(QFileInfo(m_address).size()), cliPath()};
        const Outcome outcome = runProgram("prlimit", limited + pointed({"add", "example:h100", "--host", "ws2"}));
        QCOMPARE(outcome.status, 3);
        QCOMPARE(outcome.out, "");
        QCOMPARE(wholeHosts(), QStringList{"ws1"});
    }

    /// This ssh runs the command here, with the host's folder on the PATH. The slow tests use a real one.
    void collectingSurvivesBadHosts()
    {
        const auto install = [&](const QString& path, const QByteArray& script) {
            writeFile(m_stores.path(path), "#!/bin/sh\n" + script);
            QFile::setPermissions(m_stores.path(path), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        };
        install("bin/ssh",
                "here=${0%/bin/ssh}; echo \"$*\" >>$here/calls\nwhile [ $1 != -- ]; do shift; done\n"
                "[ $2 != down ] || { echo 'No route to host' >&2; exit 255; }\n"
                "echo Welcome; PATH=$here/$2:$PATH exec $3\n");
        // No host may answer with what is installed on this machine.
        for (const QString& tool : QStringList{"dieshot-cli", "nvidia-smi", "rocm-smi", "amd-smi", "rocminfo",
                                               "xpu-smi", "ze_info", "clinfo"})
            install("bin/" + tool, "exit 127");
        install("bin/sed", "exit 1"); // Nor with this machine's ids and name.
        install("bin/uname", "basename ${PATH%%:*}");
        install("ws1/nvidia-smi", "echo '" + smiCsv({1, 2}) + "'");
        install("stale/nvidia-smi", "echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18");
        install("ws3/rocm-smi", "echo 'ERROR:root:Driver not initialized (amdgpu not found in modules)' >&2; exit 1");
        install("ws2/dieshot-cli", "cat " + fileOfHost(2).toUtf8());
        install("ws3/nvidia-smi", "echo '" + smiCsv({7}) + "'");
        install("hangs/dieshot-cli", "exec sleep 100");
        install("rubbish/dieshot-cli", "head -c 3000 /dev/urandom");
        writeFile(m_stores.path("hosts"),
                  "ws[2-3], # the new ones\r\nhangs rubbish down stale\r\n-oProxyCommand=x\r\n");
        ScopedEnvironment environment;
        environment.set("PATH", m_stores.path("bin") + u':' + qEnvironmentVariable("PATH"));

        const Outcome outcome = run({"collect", "ws1", "--hosts", m_stores.path("hosts"), "--timeout", "3"});
        QCOMPARE(outcome.status, 0);
        for (const QString& part :
             QStringList{"4 of 8 hosts collected, 1 of them broken", "hangs hung", "rubbish gave no usable answer",
                         "down failed: No route to host",
                         "stale is broken: nvidia-smi says \"Failed to initialize NVML: Driver/library",
                         "-oProxyCommand=x is not a valid host name"})
            VERIFY_CONTAINS(outcome.out, part);
        VERIFY_CONTAINS(outcome.err, "[8/8]");
        QVERIFY(!readFile(m_stores.path("calls")).contains("Proxy")
                && !readFile(m_stores.path("calls")).contains("HostKey"));
        QCOMPARE(listed({"list", "state=present"}, "cards").size(), 5);

        QCOMPARE(run({"collect", "down"}).status, 3);
        QCOMPARE(run({"collect", "ws[3-1]"}).status, 2);
        QCOMPARE(run({"collect", "--hosts", "-"}, "# none").status, 2);

        install("ws1/nvidia-smi", "echo 'out of luck' >&2; exit 9");
        QCOMPARE(run({"retire", "ws2"}).status, 0);
        const Outcome again = run({"collect", "--timeout", "3"});
        VERIFY_CONTAINS(again.out, "ws1 is broken: nvidia-smi exited with status 9 and says \"out of luck\"");
        QVERIFY2(again.err.contains("ws3 at") && !again.err.contains("ws2"), qPrintable(again.err));
        QCOMPARE(listed({"list", "--all", "state=removed"}, "cards").size(), 0);
    }

    void doctorHoldsTheLabAgainstItsPast()
    {
        const QString store = m_address;
        const auto add = [&](int day, const QList<Device>& cards, double rate) {
            Snapshot scan = scanOf("ws07", day, cards);
            scan.benchmarks << BenchmarkResult{.device = cards.first().id,
                                               .id = "memory.read",
                                               .via = "cuda",
                                               .outcome = Measurement{rate, {rate}, true}};
            return runCli({"inventory", "add", "-", "--db", store}, writeSnapshot(scan)).status;
        };
        const auto alarms = [&](const QString& when) {
            return alarmsIn(runCli({"doctor", "--json", "--db", store, "--inventory", when}));
        };
        QCOMPARE(add(1, {nvidiaCard(1, 1, {{"pcie.max_width"_key, 16}}), nvidiaCard(2, 2)}, 900e9), 0);
        const Device narrower = nvidiaCard(1, 1, {{"pcie.max_width"_key, 4}});
        QCOMPARE(add(10, {narrower}, 700e9), 0);
        QCOMPARE(add(200, {narrower}, 700e9), 0);
        QCOMPARE(alarms("@2026-01-05"), "0:");
        QCOMPARE(alarms("@2026-01-15"), "1: machine.vanished, past.state 0, past.speed 0");
        const QString told = runCli({"doctor", "--json", "--db", store, "--inventory", "@2026-01-15"}).out;
        QVERIFY2(told.contains(QRegularExpression("the inventory's card 2, NVIDIA .*, last seen .* at 0000:02:00.0")),
                 qPrintable(told));
        QCOMPARE(alarms("ws07@2026-07-20"), "0:");
        QCOMPARE(alarms("ws07"), "1: machine.contact");
        QCOMPARE(runCli({"inventory", "retire", "2", "--db", store}).status, 0);
        QCOMPARE(alarms("@2026-01-15"), "1: past.state 0, past.speed 0");
    }
};

DIESHOT_TEST(InventoryCliTest)
#include "inventory_cli_test.moc"
