#include "core/platform/shared_library.h"

#include "core/platform/parent_link.h"

#include <QFileInfo>

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <link.h>

namespace dieshot::platform {

std::expected<SharedLibrary, SharedLibrary::Error> SharedLibrary::load(const QString& name)
{
    const CallMarker marker(("loading " + name).toUtf8().constData());
    if (void* handle = ::dlopen(QFile::encodeName(name).constData(), RTLD_LAZY | RTLD_LOCAL))
        return SharedLibrary(handle);
    // Workers run in the C locale. The message starts with the file at fault, which may be a dependency.
    const QString message = QString::fromUtf8(::dlerror());
    return std::unexpected(Error{message.startsWith(name + u':') && message.contains("No such file"), message});
}

QStringList SharedLibrary::systemFolders()
{
    QStringList folders;
    Dl_info libc{};
    if (::dladdr(reinterpret_cast<void*>(&::gnu_get_libc_version), &libc) != 0)
        folders << QFileInfo(QFile::decodeName(libc.dli_fname)).path();
    return folders << "/lib" << "/usr/lib";
}

bool SharedLibrary::suitsThisProcess(const QString& path)
{
    const auto kindOf = [](const QString& name) {
        QFile file(name);
        const QByteArray header = file.open(QIODevice::ReadOnly) ? file.read(sizeof(Elf32_Ehdr)) : QByteArray();
        return header.startsWith(ELFMAG) ? header.mid(EI_CLASS, 1) + header.mid(offsetof(Elf32_Ehdr, e_machine), 2)
                                         : QByteArray();
    };
    static const QByteArray own = kindOf("/proc/self/exe");
    if (!QFileInfo(path).isFile())
        return false;
    const QByteArray kind = kindOf(path); // A damaged file stops the loader, so it counts.
    return kind.isEmpty() || kind == own;
}

bool SharedLibrary::looksWhole(const QString& path)
{
    QFile file(path);
    ElfW(Ehdr) header{};
    const bool isRead = file.open(QIODevice::ReadOnly)
        && file.read(reinterpret_cast<char*>(&header), sizeof(header)) == sizeof(header);
    return isRead && QByteArrayView(header.e_ident, SELFMAG) == ELFMAG
        && std::cmp_less_equal(header.e_shoff, file.size());
}

void* SharedLibrary::symbol(const char* name) const
{
    return ::dlsym(m_handle, name);
}

QString SharedLibrary::path() const
{
    link_map* map = nullptr;
    if (::dlinfo(m_handle, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0)
        return {};
    return QFileInfo(QFile::decodeName(map->l_name)).canonicalFilePath();
}

} // namespace dieshot::platform
