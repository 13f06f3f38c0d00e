#include "core/importers/examples.h"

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
    QFile file(":/examples/" + path.mid(examplePrefix.size()) + ".json");
    if (!examplePaths().contains(path) || !file.open(QIODevice::ReadOnly))
        return std::nullopt;
    return file.readAll();
}

} // namespace dieshot
