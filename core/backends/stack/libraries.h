#pragma once

#include "core/backends/stack/known_libraries.h"

namespace dieshot::stack {

/// The files that may be GPU libraries, in the order in which the loader would come upon them.
class LibraryFiles
{
public:
    /// `loaderCache` is what `ldconfig -p` prints.
    LibraryFiles(const QString& loaderCache, const QStringList& roots);

    /// Each copy once, with the version that its files tell. The one that programs get comes first.
    QList<Installation> copiesOf(const KnownLibrary& library) const;

private:
    struct File
    {
        QString path;
        bool isOnSearchPath;
    };

    void addFolder(const QString& folder, bool isOnSearchPath);

    QList<File> m_files;
    QStringList m_folders;
};

} // namespace dieshot::stack
