#include "core/importers/load.h"

#include "core/importers/examples.h"
#include "core/importers/import.h"
#include "core/model/backend_list.h"
#include "core/model/embedded_snapshots.h"
#include "core/platform/files.h"

#include <QFileInfo>

namespace dieshot {
namespace {

Loaded importDated(const QByteArray& bytes, const QString& path)
{
    Loaded snapshots = importSnapshots(bytes);
    if (snapshots && !snapshots->first().takenAt.isValid())
        snapshots->first().takenAt = inputTime(path);
    return snapshots;
}

} // namespace

Loaded loadPasted(const QByteArray& text)
{
    return importDated(text, "-");
}

Loaded loadSnapshots(const QString& path)
{
    const auto example = readExample(path);
    if (!example && path.startsWith(examplePrefix) && !QFileInfo::exists(path))
        return std::unexpected(
            QString("%1: there is no such example; there are %2").arg(path, examplePaths().join(", ")));
    const auto bytes = example ? *example : platform::readInput(path, isReport);
    Loaded snapshots = bytes ? importDated(*bytes, path) : std::unexpected(bytes.error());
    if (!snapshots)
        return std::unexpected(inputName(path) + ": " + snapshots.error());
    return snapshots;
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
