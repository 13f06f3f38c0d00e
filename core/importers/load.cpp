#include "core/importers/load.h"

#include "core/importers/examples.h"
#include "core/model/snapshot_format.h"
#include "core/platform/files.h"

#include <QFileInfo>

namespace dieshot {

std::expected<Snapshot, QString> loadSnapshot(const QString& path)
{
    const auto example = readExample(path);
    if (!example && path.startsWith(examplePrefix) && !QFileInfo::exists(path))
        return std::unexpected(
            QString("%1: there is no such example; there are %2").arg(path, examplePaths().join(", ")));
    const auto bytes = example ? *example : platform::readInput(path);
    auto snapshot = bytes ? parseSnapshot(*bytes) : std::unexpected(bytes.error());
    if (!snapshot)
        return std::unexpected((path == "-" ? QString("standard input") : path) + ": " + snapshot.error());
    return snapshot;
}

} // namespace dieshot
