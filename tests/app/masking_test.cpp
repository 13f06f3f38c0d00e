#include "core/model/snapshot_format.h"
#include "tests/support/fake_machine.h"
#include "tests/support/findings.h"
#include "tests/support/gpu_code.h"
#include "tests/support/lab_scans.h"
#include "tests/support/testing.h"

using namespace dieshot;
using namespace dieshot::test;

/// What --redact hides, and that people's text stays text.
class MaskingTest : public QObject
{
    Q_OBJECT

    static Snapshot withProcess(Snapshot snapshot, const QString& name)
    {
        Process& process = snapshot.devices[0].processes.emplace_back(Process{42, {}});
        const Recorder out(process.properties, "nvml");
        out.value("process.name"_key, name);
        out.value("process.memory"_key, units::gibi);
        return snapshot;
    }

    static void verifyWithout(const Outcome& outcome, const QString& pattern)
    {
        const QString all = outcome.out + outcome.err;
        const auto found = QRegularExpression(pattern).match(all);
        QVERIFY(!all.isEmpty());
        QVERIFY2(!found.hasMatch(), qPrintable(all.mid(found.capturedStart() - 80, 160)));
    }

private Q_SLOTS:
    void maskingChangesNoVerdict()
    {
        const auto copy = [](const QString& path, const QString& release, Precedence precedence) {
            Installation installed{.version = release, .path = path, .precedence = precedence};
            Recorder(installed.properties, "stack").value("software.soname"_key, QString("libcuda.so.1"));
            return installed;
        };
        Snapshot snapshot = scanOf("ws07", 1, {nvidiaCard(1, 1)});
        snapshot.stack << Software{"CUDA driver",
                                   SoftwareKind::Driver,
                                   {copy("/scratch/alice/compat/lib.real/libcuda.so.1", "580.65", Precedence::Default),
                                    copy("/usr/lib/libcuda.so.1", "550.54.15", Precedence::Shadowed)}};
        const QByteArray file = writeSnapshot(snapshot);
        const Outcome masked = runCli({"doctor", "--json", "--from", "-", "--redact"}, file);
        QCOMPARE(alarmsIn(masked), "0:");
        QCOMPARE(findingIn(masked, "software.shadowed_library")["severity"], "info");
        QCOMPARE(findingIn(masked, "software.shadowed_library")["message"],
                 "Programs load CUDA driver from /redacted/compat/libcuda.so.1, which shadows /usr/lib/libcuda.so.1");
        VERIFY_CONTAINS(runCli({"report", "--from", "-", "--redact"}, file).out, "Little could be checked");
        const QByteArray shared = runCli({"snapshot", "--from", "-", "--redact"}, file).bytes;
        QCOMPARE(alarmsIn(runCli({"doctor", "--json", "--from", "-"}, shared)), "0:");
    }

    void foldersAndProcessesAreMasked()
    {
        Snapshot snapshot = withProcess(scanOf("ws07", 1, {nvidiaCard(1, 1)}), "alice_thesis");
        snapshot.environment = {{"CONDA_PREFIX", "/usr/local/alice/env"},
                                {"CUDA_HOME", "/usr/local/cuda-12.4"},
                                {"ROCM_PATH", "/opt/rocm-alice"}};
        snapshot.backends << BackendStatus{"cuda", BackendState::Failed,
                                           "/usr/lib/libcuda.so.1 needs /data/alice/x.so"};
        snapshot.benchmarks << BenchmarkResult{
            .device = snapshot.devices[0].id,
            .id = memoryCheckId,
            .via = "cuda",
            .outcome = unsupported("In use by alice_thesis (pid 42), alice, again (pid 43); force the run")};
        for (const QString& command :
             QStringList{"snapshot", "show", "stack", "report", "doctor --all", "bench", "list --json"})
            verifyWithout(runCli(command.split(u' ') << "--from" << "-" << "--redact", writeSnapshot(snapshot)),
                          "alice");
        const Snapshot masked = runCli({"snapshot", "--from", "-", "--redact"}, writeSnapshot(snapshot)).snapshot();
        QCOMPARE(masked.environment["CUDA_HOME"], "/usr/local/cuda-12.4");
        QCOMPARE(masked.benchmarks[0].outcome.error().detail,
                 "In use by redacted (pid 42), redacted (pid 43); force the run");
        verifyWithout(runCli({"list", "--from", "/data/alice/none.json", "--redact"}), "alice");
    }

    void compatNamesNoFolderOrMember()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("alice-env/a/libk.so"), cudaProgram({"sm_90"}));
        writeFile(folder.filePath("alice-env/b/libk.so"), cudaProgram({"sm_70"}));
        writeFile(folder.filePath("cut.zip"), archiveOf("zip", {{"alice/lib.so", cudaProgram({"sm_90"}).left(300)}}));
        const auto compat = [&](const QString& name) {
            return runCli({"compat", folder.filePath(name), "--from", "example:h100", "--redact"});
        };
        QCOMPARE(compat("alice-env").status,
                 1); // Without their folders, one file would pass for the other's replacement.
        QCOMPARE(compat("cut.zip").status, 2);
        for (const QString& name : QStringList{"alice-env", "alice-env/", "cut.zip", "alice-gone", "."})
            verifyWithout(compat(name), "alice");
    }

    void theLabsOwnFieldsAreLeftOut()
    {
        const QTemporaryDir folder;
        ScopedEnvironment environment;
        environment.set("DIESHOT_DB", folder.filePath("store"));
        QCOMPARE(runCli({"inventory", "add", "-"}, writeSnapshot(scanOf("ws07", 1, {nvidiaCard(1, 1)}))).status, 0);
        QCOMPARE(runCli({"inventory", "set", "1", "lent_to_alice=yes", "price=100"}).status, 0);
        for (const QString& words : QStringList{"list --json", "list lent_to_alice=yes", "history 1",
                                                "history 1 --json", "export", "export --format html"}) {
            const QStringList command = QStringList{"inventory"} + words.split(u' ');
            QVERIFY2(runCli(command).out.contains(u"alice"), qPrintable(words));
            verifyWithout(runCli(command + QStringList{"--redact"}), "alice");
        }
    }

    void noControlCharacterReachesTheTerminal()
    {
        const QString hostile = QString("Ada\x1b]0;x\a\x7f") + QChar(0x9b) + "2J";
        const QString control = R"([\x00-\x08\x0b-\x1f\x7f-\x9f])";
        FakeMachine machine;
        machine.setVariable("DIESHOT_DB", machine.path("store"));
        machine.reply(0, "nvmlDeviceGetName", value(hostile));
        const QByteArray scan = writeSnapshot(withProcess(machine.snapshot(), hostile));
        QCOMPARE(runCli({"inventory", "add", "-"}, scan).status, 0);
        QCOMPARE(runCli({"inventory", "set", "1", "owner=" + hostile, "notes=" + hostile}).status, 0);

        for (const QString& format :
             QStringList{"csv", "html", "json", "netbox", "netbox-types", "snipeit", "prometheus"}) {
            const Outcome exported = runCli({"inventory", "export", "--format", format});
            VERIFY_CONTAINS(exported.out, "Ada");
            verifyWithout(exported, control);
        }
        for (const QString& format : QStringList{"table", "csv", "jsonl", "prometheus"})
            verifyWithout(machine.cli({"monitor", "--count", "1", "--format", format}), control);
        for (const QString& words :
             QStringList{"report", "snapshot", "stack --markdown", "compare --from example:h100 --format csv"})
            verifyWithout(runCli(words.split(u' ') << "--from" << "-", scan), control);
        // JSON only spells them differently.
        const Snapshot back
            = runCli({"snapshot", "--from", "-"}, runCli({"report", "--from", "-"}, scan).bytes).snapshot();
        QCOMPARE(back.devices[0].processes[0].properties.text("process.name"_key), hostile);
    }
};

DIESHOT_TEST(MaskingTest)
#include "masking_test.moc"
