#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

struct LoadedFile
{
    QString path;
    /// Several for a report on several machines.
    QList<Snapshot> snapshots;
};

/// Reads the files that a command line names. Throws Fatal at the first that is no snapshot.
QList<LoadedFile> loadFiles(const QStringList& paths);

} // namespace dieshot
