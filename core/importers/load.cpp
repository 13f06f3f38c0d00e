#include "core/importers/load.h"

#include "core/importers/examples.h"
#include "core/importers/import.h"
#include "core/model/backend_list.h"
#include "core/platform/files.h"

#include <QFileInfo>

namespace dieshot {
namespace {

std::expected<Snapshot, QString> importDated(const QByteArray& bytes, const QString& path)
{
    auto snapshot = importSnapshot(bytes);
    if (snapshot && !snapshot->takenAt.isValid())
        snapshot->takenAt = inputTime(path);
    return snapshot;
}

} // namespace

std::expected<Snapshot, QString> loadPasted(const QByteArray& text)
{
    return importDated(text, "-");
}

std::expected<Snapshot, QString> loadSnapshot(const QString& path)
{
    const auto example = readExample(path);
    if (!example && path.startsWith(examplePrefix) && !QFileInfo::exists(path))
        return std::unexpected(
            QString("%1: there is no such example; there are %2").arg(path, examplePaths().join(", ")));
    const auto bytes = example ? *example : platform::readInput(path);
    auto snapshot = bytes ? importDated(*bytes, path) : std::unexpected(bytes.error());
    if (!snapshot)
        return std::unexpected(inputName(path) + ": " + snapshot.error());
    return snapshot;
}

QString inputName(const QString& path)
{
    return path == "-" ? QString("standard input") : path;
}

QDateTime inputTime(const QString& path)
{
    const QFileInfo file(path);
    const QDateTime time = path != "-" && file.isFile() ? file.lastModified() : QDateTime::currentDateTimeUtc();
    return QDateTime::fromSecsSinceEpoch(time.toSecsSinceEpoch(), Qt::UTC);
}

QString whyCutShort(const Snapshot& snapshot)
{
    const BackendStatus tool = snapshot.backends.value(0);
    return !findBackend(tool.name) && tool.state == BackendState::Failed ? tool.detail : QString();
}

} // namespace dieshot
