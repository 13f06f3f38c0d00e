#include "app/common/help.h"

#include "core/text/spelling.h"

namespace dieshot {
namespace {

constexpr qsizetype helpWidth = 80;

QStringList wrapped(const QString& text, qsizetype width)
{
    QStringList lines;
    for (const QString& word : text.split(u' ')) {
        if (lines.isEmpty() || lines.last().size() + 1 + word.size() > width)
            lines << word;
        else
            lines.last() += u' ' + word;
    }
    return lines;
}

void addParagraph(TextOutput& out, const QString& text)
{
    out.gap();
    for (const QString& line : wrapped(text, helpWidth))
        out.line(line);
}

struct HelpEntry
{
    QString heading;
    QString term;
    QString meaning;
};

/// The entries of one heading stand together, in the order in which the headings first appear.
void addEntries(TextOutput& out, const QList<HelpEntry>& entries)
{
    constexpr qsizetype widestTerm = 20;
    qsizetype indent = 0;
    QStringList headings;
    for (const HelpEntry& entry : entries) {
        indent = std::max(indent, std::min(entry.term.size(), widestTerm) + 4);
        headings << entry.heading;
    }
    headings.removeDuplicates();
    for (const QString& heading : std::as_const(headings)) {
        out.gap();
        out.line(heading + u':', TextStyle::Heading);
        for (const HelpEntry& entry : entries) {
            if (entry.heading != heading)
                continue;
            QString start = "  " + entry.term;
            if (entry.term.size() > widestTerm)
                out.line(std::exchange(start, {}));
            for (const QString& line : wrapped(entry.meaning, helpWidth - indent))
                out.line(std::exchange(start, {}).leftJustified(indent) + line);
        }
    }
}

QString synopsisOf(const CommandLine& command, const QString& fullName)
{
    QStringList words{fullName};
    if (!command.subcommands.isEmpty())
        words << "[COMMAND]";
    for (const Option& option : command.options.listed()) {
        const QString name = option.name + (option.values == Option::Values::Many ? QString("...") : QString());
        if (option.isPositional())
            words << (option.isRequired ? name : u'[' + name + u']');
    }
    return (words << "[OPTION...]").join(u' ');
}

/// A command's own options come before those that it shares with others.
QList<HelpEntry> entriesOf(const CommandLine& command)
{
    QList<HelpEntry> entries;
    for (const CommandLine* inner : command.subcommands)
        entries << HelpEntry{inner->heading, inner->name, inner->summary};
    QList<Option> options = command.options.listed();
    std::ranges::stable_sort(
        options, {}, [](const Option& each) { return std::pair(!each.isPositional(), !each.heading.isEmpty()); });
    for (const Option& option : std::as_const(options)) {
        const QString usual = option.isPositional() ? QString("Arguments") : QString("Options");
        entries << HelpEntry{option.heading.isEmpty() ? usual : option.heading,
                             (option.name + u' ' + option.valueName).trimmed(), option.description()};
    }
    return entries;
}

/// It also finds `inventory collect` for one who has typed only `collect`.
QString closestCommand(const QString& word, const CommandLine& command)
{
    QStringList names;
    QMap<QString, QString> paths;
    for (const CommandLine* inner : command.subcommands)
        names << inner->name;
    names << "help";
    for (const CommandLine* inner : command.subcommands) {
        for (const CommandLine* innermost : inner->subcommands) {
            if (!names.contains(innermost->name))
                paths.insert(names.emplace_back(innermost->name), inner->name + u' ' + innermost->name);
        }
    }
    const QString closest = closestWord(word, names << "--version");
    return paths.value(closest, closest);
}

} // namespace

TextOutput helpFor(const CommandLine& command, const QString& fullName)
{
    TextOutput out;
    addParagraph(out, command.summary + u'.');
    out.gap();
    out.line({{"Usage: ", TextStyle::Heading}, {synopsisOf(command, fullName)}});
    out.line({{"Example: ", TextStyle::Heading}, {command.example}});
    addEntries(out, entriesOf(command));
    const QString program = fullName.section(u' ', 0, 0);
    QStringList hints;
    if (!command.subcommands.isEmpty())
        hints << QString("`%1 help COMMAND` explains a command.").arg(fullName);
    if (fullName == program)
        hints << QString("`%1 --version` prints the version, and `man %1` shows the manual page.").arg(program);
    if (!hints.isEmpty())
        addParagraph(out, hints.join(u' '));
    return out;
}

QString whyNotUnderstood(const QString& word, const CommandLine& command, const QString& fullName)
{
    QString complaint = QString("%1 does not expect the argument \"%2\"").arg(fullName, word);
    QString suggestion;
    if (word.startsWith(u'-') && word != "-") {
        QStringList names{"--help", "--version"};
        for (const Option& option : command.options.listed()) {
            if (!option.isPositional())
                names << option.name;
        }
        const QString typed = word.section(u'=', 0, 0);
        names.removeAll(typed);
        complaint = QString("%1 has no option %2").arg(fullName, typed);
        suggestion = closestWord(typed, names);
    } else if (!command.subcommands.isEmpty()) {
        complaint = QString("%1 has no command \"%2\"").arg(fullName, word);
        suggestion = closestCommand(word, command);
    }
    return complaint
        + (suggestion.isEmpty() || suggestion == word ? QString("; see `%1 --help`").arg(fullName)
                                                      : didYouMean(suggestion));
}

} // namespace dieshot
