#include "app/common/files.h"

#include "app/common/console.h"
#include "app/common/exit_status.h"
#include "core/importers/load.h"

namespace dieshot {

QList<Snapshot> loadFiles(const QStringList& paths)
{
    QList<Snapshot> snapshots;
    for (const QString& path : paths) {
        auto snapshot = loadSnapshot(path);
        if (!snapshot)
            throw Fatal(ExitStatus::BadInput, snapshot.error());
        if (const QString why = whyCutShort(*snapshot); !why.isEmpty())
            tell(inputName(path) + ": " + why);
        snapshots << *std::move(snapshot);
    }
    return snapshots;
}

} // namespace dieshot
