#include "core/importers/load.h"

#include "core/model/snapshot_format.h"
#include "core/platform/files.h"

namespace dieshot {

std::expected<Snapshot, QString> loadSnapshot(const QString& path)
{
    const auto bytes = platform::readInput(path);
    auto snapshot = bytes ? parseSnapshot(*bytes) : std::unexpected(bytes.error());
    if (!snapshot)
        return std::unexpected((path == "-" ? QString("standard input") : path) + ": " + snapshot.error());
    return snapshot;
}

} // namespace dieshot
