#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// Reads the files that a command line names. Throws Fatal at the first that is no snapshot.
QList<Snapshot> loadFiles(const QStringList& paths);

} // namespace dieshot
