// Writes what is generated from the commands' definitions and the property catalog into the folder that it is given.
#include "app/commands/program.h"
#include "app/common/console.h"
#include "app/common/window_arguments.h"
#include "app/reference/reference.h"
#include "core/platform/files.h"

#include <QFile>

namespace dieshot::reference {
namespace {

/// The command, followed by all those below it.
QList<CommandHelp> describeCommands(const CommandLine& command, const QString& fullName)
{
    QList<CommandHelp> all{{fullName, command.summary, command.example, {}}};
    for (const auto& option : command.options.listed())
        all.first().options << CommandHelp::Option{option.name, option.valueName, option.description(), option.choices};
    for (const CommandLine* inner : command.subcommands)
        all << describeCommands(*inner, fullName + u' ' + inner->name);
    return all;
}

} // namespace
} // namespace dieshot::reference

int main(int argc, char** argv)
{
    using namespace dieshot;
    using namespace dieshot::reference;
    return runMain([&] {
        if (argc != 2)
            throw Fatal(ExitStatus::BadInput, "usage: dieshot-reference FOLDER");
        WindowArguments windowArguments;
        const QList<CommandHelp> window = describeCommands(windowCommandLine(windowArguments), "dieshot");
        const QList<CommandHelp> cli = describeCommands(cli::Program().commandLine(), "dieshot-cli");
        const QMap<QString, QString> files{{"commands.md", commandsAsMarkdown(window + cli)},
                                           {"properties.md", propertiesAsMarkdown()},
                                           {"dieshot.1", manualPage(window)},
                                           {"dieshot-cli.1", manualPage(cli)},
                                           {"dieshot.bash", bashCompletion(window)},
                                           {"dieshot-cli.bash", bashCompletion(cli)},
                                           {"_dieshot", zshCompletion(window)},
                                           {"_dieshot-cli", zshCompletion(cli)}};
        for (const auto& [name, text] : files.asKeyValueRange()) {
            if (const auto written = platform::writeAtomically(QFile::decodeName(argv[1]) + u'/' + name, text.toUtf8());
                !written)
                throw Fatal(ExitStatus::WorkFailed, written.error());
        }
        return ExitStatus::Done;
    });
}
