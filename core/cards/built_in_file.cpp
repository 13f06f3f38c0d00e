#include "core/cards/built_in_file.h"

#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>

namespace dieshot {

QByteArray builtInFile(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

JsonNode builtInJson(const QString& path)
{
    return JsonNode::withoutPaths(QJsonDocument::fromJson(builtInFile(path)).object());
}

} // namespace dieshot
