#include "app/common/files.h"

#include "app/common/console.h"
#include "app/common/exit_status.h"
#include "core/importers/load.h"

namespace dieshot {

QList<LoadedFile> loadFiles(const QStringList& paths)
{
    QList<LoadedFile> files;
    for (const QString& path : paths) {
        const Loaded snapshots = loadSnapshots(path);
        if (!snapshots)
            throw Fatal(ExitStatus::BadInput, snapshots.error());
        if (const QString why = whyCutShort(snapshots->first()); !why.isEmpty())
            tell(inputName(path) + ": " + why);
        files << LoadedFile{path, *snapshots};
    }
    return files;
}

} // namespace dieshot
