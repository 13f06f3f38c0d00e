#include "core/backends/stack/toolkits.h"

#include "core/backends/common/nvidia.h"
#include "core/backends/stack/packages.h"
#include "core/backends/stack/places.h"
#include "core/backends/stack/recorder.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QSysInfo>

namespace dieshot::stack {
namespace {

QString numberIn(const QString& text)
{
    static const QRegularExpression number(R"(\d+(\.\d+){1,2})");
    return number.match(text).captured();
}

Installation installedAt(const QString& root, const QString& version, const QString& where)
{
    return {version, "from " + where, root, originOf(root)};
}

std::optional<Installation> cudaIn(const QString& root)
{
    const QString stated
        = QJsonDocument::fromJson(textOf(root + "/version.json").toUtf8())["cuda"]["version"].toString();
    // Some releases give a date as the third number.
    if (const QString version = numberIn(stated); !version.isEmpty())
        return installedAt(root, version.section(u'.', 2).size() > 4 ? version.section(u'.', 0, 1) : version,
                           "version.json");
    if (const QString text = textOf(root + "/version.txt"); text.startsWith(u"CUDA Version"))
        return installedAt(root, numberIn(text), "version.txt");
    for (const QString& header :
         expand(root + "/include/cuda_runtime_api.h") + expand(root + "/targets/*/include/cuda_runtime_api.h")) {
        if (const auto number = definedIn(textOf(header), "CUDART_VERSION"))
            return installedAt(root, nvidia::cudaVersionText(*number), "cuda_runtime_api.h");
    }
    for (const QString& record :
         expand(root + "/conda-meta/cudatoolkit-*.json") + expand(root + "/conda-meta/cuda-cudart-*.json"))
        return installedAt(root, numberIn(record.section(u'/', -1)).section(u'.', 0, 1), "conda's records");
    return std::nullopt;
}

std::optional<Installation> rocmIn(const QString& root)
{
    // The folder may only hold links into the chosen release.
    if (const QString version = numberIn(textOf(root + "/.info/version")); !version.isEmpty())
        return installedAt(QFileInfo(QFileInfo(root + "/.info").canonicalFilePath()).path(), version, ".info/version");
    for (const QString& record : expand(root + "/conda-meta/hip-runtime-amd-*.json"))
        return installedAt(root, numberIn(record.section(u'/', -1)), "conda's records");
    return std::nullopt;
}

QList<Software> entriesFor(const QString& name, const QList<Installation>& found)
{
    QList<Software> entries;
    for (const Installation& copy : found)
        entries << Software{name, SoftwareKind::Toolkit, {copy}};
    return entries.isEmpty() ? QList{Software{name, SoftwareKind::Toolkit}} : entries;
}

} // namespace

QList<Software> kernelDrivers(const SysFolder& sysfs)
{
    QList<Software> drivers;
    for (const QString& module :
         QStringList{"nvidia", "nvidia_uvm", "nvidia_peermem", "nouveau", "amdgpu", "radeon", "i915", "xe"}) {
        const SysFolder folder = sysfs / "module" / module;
        Installation loaded{.version = moduleVersion(sysfs, module), .path = folder.path()};
        const auto inProc = module == "nvidia" && !folder.exists() ? nvidia::releaseInProc(sysfs) : std::nullopt;
        if (inProc)
            loaded = {.version = *inProc, .path = "/proc/driver/nvidia"};
        if (!loaded.version && loaded.version.error().reason == Absence::Unsupported
            && sysfs.path() == protocol::realSysfs) {
            loaded.version = QSysInfo::kernelVersion();
            loaded.note = "the kernel's, which it is part of";
        }
        const bool isLoaded = folder.exists() || inProc;
        if (isLoaded || QStringList{"nvidia", "amdgpu", "i915", "xe"}.contains(module))
            drivers << Software{module + " kernel driver", SoftwareKind::Driver,
                                isLoaded ? QList{loaded} : QList<Installation>()};
    }
    return drivers;
}

QList<Software> toolkits(const QStringList& roots, const QList<Installation>& hipRuntimes)
{
    QList<Installation> cuda;
    QList<Installation> rocm;
    for (const QString& root : roots) {
        if (const auto found = cudaIn(root)) {
            cuda << *found;
            if (expand(root + "/bin/nvcc").isEmpty())
                recorderOf(cuda.last()).value("software.has_compiler"_key, false);
        }
        if (const auto found = rocmIn(root); found && std::ranges::count(rocm, found->path, &Installation::path) == 0)
            rocm << *found;
    }
    // A distribution's ROCm has no folder of its own, and its packages carry ROCm's number.
    for (const Installation& runtime : hipRuntimes) {
        if (const auto package = packageOf(runtime.path, {"libamdhip64"})) {
            rocm << installedAt("/usr", package->upstreamVersion(), "its package");
            recorderOf(rocm.last()).value("software.package"_key, package->name + u' ' + package->version);
        }
    }
    return entriesFor("CUDA Toolkit", cuda) + entriesFor("ROCm", rocm);
}

} // namespace dieshot::stack
