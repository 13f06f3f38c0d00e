#include "app/reference/reference.h"

namespace dieshot::reference {
namespace {

/// Such as "inventory add"; empty for the program itself.
QString pathOf(const CommandHelp& command)
{
    return command.name.section(u' ', 1);
}

QList<CommandHelp> childrenOf(const CommandHelp& parent, QList<CommandHelp> commands)
{
    commands.removeIf([&](const CommandHelp& each) {
        return !each.name.contains(u' ') || each.name.section(u' ', 0, -2) != parent.name;
    });
    return commands;
}

QString functionFor(const CommandHelp& command)
{
    return u'_' + QString(command.name).replace(QRegularExpression("[ -]"), "_");
}

bool takesAPath(const CommandHelp::Option& option)
{
    return QStringList{"FILE", "DIR", "DB", "OUT.png"}.contains(option.name.startsWith(u'-') ? option.kind
                                                                                             : option.name);
}

QString quoted(QString text)
{
    return u'\'' + text.replace(u'\'', "'\\''") + u'\'';
}

QString zshSpecification(const CommandHelp::Option& option)
{
    const QString choices = option.choices.isEmpty() ? QString(" ") : u'(' + option.choices.join(u' ') + u')';
    const QString action = takesAPath(option) ? QString("_files") : choices;
    if (!option.name.startsWith(u'-'))
        return quoted("*:" + option.name + u':' + action);
    const QString help = QString(option.text).replace(QRegularExpression(R"([\[\]:\\])"), "\\\\0");
    const QString value = option.kind.startsWith(u'[') ? "::value:" + action : ":value:" + action;
    return quoted(u'*' + option.name + u'[' + help + u']' + (option.kind.isEmpty() ? QString() : value));
}

} // namespace

QString bashCompletion(const QList<CommandHelp>& commands)
{
    QString cases;
    for (const CommandHelp& command : commands) {
        QStringList options{"--help"};
        QStringList children;
        QString values;
        for (const CommandHelp& child : childrenOf(command, commands))
            children << child.name.section(u' ', -1);
        if (!children.isEmpty())
            children << "help";
        for (const CommandHelp::Option& option : command.options) {
            if (option.name.startsWith(u'-'))
                options << option.name;
            if (!option.choices.isEmpty())
                values += QString("        [[ $previous != %1 ]] || words='%2'\n")
                              .arg(option.name, option.choices.join(u' '));
        }
        // The longest path must come first.
        cases.prepend(QString("    '%1'*)\n        options='%2' words='%3'\n%4        ;;\n")
                          .arg(pathOf(command).isEmpty() ? QString() : pathOf(command) + u' ', options.join(u' '),
                               children.join(u' '), values));
    }
    return QString(R"(%1() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} options words
    case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
%2    esac
    [[ $current != -* ]] || words=$options
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F %1 %3
)")
        .arg(functionFor(commands.first()), cases, commands.first().name);
}

QString zshCompletion(const QList<CommandHelp>& commands)
{
    QString text = "#compdef " + commands.first().name + u'\n';
    for (const CommandHelp& command : commands) {
        QStringList children;
        for (const CommandHelp& child : childrenOf(command, commands))
            children << quoted(child.name.section(u' ', -1) + u':' + child.summary);
        QStringList specifications{quoted("--help[Print the help]")};
        for (const CommandHelp::Option& option : command.options) {
            // zsh takes only one rest of the arguments.
            if (option.name.startsWith(u'-') || takesAPath(option))
                specifications << zshSpecification(option);
        }
        const QString function = functionFor(command) + "_arguments";
        if (children.isEmpty())
            text += QString("\n%1() {\n    _arguments \\\n        %2\n}\n")
                        .arg(function, specifications.join(" \\\n        "));
        else
            text += QString(R"(
%1() {
    local -a choices=(
        %2
    )
    if (( CURRENT == 2 )); then
        _describe command choices
    elif (( $+functions[%3_${words[2]}_arguments] )); then
        shift words
        (( CURRENT-- ))
        %3_${words[1]}_arguments
    fi
}
)")
                        .arg(function, (children << quoted("help:Explain a command")).join("\n        "),
                             functionFor(command));
    }
    return text + u'\n' + functionFor(commands.first()) + "_arguments\n";
}

} // namespace dieshot::reference
