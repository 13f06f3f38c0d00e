#include "core/model/snapshot_format.h"
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

#include <QJsonDocument>
#include <QRegularExpression>

using namespace dieshot;
using namespace dieshot::test;

#ifdef DIESHOT_SANITIZED
#define SKIP_WITHOUT_WINDOW() QSKIP("This build has no window")
#else
#define SKIP_WITHOUT_WINDOW() static_cast<void>(0)
#endif

class CliTest : public QObject
{
    Q_OBJECT

    static QString sample() { return sourcePath("tests/data/snapshot-v1.json"); }

    static void verifyOneLine(const Outcome& run, int status, const QString& part)
    {
        QCOMPARE(run.status, status);
        QCOMPARE(run.out, QString());
        QCOMPARE(run.err.count(u'\n'), 1);
        VERIFY_CONTAINS(run.err, part);
    }

private Q_SLOTS:
    void listIsTheDefault()
    {
        const FakeMachine machine;
        const Outcome run = machine.cli({});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.err, QString());
        const QStringList lines = run.out.split(u'\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 3);
        QCOMPARE(lines[1].simplified(),
                 "0 NVIDIA H200 0000:01:00.0 0 B / 140.40 GiB 0% 35 °C 123.1 W / 700 W 580.178.04 ok");
        QVERIFY(lines[2].startsWith(u"cpu"));
    }

    void withoutGpuAndDriverItShowsTheCpuAndSaysWhy()
    {
        FakeMachine machine(0);
        machine.useLibraries({});
        const Snapshot snapshot = machine.snapshot();
        if (snapshot.backend("nvml")->state != BackendState::Absent)
            QSKIP("This machine has NVIDIA's driver");
        QCOMPARE(snapshot.devices.size(), 1);
        QVERIFY(numberOf(snapshot.devices[0], "cpu.threads"_key) >= QThread::idealThreadCount());
        QVERIFY(numberOf(snapshot.devices[0], "memory.total"_key) > numberOf(snapshot.devices[0], "memory.used"_key));
        QCOMPARE(snapshot.hostName(), QSysInfo::machineHostName());
        for (const char* command : {"list", "show", "report"}) {
            const Outcome run = machine.cli({QString::fromLatin1(command)});
            QCOMPARE(run.status, 0);
            VERIFY_CONTAINS(run.out,
                            "No NVIDIA GPU was found: none is on the PCI bus; libnvidia-ml.so.1 is not installed");
        }
        const Outcome bench = machine.cli({"bench", "--only", "compute.fp32", "--json"});
        VERIFY_CONTAINS(bench.err, "no GPU was found, so the CPU is measured");
        QCOMPARE(bench.snapshot().benchmarksOf("cpu").size(), 1);
    }

    void neitherProgramLinksAVendorLibrary()
    {
        SKIP_WITHOUT_WINDOW();
        for (const QString& program : {cliPath(), buildPath("bin/dieshot")}) {
            const QString libraries = runProgram("ldd", {program}).out;
            VERIFY_CONTAINS(libraries, "libQt6Core");
            QVERIFY(!libraries.contains(QRegularExpression("libcuda|libnvidia-ml|libamdhip|libze_|libOpenCL")));
            QCOMPARE(libraries.contains("libQt6Gui"), program != cliPath());
        }
    }

    void showGivesValueSourceAndReason()
    {
        const FakeMachine machine(2);
        const QString text = machine.cli({"show", "GPU-a1"}).out.simplified();
        VERIFY_CONTAINS(text, "GPU 1: NVIDIA H200");
        VERIFY_CONTAINS(text, "Constant memory 64 KiB cuda");
        VERIFY_CONTAINS(text, "Total memory 140.40 GiB nvml cuda says 139.80 GiB");
        VERIFY_CONTAINS(text, "Fan not available nvml nvmlDeviceGetFanSpeed: NVML_ERROR_NOT_SUPPORTED");
        QVERIFY(!text.contains("GPU 0"));

        const QJsonValue device
            = QJsonDocument::fromJson(machine.cli({"show", "GPU-a1", "--json", "--redact"}).bytes)["devices"][0];
        QCOMPARE(device["number"].toString(), "1");
        QCOMPARE(device["properties"]["uuid"]["value"].toString(), "redacted");
    }

    void readsFilesAndStandardInputWithoutProbing()
    {
        const FakeMachine machine;
        const Outcome run = runCli({"list", "--from", sample(), "--from", "-"}, readFile(sample()));
        QVERIFY2(run.out.contains(QRegularExpression("\n1 +redacted +NVIDIA H100")), qPrintable(run.out + run.err));
        VERIFY_CONTAINS(runCli({"bench", "--from", sample()}).out, "memory.triad");
        QCOMPARE(machine.calls(), QStringList());
    }

    void aBadSnapshotGetsOneLineAndStatus2_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        QTest::newRow("missing") << QByteArray() << "No such file";
        QTest::newRow("empty") << QByteArray("") << "the file is empty";
        QTest::newRow("cut off") << readFile(sample()).left(9000) << "the file is cut off";
        QTest::newRow("newer") << readFile(sample()).replace(R"("version": 1)", R"("version": 2)")
                               << "format version 2 is newer";
    }

    void aBadSnapshotGetsOneLineAndStatus2()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        ScopedEnvironment environment;
        environment.set("LANGUAGE", "C"); // The system's own messages are translated.
        const QTemporaryDir folder;
        const QString file = folder.filePath("ws07.json");
        if (!content.isNull())
            writeFile(file, content);
        for (const char* command : {"list", "show", "snapshot", "bench", "report"})
            verifyOneLine(runCli({QString::fromLatin1(command), "--from", file}), 2, file + ": " + cause);
        SKIP_WITHOUT_WINDOW();
        verifyOneLine(runProgram(buildPath("bin/dieshot"), {file, "--screenshot", folder.filePath("x.png")}), 2,
                      file + ": " + cause);
    }

    void badArgumentsGetOneLineAndStatus2_data()
    {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("cause");
        QTest::newRow("command") << "lsit"
                                 << "did you mean list?";
        QTest::newRow("option") << "list --frobnicate"
                                << "--frobnicate";
        QTest::newRow("backend") << "list --backends nvml,metal"
                                 << R"("metal" is not one of pci)";
        QTest::newRow("benchmark") << "bench --only memory.reed"
                                   << "memory.read";
        QTest::newRow("timeout") << "list --timeout 1,5"
                                 << "not a number of seconds";
        QTest::newRow("negative timeout") << "list --timeout=-1"
                                          << "not a number of seconds";
        QTest::newRow("sysfs") << "list --sysfs /nonexistent"
                               << "/nonexistent is not a folder";
        QTest::newRow("device") << "show 99 --backends host"
                                << R"(no device matches "99")";
        QTest::newRow("folder") << "list --from /"
                                << "it is a folder";
        QTest::newRow("endless file") << "list --from /dev/zero"
                                      << "larger than the limit";
        QTest::newRow("two machines") << "snapshot --from a --from b"
                                      << "takes one --from";
    }

    void badArgumentsGetOneLineAndStatus2()
    {
        QFETCH(QString, words);
        QFETCH(QString, cause);
        verifyOneLine(runCli(words.split(u' ')), 2, cause);
    }

    void aFailedWriteLeavesTheOldFileWhole_data()
    {
        QTest::addColumn<QString>("command");
        QTest::newRow("fails while writing") << "snapshot";
        QTest::newRow("fails only when flushed") << "show cpu";
    }

    void aFailedWriteLeavesTheOldFileWhole()
    {
        QFETCH(QString, command);
        const QTemporaryDir folder;
        const QString file = folder.filePath("out");
        writeFile(file, "the old content");
        const QString script = R"(ulimit -f 1; exec "$0" )" + command + R"( --from "$1" --output "$2")";
        verifyOneLine(runProgram("sh", {"-c", script, cliPath(), sample(), file}), 3, "cannot write " + file);
        QCOMPARE(readFile(file), "the old content");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"out"});
    }

    void outputGoesWhereItIsSent()
    {
        const QTemporaryDir folder;
        const QString file = folder.filePath("a b.json");
        const Outcome run = runCli({"snapshot", "--from", sample(), "--output", file});
        QCOMPARE(run.out + run.err, QString());
        QVERIFY(parseSnapshot(readFile(file)) == snapshotIn(sample()));
        VERIFY_CONTAINS(runCli({"list", "--from", sample(), "--output", "/dev/stdout"}).out, "H100");
        verifyOneLine(runCli({"list", "--from", sample(), "--output", folder.filePath("no/such")}), 3,
                      "its folder does not exist");
        verifyOneLine(runProgram("sh", {"-c", R"("$0" list --from "$1" >/dev/full)", cliPath(), sample()}), 3,
                      "standard output");
    }

    void outputToAnOpenLogKeepsWhatIsInIt()
    {
        const QTemporaryDir folder;
        const QString script
            = R"({ echo before; "$0" list --from example:h100 --output /dev/stdout; echo after; } >"$1")";
        QCOMPARE(runProgram("sh", {"-c", script, cliPath(), folder.filePath("log")}).status, 0);
        QCOMPARE(readFile(folder.filePath("log")),
                 "before\n" + runCli({"list", "--from", "example:h100"}).bytes + "after\n");
    }

    void namesCannotSteerTheTerminal()
    {
        FakeMachine machine;
        machine.reply(0, "nvmlDeviceGetName", value("evil\x1b[2J\nname"));
        for (const char* command : {"list", "show"})
            VERIFY_CONTAINS(machine.cli({QString::fromLatin1(command)}).out, "evil\uFFFD[2J name");
    }

    void aGermanLocaleChangesNothing()
    {
        FakeMachine machine;
        machine.writePciFile("0000:01:00.0", "current_link_speed", "2.5 GT/s PCIe");
        const QString english = machine.cli({"show", "0"}).out;
        machine.setVariable("LOCPATH", buildPath("locales"));
        machine.setVariable("LC_ALL", "de_DE.UTF-8");
        QCOMPARE(runProgram("locale", {"decimal_point"}).out, ",\n");
        const QString german = machine.cli({"show", "0", "--timeout", "9.5"}).out;
        VERIFY_CONTAINS(german, "1.98 GHz");
        VERIFY_CONTAINS(german, "pci says 1");
        QCOMPARE(german, english);
    }
};

DIESHOT_TEST(CliTest)
#include "cli_test.moc"
