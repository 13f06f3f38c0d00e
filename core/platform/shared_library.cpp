#include "core/platform/shared_library.h"

#include "core/platform/parent_link.h"

#include <QFileInfo>

#include <dlfcn.h>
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
