#include "tests/support/fake_machine.h"
#include "tests/support/gpu_code.h"
#include "tests/support/testing.h"

using namespace dieshot;
using namespace dieshot::test;

/// Runs each command of the guide as it is written, on stand-in cards.
class Guide : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void everyCommandWorks()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        writeFile(machine.path("my-program"), cudaProgram({"sm_90"}));
        // Every host is this machine.
        writeFile(machine.path("bin/ssh"), "#!/bin/sh\nfor last; do :; done\nexec sh -c \"$last\"\n");
        QFile::setPermissions(machine.path("bin/ssh"), QFile::ReadOwner | QFile::ExeOwner);
        machine.setVariable("PATH",
                            machine.path("bin") + u':' + buildPath("bin") + u':' + qEnvironmentVariable("PATH"));

        const QStringList commands = QString::fromUtf8(readFile(sourcePath("docs/guide.md")))
                                         .split(u'\n')
                                         .filter(QRegularExpression("^dieshot"));
        QVERIFY(commands.size() > 15);
        for (const QString& command : commands) {
            const Outcome outcome = runProgram("sh", {"-c", R"(cd "$0" && )" + command, machine.path(".")});
            // The stand-ins are slow, which the doctor rightly warns of, and cannot run every matrix kernel.
            const bool isOfTheStandIns = (command.contains(u"doctor") && outcome.status == 1)
                || (command.contains(u"bench") && outcome.status == 3);
            QVERIFY2(outcome.status == 0 || isOfTheStandIns, qPrintable(command + ": " + outcome.out + outcome.err));
        }
        for (const QString& file : QStringList{"both.html", "acceptance.html", "lab.html", "backup.json"})
            QVERIFY2(readFile(machine.path(file)).contains("H200"), qPrintable(file));
    }
};

DIESHOT_TEST(Guide)
#include "guide.moc"
