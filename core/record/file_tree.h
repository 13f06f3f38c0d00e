#pragma once

#include "core/record/trace_file.h"

namespace dieshot::record {

struct TreeEntry
{
    /// What reading it gave, if it was read.
    TracedPath read = {};
    bool isFolder = false;
    /// Where a link leads, as a path of the tree.
    QString link = {};
    /// For a process's fdinfo, the name of the DRM node that it is about.
    QString node = {};
};

/// By path below the root, such as "sys/devices/pci0000:00". No path passes through a link.
using FileTree = QMap<QString, TreeEntry>;

/// The traced paths that may be shared, with the links and folders that lead to them. A file that was read several
/// times has its first content. `sysfs` is the folder that was read as /sys.
FileTree fileTreeOf(const QList<TracedPath>& paths, const QString& sysfs);

} // namespace dieshot::record
