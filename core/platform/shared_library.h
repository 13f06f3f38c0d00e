#pragma once

#include <QStringList>

#include <expected>

namespace dieshot::platform {

/// A library found by the loader's normal search. It is never unloaded: drivers leave threads running.
class SharedLibrary
{
public:
    struct Error
    {
        /// No such file, as opposed to one that is there and does not load.
        bool isAbsent = false;
        QString message;
    };

    static std::expected<SharedLibrary, Error> load(const QString& name);

    /// The folders that the loader searches last, after its cache.
    static QStringList systemFolders();

    /// False for a broken link, and for a library for another kind of processor, which the loader passes over.
    static bool suitsThisProcess(const QString& path);

    /// Whether the file is ELF and as long as its header says.
    static bool looksWhole(const QString& path);

    /// Null where the library lacks it.
    void* symbol(const char* name) const;
    /// The file that was loaded, with links resolved.
    QString path() const;

private:
    explicit SharedLibrary(void* handle) : m_handle(handle) {}

    void* m_handle;
};

} // namespace dieshot::platform
