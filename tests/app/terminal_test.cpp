#include "core/text/plain_text.h"
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

#include <QRegularExpression>

using namespace dieshot;
using namespace dieshot::test;

/// Colour, help, and the answers to mistyped words.
class TerminalTest : public QObject
{
    Q_OBJECT

    /// What dieshot-cli prints to a pseudo-terminal. `variables` are set on top of a colour terminal's.
    static QString onTerminal(const QStringList& words, const QStringList& variables = {})
    {
        const QString script = "import pty, sys; pty.spawn(sys.argv[1:])";
        return runProgram("python3",
                          QStringList{"-c", script, "env", "NO_COLOR=", "TERM=xterm"} + variables
                              + QStringList{cliPath()} + words)
            .out.remove(u'\r');
    }

    static QString withoutStyles(QString text) { return text.remove(QRegularExpression("\x1b\\[[\\d;]+m")); }

private Q_SLOTS:
    void onlyATerminalGetsColour()
    {
        const QTemporaryDir folder;
        for (const QString& command : QStringList{"list", "show", "stack", "doctor", "bench", "topology"}) {
            const QStringList words{command, "--from", "example:h100"};
            const Outcome piped = runCli(words);
            const QString coloured = onTerminal(words);
            QVERIFY2(!piped.out.contains(u'\x1b') && withoutStyles(coloured) == piped.err + piped.out,
                     qPrintable(coloured));
            QVERIFY(!onTerminal(words + QStringList{"--json"}).contains(u'\x1b'));
        }
        const QStringList list{"list", "--from", "example:h100"};
        VERIFY_CONTAINS(onTerminal(list), "\x1b[1mName\x1b[0m");
        for (const QString& variable : QStringList{"NO_COLOR=1", "TERM=dumb", "TERM="})
            QCOMPARE(onTerminal(list, {variable}), runCli(list).out);
        onTerminal(list + QStringList{"--output", folder.filePath("list")});
        QCOMPARE(readFile(folder.filePath("list")), runCli(list).bytes);
        QVERIFY(!onTerminal({"processes", "--from", "example:h100", "--format", "csv"}).contains(u'\x1b'));
    }

    void onlyWhatDoctorFindsIsRed()
    {
        FakeMachine machine(2);
        machine.reply(0, "nvmlDeviceGetName", value("evil\x1b[1;31m\u009b31m"));
        const QRegularExpression problem("\x1b\\[1;3[13]m|\u009b");
        for (const QString& command : QStringList{"list", "show"})
            QVERIFY(!onTerminal(machine.pointedHere({command})).contains(problem));
        machine.reply(1, "nvmlDeviceGetSramEccErrorStatus", value(QJsonObject{{"bThresholdExceeded", 1}}));
        const QString listed = onTerminal(machine.pointedHere({"list"}));
        QCOMPARE(listed.count(problem), 1);
        VERIFY_CONTAINS(listed, "\x1b[1;31mFAILURE\x1b[0m");
        VERIFY_CONTAINS(onTerminal(machine.pointedHere({"doctor"})), "\x1b[1;31mFAILURE\x1b[0m  \x1b[1mmemory.ecc");
    }

    void stylesLeaveTheColumnsInPlace()
    {
        TextOutput out;
        out.table({{"a", "b", ""}, {"long", "c\x1b"}}, " ",
                  [](qsizetype, qsizetype column) { return column == 0 ? TextStyle::Good : TextStyle::Dim; });
        QCOMPARE(out.bytesInColour(),
                 " \x1b[32ma\x1b[0m     \x1b[2mb\x1b[0m\n \x1b[32mlong\x1b[0m  \x1b[2mc\uFFFD\x1b[0m\n");
    }

    void aMistakeGetsOneLineWithASuggestion_data()
    {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("ending");
        for (const auto& [words, ending] : QList<std::pair<QString, QString>>{
                 {"docter", R"(has no command "docter"; did you mean doctor?)"},
                 {"docter --help", "did you mean doctor?"},
                 {"help benchmrak", "see `dieshot-cli --help`"},
                 {"help topo", "did you mean topology?"},
                 {"collect ws07", "did you mean inventory collect?"},
                 {"version", "did you mean --version?"},
                 {"frobnicate", "see `dieshot-cli --help`"},
                 {"inventory hsots", R"(inventory has no command "hsots"; did you mean hosts?)"},
                 {"--jsno", "list has no option --jsno; did you mean --json?"},
                 {"doctor --form=ws07.json", "has no option --form; did you mean --from?"},
                 {"inventory assets --dryrun", "did you mean --dry-run?"},
                 {"pick --redcat", "see `dieshot-cli pick --help`"},
                 {"list 0", R"(list does not expect the argument "0"; see `dieshot-cli list --help`)"},
                 {"list --json --from", "--from needs a value"},
                 {"list --db a --db b", "--db can be given only once"},
                 {"monitor --format json", "table, csv, jsonl, prometheus; did you mean jsonl?"},
                 {"report --parts finding", "did you mean findings?"},
                 {"inventory list state=busy", "is not one of present, removed, retired; did you mean use=busy?"},
                 {"inventory list use!=fre", "is not one of free, busy, faulty; did you mean free?"},
                 {"inventory list status=broken", "ok, asleep, lost, unresponsive, unreachable, unread"},
                 {"inventory list activity.limit=heat", "idle, compute, memory, transfer, parallelism, host"},
                 {"inventory list driver.access=yes", "granted, denied, withheld, absent"},
                 {"inventory list vgpu.license=none", "licensed, unlicensed, grace period"},
                 {"inventory list ecc.enabled=maybe", "is neither yes nor no"},
                 {"inventory list onwer=Ada", "did you mean owner?"}})
            QTest::newRow(qPrintable(words)) << words << ending;
    }

    void aMistakeGetsOneLineWithASuggestion()
    {
        QFETCH(QString, words);
        QFETCH(QString, ending);
        const QTemporaryDir folder;
        ScopedEnvironment environment;
        environment.set("DIESHOT_DB", folder.filePath("store"));
        if (words.startsWith(u"inventory list"))
            QCOMPARE(runCli({"inventory", "add", "--backends", "host"}).status, 0);
        const Outcome run = runCli(words.split(u' '));
        QCOMPARE(run.status, 2);
        QVERIFY2(run.out.isEmpty() && run.err.count(u'\n') == 1 && run.err.endsWith(ending + u'\n'),
                 qPrintable(run.err));
    }

    void possibleValuesStillFilter()
    {
        const FakeMachine machine;
        const QString store = machine.path("store");
        QCOMPARE(machine.cli({"inventory", "add", "--db", store}).status, 0);
        QCOMPARE(runCli({"inventory", "set", "1", "asset.state=busy", "--db", store}).status, 0);
        for (const QString& term :
             QStringList{"state=Present", "state~pres", "use!=", "use!=faulty", "asset.state=busy"})
            VERIFY_CONTAINS(runCli({"inventory", "list", term, "--db", store}).out, "H200");
    }

    void helpIsTheSameHoweverItIsAskedFor()
    {
        for (const auto& [words, command] :
             QList<std::pair<QString, QString>>{{"help", ""},
                                                {"help help", ""},
                                                {"help doctor", "doctor"},
                                                {"help inventory", "inventory"},
                                                {"inventory help", "inventory"},
                                                {"help inventory set", "inventory set"},
                                                {"inventory help set", "inventory set"}}) {
            const Outcome run = runCli(words.split(u' '));
            QCOMPARE(run.status, 0);
            VERIFY_CONTAINS(run.out, QString("Usage: dieshot-cli " + command));
            QCOMPARE(run.out, runCli(command.split(u' ', Qt::SkipEmptyParts) << "--help").out);
        }
    }

    void aCommandOffersNoOptionThatItRefuses()
    {
        const QString reference = QString::fromUtf8(readFile(buildPath("reference/commands.md")));
        for (const auto& [command, option] : QList<std::pair<QString, QString>>{{"pick", "--redact"},
                                                                                {"report", "--json"},
                                                                                {"monitor", "--inventory"},
                                                                                {"limits", "--inventory"},
                                                                                {"inventory add", "--redact"},
                                                                                {"inventory collect", "--redact"},
                                                                                {"inventory undo", "--redact"}}) {
            const QStringList words = command.split(u' ');
            const QString entry = reference.section("## dieshot-cli " + command + u'\n', 1).section("\n## ", 0, 0);
            VERIFY_CONTAINS(entry, "`--db`");
            QVERIFY2(!entry.contains(u'`' + option), qPrintable(entry));
            QVERIFY(!runCli(words + QStringList{"--help"}).out.contains("\n  " + option));
            const Outcome refused = runCli(words + QStringList{option});
            QVERIFY2(refused.status == 2 && !refused.err.contains("has no option"), qPrintable(refused.err));
        }
    }
};

DIESHOT_TEST(TerminalTest)
#include "terminal_test.moc"
