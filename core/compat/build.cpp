#include "core/compat/build.h"

#include <QRegularExpression>

namespace dieshot::compat {
namespace {

/// Returns an empty list for a word that names no target.
QList<Target> targetsNamed(const QString& word)
{
    static const QRegularExpression asInPyTorch(R"(^(\d\d?)\.?(\d[af]?)(\+ptx)?$)");
    const auto parts = asInPyTorch.match(word);
    const QString number = parts.captured(1) + parts.captured(2);
    QList<Target> targets;
    for (const QString& name :
         {parts.hasMatch() ? "sm_" + number : word, parts.captured(3).isEmpty() ? QString() : "compute_" + number}) {
        if (const auto target = Target::parse(name))
            targets << *target;
    }
    return targets;
}

/// The `a` targets began with Hopper and CUDA 12.0, and the `f` targets with Blackwell and CUDA 12.9.
std::optional<QString> flawOfSuffix(const Target& target, const Version& toolkit)
{
    if (target.capability.isNull() || target.reach == Target::Reach::Later)
        return std::nullopt;
    const auto [firstChip, firstCuda] = target.reach == Target::Reach::ThisChip
        ? std::pair(Version(9, 0), Version(12, 0))
        : std::pair(Version(10, 0), Version(12, 9));
    if (target.capability < firstChip)
        return QString("is not a valid target: that suffix needs compute capability %1 or later")
            .arg(firstChip.toString());
    if (!toolkit.isNull() && toolkit < firstCuda)
        return QString("needs CUDA %1 or later").arg(firstCuda.toString());
    return std::nullopt;
}

/// Takes `['sm_80', 'sm_90']`, `sm_80 sm_90`, `8.0;9.0` and `-gencode arch=compute_80,code=sm_80`. In the last, `arch`
/// names only what the code is made from, and PyTorch prints `compute` for it.
QStringList wordsOfTargets(const QStringList& architectures)
{
    static const QRegularExpression flags(R"(--?gencode=?|\b(arch|compute)=\w+|\bcode=)");
    static const QRegularExpression punctuation(R"([,;\s\[\]()'"])");
    return architectures.join(u',').remove(flags).split(punctuation, Qt::SkipEmptyParts);
}

QList<Target> allBuiltBy(const Version& cuda)
{
    QList<Target> targets;
    for (const NvidiaChip& chip : supportTables().nvidiaChips) {
        if (chip.isBuiltBy(cuda))
            targets << Target{Target::Kind::Cubin, chip.capability};
    }
    if (!targets.isEmpty())
        targets << Target{Target::Kind::Ptx, targets.last().capability};
    return targets;
}

} // namespace

QList<Target> Binary::targets() const
{
    QList<Target> all;
    for (const Module& module : modules) {
        if (module.hasKernels)
            all << module.targets;
    }
    return all;
}

QStringList Build::targetNames(Module::Role role) const
{
    QList<Target> registered;
    QList<Target> data;
    for (const Binary& binary : binaries) {
        for (const Module& module : binary.modules)
            (module.role == Module::Role::Data ? data : registered) << module.targets;
    }
    const QStringList known = namesOf(registered);
    QStringList others = namesOf(data);
    others.removeIf([&](const QString& each) { return known.contains(each); });
    return role == Module::Role::Data ? others : known;
}

Version Build::toolkit() const
{
    Version newest;
    for (const Binary& binary : binaries)
        newest = std::max(newest, binary.toolkit);
    return newest;
}

std::expected<Build, QString> describedBuild(const QString& cuda, const QStringList& architectures)
{
    const SupportTables& tables = supportTables();
    if (!cuda.isEmpty() && !cuda.contains(QRegularExpression(R"(^[1-9]\d?(\.\d{1,3}){0,2}$)")))
        return std::unexpected(QString("--cuda: \"%1\" is not a release such as 12.8").arg(cuda));
    const Version toolkit = majorAndMinor(cuda);

    Module module{.lacksToolkit = toolkit.isNull()};
    const QStringList words = wordsOfTargets(architectures);
    for (const QString& word : words) {
        const QList<Target> named = targetsNamed(word.toLower());
        if (named.isEmpty())
            return std::unexpected(
                QString("--arch: \"%1\" is not a target such as sm_80, compute_80, 8.6+PTX or gfx942").arg(word));
        const NvidiaChip* chip = tables.chip(named.first().capability);
        if (chip && !toolkit.isNull() && !chip->isBuiltBy(toolkit))
            return std::unexpected(
                QString("CUDA %1 cannot build for %2, which needs %3").arg(cuda, word, chip->toolkitsText()));
        if (const auto flaw = flawOfSuffix(named.first(), toolkit))
            return std::unexpected(QString("--arch: \"%1\" %2").arg(word, *flaw));
        module.targets << named;
    }
    if (architectures.isEmpty())
        module.targets = allBuiltBy(toolkit);
    if (module.targets.isEmpty())
        return std::unexpected(QString("--arch names no target"));

    const CudaRelease* release = tables.releaseUpTo(toolkit);
    for (Target& target : module.targets)
        target.isa = release && target.kind == Target::Kind::Ptx ? release->ptx : Version();
    const QString name = cuda.isEmpty() ? QString("A build") : "A build with CUDA " + cuda;
    return Build{name, {{name, {module}, toolkit}}};
}

} // namespace dieshot::compat
