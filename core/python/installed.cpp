#include "core/python/installed.h"

#include "core/platform/files.h"
#include "core/python/nvidia_wheels.h"
#include "core/python/torch_targets.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace dieshot::python {
namespace {

const QString torchVersionFile = QStringLiteral("torch/version.py");
const QString tensorFlowBuildFile = QStringLiteral("tensorflow/python/platform/build_info.py");
const QString cuPyWheelFile = QStringLiteral("cupy/.data/_wheel.json");

/// The value that a Python file gives to a name, as in `cuda: Optional[str] = '12.4'`, `('cuda_version', '12.5')` or
/// `"cuda": "12.x"`. A text comes without its quotes, a list with its brackets, and None as an empty text.
std::optional<QString> valueIn(const QString& source, const QString& name)
{
    const QRegularExpression form(QString(R"((?:^%1 *(?::[^=\n]{0,80})?=|['"]%1['"] *[,:]))"
                                          R"( *(?:['"]([\w.+-]{0,80})['"]|(\[[^\]]{0,999}\]|True|False)|None))")
                                      .arg(name),
                                  QRegularExpression::MultilineOption);
    const auto match = form.match(source);
    return match.hasMatch() ? std::optional(match.captured(1) + match.captured(2)) : std::nullopt;
}

QString leadingRelease(const QString& text)
{
    static const QRegularExpression release(R"(^\d{1,2}(\.\d{1,2})?(?![\d_]))");
    return release.match(text).captured();
}

QList<Distribution> distributionsNamed(const Site& site, const QString& pattern)
{
    const QRegularExpression form(QRegularExpression::anchoredPattern(pattern));
    QList<Distribution> found = site.distributions;
    found.removeIf([&](const Distribution& each) { return !each.name.contains(form); });
    return found;
}

Maybe<QStringList> targetsOfTorch(const Site& site, bool isForRocm)
{
    // AMD's own wheels keep each chip's kernels in a package of their own.
    QStringList installed;
    for (const Distribution& each : distributionsNamed(site, R"(amd-torch-device-gfx(9[\da-f]{2}|\d{4}))"))
        installed << each.name.section(u'-', -1);
    if (isForRocm && !installed.isEmpty())
        return installed;
    QFile library(site.path + "/torch/lib/libtorch_python.so");
    if (site.path.isEmpty() || !QFileInfo(library).isFile() || !library.open(QIODevice::ReadOnly))
        return unsupported("The package's libtorch_python.so cannot be read");
    return torchTargetsIn(library, isForRocm);
}

void readTorch(const Site& site, Framework& torch)
{
    // The list of the file's names has the same form as a setting.
    static const QRegularExpression exports(R"(__all__ *= *\[[^\]]*\])");
    const QString source = QString::fromUtf8(site.read(torchVersionFile)).remove(exports);
    const auto text = [&](const QString& name) { return valueIn(source, name).value_or(QString()); };
    if (const QString version = text("__version__"); !version.isEmpty())
        torch.version = version;
    const bool hasIntelsExtension = std::ranges::any_of(distributionsNamed(site, "intel-extension-for-pytorch"),
                                                        [](const auto& each) { return each.version.contains(u"xpu"); });
    if (!text("hip").isEmpty()) {
        torch.builtFor = BuiltFor::Rocm;
        torch.toolkit = leadingRelease(text("rocm").isEmpty() ? text("hip") : text("rocm"));
    } else if (!text("cuda").isEmpty()) {
        torch.builtFor = BuiltFor::Cuda;
        torch.toolkit = leadingRelease(text("cuda"));
    } else if (!text("xpu").isEmpty() || hasIntelsExtension) {
        torch.builtFor = BuiltFor::Xpu;
    }
    torch.completeFromVersion();
    if (!torch.builtFor && valueIn(source, "cuda"))
        torch.builtFor = BuiltFor::Cpu;
    if (torch.builtFor == BuiltFor::Cuda || torch.builtFor == BuiltFor::Rocm)
        torch.targets = targetsOfTorch(site, torch.builtFor == BuiltFor::Rocm);
    for (const Distribution& each : distributionsNamed(site, "torchvision|torchaudio"))
        torch.parts << each.name;
}

/// A GPU is reached through a plugin, or in older releases through a jaxlib that was built for it.
void readJax(const Site& site, Framework& jax)
{
    QStringList plugins;
    for (const Distribution& each : distributionsNamed(site, R"(jax-(cuda|rocm)\d+-(plugin|pjrt))"))
        plugins << each.name.section(u'-', 1, 1);
    plugins.removeDuplicates();
    if (plugins.size() > 1) {
        jax.builtFor = unsupported("JAX has several plugins: " + plugins.join(", "));
        return;
    }
    if (!plugins.isEmpty()) {
        const bool isForCuda = plugins.first().startsWith(u"cuda");
        const QString release = plugins.first().mid(4);
        jax.builtFor = isForCuda ? BuiltFor::Cuda : BuiltFor::Rocm;
        jax.toolkit = release == "60" ? QString("6") : release; // The plugin for ROCm 6 is called rocm60.
        return;
    }
    if (!distributionsNamed(site, "intel-extension-for-openxla|jax-oneapi-.*").isEmpty())
        jax.builtFor = BuiltFor::Xpu;
    jax.completeFromVersion();
    if (jax.builtFor)
        return;
    const auto hasModules = [&](const QString& folder) {
        const bool isOnDisk
            = !site.path.isEmpty() && !platform::namesIn(site.path + u'/' + folder).filter(".so").isEmpty();
        return isOnDisk || std::ranges::any_of(distributionsNamed(site, "jaxlib"), [&](const Distribution& each) {
                   return site.read(each.folder + "/RECORD").contains(QString(folder + "/_solver").toUtf8());
               });
    };
    if (hasModules("jaxlib/cuda"))
        jax.builtFor = BuiltFor::Cuda;
    else
        jax.builtFor = hasModules("jaxlib/rocm") ? BuiltFor::Rocm : BuiltFor::Cpu;
}

Maybe<QStringList> targetsOfTensorFlow(const QString& list)
{
    static const QRegularExpression target(R"(\b(sm|compute)_(\d{2,3}[af]?)\b)");
    QStringList targets;
    for (const auto& match : target.globalMatch(list)) // Its compute_90 stands for both machine code and PTX.
        targets << "sm_" + match.captured(2) << match.captured();
    targets.removeDuplicates();
    if (targets.isEmpty())
        return unsupported("The package's build_info.py names no targets");
    return targets;
}

void readTensorFlow(const Site& site, Framework& tensorFlow)
{
    const QString source = QString::fromUtf8(site.read(tensorFlowBuildFile));
    if (!distributionsNamed(site, "intel-extension-for-tensorflow.*").isEmpty()) {
        tensorFlow.builtFor = BuiltFor::Xpu;
    } else if (valueIn(source, "is_rocm_build") == "True") {
        tensorFlow.builtFor = BuiltFor::Rocm;
        tensorFlow.targets = targetsOfTensorFlow({});
    } else if (valueIn(source, "is_cuda_build") == "True") {
        tensorFlow.builtFor = BuiltFor::Cuda;
        tensorFlow.toolkit = leadingRelease(valueIn(source, "cuda_version").value_or(QString()));
        tensorFlow.targets = targetsOfTensorFlow(valueIn(source, "cuda_compute_capabilities").value_or(QString()));
    } else if (valueIn(source, "is_cuda_build") || tensorFlow.parts == QStringList{"tensorflow-cpu"}) {
        tensorFlow.builtFor = BuiltFor::Cpu;
    }
}

void readCuPy(const Site& site, Framework& cuPy)
{
    // Several of its packages overwrite each other, so the file on disk counts before their names.
    const QString stated
        = leadingRelease(valueIn(QString::fromUtf8(site.read(cuPyWheelFile)), "cuda").value_or(QString()));
    static const QRegularExpression forCuda(R"(^cupy-cuda(\d\d|\d)([\dx])\z)");
    const QString name = cuPy.parts.size() == 1 ? cuPy.parts.first() : QString();
    const auto named = forCuda.match(name);
    if (name.startsWith(u"cupy-rocm") || name == "amd-cupy") {
        cuPy.builtFor = BuiltFor::Rocm;
        cuPy.toolkit = leadingRelease(name.section(u'-', 2).replace(u'-', u'.'));
    } else if (!stated.isEmpty() || named.hasMatch()) {
        cuPy.builtFor = BuiltFor::Cuda;
        cuPy.toolkit = stated.isEmpty() ? leadingRelease(named.captured(1) + u'.' + named.captured(2)) : stated;
    }
}

struct FrameworkReader
{
    QString package;
    /// A pattern for the names of its packages.
    QString parts;
    void (*read)(const Site&, Framework&);
};

const QList<FrameworkReader>& frameworkReaders()
{
    static const QList<FrameworkReader> all{
        {"torch", "torch", readTorch},
        {"jax", R"(jaxlib|jax-(cuda|rocm)\d+-(plugin|pjrt))", readJax},
        {"tensorflow", "(tensorflow|tf-nightly)(-cpu|-gpu|-rocm|-aarch64|-cpu-aws)?", readTensorFlow},
        {"cupy", R"(amd-cupy|cupy(-cuda\d+x?|-rocm[\d-]+)?)", readCuPy}};
    return all;
}

QString installerOf(const Site& site, const Distribution& distribution)
{
    if (isOfNvidiasContainer(distribution.version))
        return "ngc";
    const QString stated = QString::fromUtf8(site.read(distribution.folder + "/INSTALLER")).trimmed();
    return QStringList{"pip", "uv", "conda"}.contains(stated) ? stated : QString();
}

std::optional<Framework> readFramework(const Site& site, const FrameworkReader& reader)
{
    const QList<Distribution> parts = distributionsNamed(site, reader.parts);
    // A distribution's own package of PyTorch may have no .dist-info.
    if (parts.isEmpty() && (reader.package != "torch" || site.read(torchVersionFile).isEmpty()))
        return std::nullopt;
    Framework framework{reader.package};
    QList<Requirement> requirements;
    for (const Distribution& part : parts) {
        framework.version = part.version;
        framework.installer = installerOf(site, part);
        framework.parts << part.name;
        requirements << requirementsIn(site.read(part.folder + "/METADATA"));
    }
    framework.parts.removeDuplicates();
    reader.read(site, framework);
    if (site.path.isEmpty())
        return framework;
    framework.path = site.path + u'/' + reader.package;
    if (framework.builtFor == BuiltFor::Cuda && framework.installer != "conda")
        framework.mismatches = mismatchedWheels(site, requirements);
    return framework;
}

/// JAX finds its plugins in any of the environment's folders.
Site joined(const QList<Site>& sites, const Site& home)
{
    Site all = home;
    for (const Site& other : sites) {
        if (other.path != home.path)
            all.distributions << distributionsNamed(other, R"(jax-(cuda|rocm)\d+-(plugin|pjrt))");
    }
    return all;
}

} // namespace

QList<Framework> frameworksOf(const Site& site)
{
    QList<Framework> frameworks;
    for (const FrameworkReader& reader : frameworkReaders()) {
        if (const auto framework = readFramework(site, reader))
            frameworks << *framework;
    }
    return frameworks;
}

QList<Software> installedFrameworks(const QStringList& packageFolders, bool isRequested)
{
    QList<Site> sites;
    for (const QString& folder : packageFolders)
        sites << Site::onDisk(folder);
    QList<Software> entries;
    for (const FrameworkReader& reader : frameworkReaders()) {
        for (const Site& site : std::as_const(sites)) {
            const bool hasJax = reader.package == "jax" && !distributionsNamed(site, reader.parts).isEmpty();
            if (auto framework = readFramework(hasJax ? joined(sites, site) : site, reader)) {
                framework->isRequested = isRequested;
                entries << asSoftware(*framework, "stack");
                break;
            }
        }
    }
    return entries;
}

bool isPartOf(const Distribution& distribution, const QString& package)
{
    return std::ranges::any_of(frameworkReaders(), [&](const FrameworkReader& reader) {
        return reader.package == package && !distributionsNamed({{}, {distribution}, {}}, reader.parts).isEmpty();
    });
}

const QStringList& buildDescriptions()
{
    static const QStringList all{torchVersionFile, tensorFlowBuildFile, cuPyWheelFile};
    return all;
}

} // namespace dieshot::python
