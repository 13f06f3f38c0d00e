#include "app/reference/reference.h"
#include "core/model/catalog.h"

namespace dieshot::reference {
namespace {

using Option = CommandHelp::Option;

const QString generated = QStringLiteral("<!-- Generated from the code; `./dev docs` writes it anew. -->\n");

/// The options of `snapshot`, which has none of its own, so they need to be explained only once.
QList<Option> commonOptions(const QList<CommandHelp>& commands)
{
    const auto plainest = std::ranges::find(commands, QString("dieshot-cli snapshot"), &CommandHelp::name);
    return plainest == commands.end() ? QList<Option>() : plainest->options;
}

/// The command's own options, and the names of its common ones.
std::pair<QList<Option>, QStringList> divide(const CommandHelp& command, const QList<Option>& common)
{
    std::pair<QList<Option>, QStringList> parts;
    for (const Option& option : command.options) {
        if (command.name != "dieshot" && common.contains(option))
            parts.second << option.name;
        else
            parts.first << option;
    }
    return parts;
}

QString usageOf(const Option& option)
{
    return option.name.startsWith(u'-') ? (option.name + u' ' + option.kind).trimmed() : option.name;
}

QString cell(QString text)
{
    return text.replace(u'|', "\\|").replace(QRegularExpression("('[^' ]*[<>][^' ]*')"), "`\\1`");
}

QString optionTable(const QList<Option>& options)
{
    QString text = options.isEmpty() ? QString() : QString("\n| Argument | Meaning |\n|---|---|\n");
    for (const Option& option : options)
        text += QString("| `%1` | %2 |\n").arg(usageOf(option), cell(option.text));
    return text;
}

QString roff(QString text)
{
    return "\\&" + text.replace(u'\\', "\\e").replace(u'-', "\\-").replace(u'\'', "\\(aq").replace(u'`', "\\(ga");
}

QString optionList(const QList<Option>& options)
{
    QString text;
    for (const Option& option : options)
        text += ".TP\n.B " + roff(usageOf(option)) + u'\n' + roff(option.text) + u'\n';
    return text;
}

} // namespace

QString commandsAsMarkdown(const QList<CommandHelp>& commands)
{
    const QList<Option> common = commonOptions(commands);
    QString text = generated
        + "# Commands\n\n`dieshot-cli help COMMAND` prints the same text. [Usage](usage.md) explains DEVICE and the "
          "exit statuses.\n\n## Common options\n\nEach command below names those that it accepts.\n"
        + optionTable(common);
    for (const CommandHelp& command : commands) {
        const auto [own, shared] = divide(command, common);
        text += QString("\n## %1\n\n%2.\n\n```sh\n%3\n```\n").arg(command.name, command.summary, command.example)
            + optionTable(own);
        if (!shared.isEmpty())
            text += "\nCommon options: `" + shared.join("`, `") + "`.\n";
    }
    return text;
}

QString propertiesAsMarkdown()
{
    QString text = generated
        + "# Properties\n\nThe keys of [snapshots](snapshot-format.md), of `monitor` and of the inventory's "
          "conditions. Values are in these units, and a "
          "ratio of 1 is 100%.\nA fact stays until someone changes it, a counter only grows, and a live reading "
          "differs from moment to moment.\n";
    std::optional<Group> group;
    for (const PropertyInfo& info : catalog()) {
        if (std::exchange(group, info.group) != info.group)
            text += "\n## " + groupTitle(info.group)
                + "\n\n| Key | Label | Unit | Kind | Meaning |\n|---|---|---|---|---|\n";
        text += QString("| `%1` | %2 | %3 | %4 | %5 |\n")
                    .arg(info.key, cell(info.label), nameOf(info.unit),
                         QStringList{"fact", "counter", "live"}.at(std::to_underlying(info.nature)), cell(info.help));
    }
    return text;
}

QString manualPage(const QList<CommandHelp>& commands)
{
    const CommandHelp& program = commands.first();
    const bool isWindow = commands.size() == 1;
    const QList<Option> common = commonOptions(commands);
    QString text
        = QString(".TH %1 1 \"\" \"dieshot " DIESHOT_VERSION
                  "\"\n.ad l\n.SH NAME\n%2 \\- %3\n.SH SYNOPSIS\n.B %2\n%4\n.SH DESCRIPTION\n%5.\n"
                  "dieshot reads NVIDIA, AMD and Intel cards, and never changes a setting.\n")
              .arg(program.name.toUpper(), program.name,
                   isWindow ? QString("see, compare and test GPUs in a window")
                            : QString("see, compare and test GPUs in a terminal"),
                   isWindow ? QString("[FILE...] [OPTION...]") : QString("[COMMAND] [ARGUMENT...] [OPTION...]"),
                   roff(program.summary));
    text += isWindow ? ".SH OPTIONS\n" + optionList(program.options)
                     : ".SH COMMON OPTIONS\n" + optionList(common) + ".SH COMMANDS\n";
    for (const CommandHelp& command : commands.mid(1)) {
        const auto [own, shared] = divide(command, common);
        text += ".SS " + command.name.section(u' ', 1) + u'\n' + roff(command.summary) + ".\n" + optionList(own)
            + ".PP\n";
        if (!shared.isEmpty())
            text += roff("Common options: " + shared.join(", ")) + "\n.br\n";
        text += roff("Example: " + command.example) + u'\n';
    }
    return text
        + ".SH ENVIRONMENT\n.TP\n.B DIESHOT_DB\nThe inventory database: an SQLite file or a postgresql:// URL.\n"
          ".TP\n.B NO_COLOR\nIf it is set and not empty, output to a terminal has no colour. TERM=dumb does the same.\n"
          ".SH EXIT STATUS\n.TP\n.B 0\nThe command succeeded.\n"
          ".TP\n.B 1\nThe answer is no: doctor found a problem, compat found a GPU that cannot run the build, or pick "
          "found no free GPU.\n"
          ".TP\n.B 2\nThe arguments are wrong, or an input cannot be read.\n"
          ".TP\n.B 3\nThe work failed, for example because a file could not be written or no host answered.\n.SH SEE "
          "ALSO\n.BR "
        + (isWindow ? QString("dieshot\\-cli") : QString("dieshot"))
        + " (1).\nThe full manual is installed in share/doc/dieshot\\-cli.\n";
}

} // namespace dieshot::reference
