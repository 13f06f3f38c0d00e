#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

#include <QDir>

using namespace dieshot;
using namespace dieshot::test;

/// The manual, and what is installed with the programs.
class ManualTest : public QObject
{
    Q_OBJECT

    static QString text(const QString& path) { return QString::fromUtf8(readFile(path)); }

private Q_SLOTS:
    void theReferencesAreUpToDate()
    {
        for (const QString& page : QStringList{"commands.md", "properties.md"})
            QVERIFY2(text(sourcePath("docs/" + page)) == text(buildPath("reference/" + page)), "run ./dev docs");
    }

    void everyCommandsHelpHasAnExample()
    {
        int commands = 0;
        for (const auto& heading :
             QRegularExpression("\n## dieshot-cli(.*)").globalMatch(text(buildPath("reference/commands.md")))) {
            const QString name = heading.captured(1);
            VERIFY_CONTAINS(runCli(name.split(u' ', Qt::SkipEmptyParts) << "--help").out,
                            QString("Example: dieshot-cli" + name));
            ++commands;
        }
        QVERIFY(commands > 25);
    }

    void everyLinkLeadsSomewhere()
    {
        QFileInfoList pages = QDir(sourcePath("docs")).entryInfoList({"*.md"});
        pages << QFileInfo(sourcePath("README.md"));
        for (const QFileInfo& page : std::as_const(pages)) {
            for (const auto& link :
                 QRegularExpression(R"(\]\(([\w./-]*)(?:#([\w-]+))?\))").globalMatch(text(page.filePath()))) {
                const QString target
                    = link.captured(1).isEmpty() ? page.filePath() : page.dir().filePath(link.captured(1));
                const QString headings = (link.captured(2).isEmpty() ? QString() : text(target))
                                             .toLower()
                                             .remove(QRegularExpression(R"([^\w\n #-])"))
                                             .replace(u' ', u'-');
                QVERIFY2(QFile::exists(target)
                             && (link.captured(2).isEmpty() || headings.contains("#-" + link.captured(2) + u'\n')),
                         qPrintable(page.fileName() + link.captured()));
            }
        }
    }

    void bashCompletesCommandsOptionsAndChoices()
    {
        const auto completed = [](const QString& words) {
            const QString script
                = QString(
                      R"(. "$0"; COMP_WORDS=(dieshot-cli %1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _dieshot_cli; echo "${COMPREPLY[*]}")")
                      .arg(words);
            return runProgram("bash", {"-c", script, buildPath("reference/dieshot-cli.bash")}).out.trimmed();
        };
        QCOMPARE(completed("comp"), "compare compat");
        QCOMPARE(completed("inventory h"), "hosts history help");
        QCOMPARE(completed("doctor 0 --lo"), "--load");
        QCOMPARE(completed("monitor --format j"), "jsonl");
        QCOMPARE(completed("doctor --acknowledge power"), "power.limit");
        QCOMPARE(completed("compat ''"), "");
    }

    void installsToAnyPrefix()
    {
        const QTemporaryDir folder;
        const QString prefix = folder.filePath("my tools");
        QCOMPARE(
            runProgram("cmake", {"--install", buildPath("."), "--prefix", prefix, "--component", "dieshot-cli"}).status,
            0);
        VERIFY_CONTAINS(runProgram(prefix + "/bin/dieshot-cli", {"list", "--backends", "host"}).out, "\ncpu ");
        VERIFY_CONTAINS(text(prefix + "/lib/systemd/user/dieshot-snapshot.service"),
                        "ExecStart=\"" + prefix + "/bin/dieshot-cli\" inventory add");
        QVERIFY(QFile::exists(prefix + "/share/man/man1/dieshot-cli.1"));
    }

    void takesNothingFromTheCurrentFolder()
    {
        FakeMachine machine;
        const QString here = machine.path("here");
        for (const QString& program :
             QStringList{"ssh", "sinfo", "nvcc", "clang", "ldconfig", "python3", "dieshot-cli"}) {
            writeFile(here + u'/' + program, "#!/bin/sh\n: >" + machine.path("ran").toUtf8() + '\n');
            QFile::setPermissions(here + u'/' + program, QFile::ReadOwner | QFile::ExeOwner);
        }
        for (const QString& library : QStringList{"/libcuda.so.1", "/libnvidia-ml.so.1"})
            QVERIFY(QFile::copy(buildPath("fakes/nvidia" + library), here + library));
        writeFile(here + "/libsqlite3.so.0", "Qt's plugin must not get this");
        QCOMPARE(
            runProgram("/bin/sh",
                       {"-c", R"(cd "$1" && LD_LIBRARY_PATH=: exec "$0" inventory add --backends host --db ../store)",
                        cliPath(), here})
                .status,
            0);
        for (const QString& command : QStringList{"snapshot --backends nvml,cuda,stack", "inventory collect ws07",
                                                  "inventory collect --slurm"}) {
            const Outcome outcome = runProgram(
                "/bin/sh",
                {"-c", R"(cd "$1" && PATH=.::../here LD_LIBRARY_PATH=.: exec "$0" )" + command, cliPath(), here});
            QVERIFY2(outcome.status >= 0 && !(outcome.out + outcome.err).isEmpty(), qPrintable(command));
        }
        QVERIFY(!QFile::exists(machine.path("ran")));
        QCOMPARE(machine.calls(), QStringList());
    }
};

DIESHOT_TEST(ManualTest)
#include "manual_test.moc"
