// Writes what is generated from the commands' definitions and the property catalog into the folder that it is given.
#include "app/common/console.h"
#include "app/reference/reference.h"
#include "core/platform/files.h"

#include <QFile>

int main(int argc, char** argv)
{
    using namespace dieshot;
    using namespace dieshot::reference;
    return runMain([&] {
        if (argc != 2)
            throw Fatal(ExitStatus::BadInput, "usage: dieshot-reference FOLDER");
        const QList<CommandHelp> commands = describeCommands();
        const QList<CommandHelp> window = commands.first(1);
        const QList<CommandHelp> cli = commands.mid(1);
        const QMap<QString, QString> files{{"commands.md", commandsAsMarkdown(commands)},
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
