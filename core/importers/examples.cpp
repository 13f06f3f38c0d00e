#include "core/importers/examples.h"

#include "core/cards/built_in_file.h"

#include <QDir>

namespace dieshot {

QStringList examplePaths()
{
    QStringList paths;
    for (const QFileInfo& file : QDir(":/examples").entryInfoList(QDir::Files, QDir::Name))
        paths << examplePrefix + file.baseName();
    return paths;
}

std::optional<QByteArray> readExample(const QString& path)
{
    if (!examplePaths().contains(path))
        return std::nullopt;
    return builtInFile(":/examples/" + path.mid(examplePrefix.size()) + ".json");
}

} // namespace dieshot
