#include "core/compat/framework_fit.h"

#include "core/cards/framework_builds.h"
#include "core/model/vendors.h"

namespace dieshot::compat {
namespace {

/// Such as "PyTorch 2.5.1 is built for CUDA 12.4".
QString whatItIsBuiltFor(const Framework& framework)
{
    const QStringList names{"the CPU", "CUDA", "ROCm", "Intel's XPU"};
    const QString platform = names.at(std::to_underlying(*framework.builtFor)) + u' ' + framework.toolkit;
    return framework.title() + " is built for " + platform.trimmed();
}

/// A wheel brings its own HIP, so the variable holds for it even where the machine has no HIP to ask.
Device asRocmSeesIt(Device card, const Snapshot& machine)
{
    const Version as = Version::fromString(machine.environment.value("HSA_OVERRIDE_GFX_VERSION"));
    if (as.segmentCount() == 3 && !card.properties.text("hip.target"_key))
        Recorder(card.properties, derivedSource)
            .value("hip.target"_key,
                   QString("gfx%1%2%3")
                       .arg(as.majorVersion())
                       .arg(as.minorVersion(), 0, 16)
                       .arg(as.microVersion(), 0, 16));
    return card;
}

/// The verdict on the targets. It is unset if one of them is in a form that is not known here.
std::optional<Answer> fitOfTargets(const Framework& framework, const QStringList& names, const Judge& judge)
{
    const Version cuda = majorAndMinor(framework.toolkit);
    const CudaRelease* release = supportTables().releaseUpTo(cuda);
    Module module;
    for (const QString& name : names) {
        auto target = Target::parse(name);
        if (!target)
            return std::nullopt;
        if (release && target->kind == Target::Kind::Ptx)
            target->isa = release->ptx;
        module.targets << *target;
    }
    const Answer answer = judge.judge(module);
    const QString title = framework.title();
    if (answer.fit == Fit::Native)
        return Answer{Fit::Native, QString("%1 has kernels that run on %2").arg(title, judge.target())};
    if (answer.fit == Fit::Jit)
        return Answer{Fit::Jit,
                      QString("%1 has no machine code for %2, so the driver compiles its kernels, which can take many "
                              "minutes and may fail")
                          .arg(title, judge.target())};
    if (answer.reason.isEmpty())
        return Answer{Fit::No,
                      QString("%1 has no kernels for %2, only for %3").arg(title, judge.target(), names.join(", "))};
    return Answer{answer.fit, title + ": " + answer.reason};
}

QStringList knownTargetsOf(const Framework& framework, const NvidiaChip* chip, const Snapshot& machine)
{
    if (framework.targets)
        return *framework.targets;
    const FrameworkBuild* published = publishedBuildOf(framework, machine);
    if (!published || !chip)
        return {};
    const auto first = Target::parse(published->targets.first());
    return published->someHaveOlder && chip->capability < first->capability ? QStringList() : published->targets;
}

/// What the CUDA release alone tells.
Answer fitOfToolkit(const Framework& framework, const NvidiaChip* chip, const QString& target)
{
    const Version cuda = majorAndMinor(framework.toolkit);
    if (chip && !cuda.isNull()) {
        const QString built = whatItIsBuiltFor(framework);
        if (chip->isDroppedBy(cuda))
            return {Fit::No, QString("%1, which no longer supports %2").arg(built, target)};
        if (framework.compilesAtRunTime() && cuda >= chip->firstCuda)
            return {Fit::Native, QString("%1, with which it compiles its kernels for %2").arg(built, target)};
    }
    return {Fit::Unknown,
            framework.compilesAtRunTime()
                ? framework.title() + " compiles its kernels when it runs, with whichever compiler is installed"
                : QString("The targets of %1 are not known. %2")
                      .arg(framework.title(),
                           framework.targets ? QString("This release of dieshot does not know their names")
                                             : framework.targets.error().detail)};
}

} // namespace

QString vendorOf(const Framework& framework)
{
    const QStringList makers{QString(), vendor::nvidia, vendor::amd, vendor::intel};
    return makers.at(std::to_underlying(framework.builtFor.value_or(BuiltFor::Cpu)));
}

Answer fitOfBuild(const Framework& framework, const Device& card, const Snapshot& machine)
{
    if (!framework.builtFor)
        return {Fit::Unknown, framework.title() + ": " + framework.builtFor.error().detail};
    const QString built = whatItIsBuiltFor(framework);
    const QString maker = card.vendor();
    if (framework.builtFor == BuiltFor::Cpu)
        return {Fit::No, built + " only, so it sees no GPU", installAdvice(framework, card, machine)};
    if (maker == vendorOf(framework))
        return {Fit::Native, built};
    return {Fit::No, QString("%1, so it does not see %2's cards").arg(built, maker),
            installAdvice(framework, card, machine)};
}

Answer fitOfDriver(const Framework& framework, const Device& card, const Snapshot& machine)
{
    const SupportTables& tables = supportTables();
    const Version cuda = majorAndMinor(framework.toolkit);
    const Version level = tables.cudaLevelOf(card);
    if (cuda.isNull())
        return {Fit::Unknown, QString("The CUDA release of %1 is not known").arg(framework.title())};
    if (level.isNull())
        return {Fit::Unknown, "The driver's version is not known"};
    const QString evidence = whatItIsBuiltFor(framework) + ", and the driver supports CUDA " + level.toString();
    if (tables.driverRuns(card, cuda))
        return {Fit::Native,
                evidence + (cuda > level ? QString(", which is enough within a major release") : QString())};

    QString advice = installAdvice(framework, card, machine);
    // A new driver is of no use to a build that has no kernels for the card.
    const QString driver = driverForCuda(card, cuda);
    if (!driver.isEmpty() && fitOfKernels(framework, card, machine).fit != Fit::No) {
        const auto last = card.properties.text("driver.last_branch"_key);
        const QString update = last ? QString("the driver to branch %1, the last for this card").arg(*last)
                                    : QString("the driver to %1 or later").arg(driver);
        advice = hasBuildForDriver(framework, card, machine) ? advice + ". Or update " + update : "Update " + update;
    }
    return {Fit::No, evidence + ", which is too old for it", advice};
}

Answer fitOfKernels(const Framework& framework, const Device& card, const Snapshot& machine)
{
    const bool isForCuda = framework.builtFor == BuiltFor::Cuda;
    const std::unique_ptr<Judge> judge = isForCuda ? nvidiaJudge(card) : amdJudge(asRocmSeesIt(card, machine));
    if (judge->target().isEmpty())
        return {Fit::Unknown, "The card's compiler target is not known"};
    const NvidiaChip* chip = isForCuda ? supportTables().chipOf(card) : nullptr;

    const QStringList targets = knownTargetsOf(framework, chip, machine);
    const auto byTargets = targets.isEmpty() ? std::nullopt : fitOfTargets(framework, targets, *judge);
    Answer answer = byTargets ? *byTargets : fitOfToolkit(framework, chip, judge->target());
    // With only a major release given, the newest compiler of that release may be installed.
    const Version cuda = majorAndMinor(framework.toolkit + ".99");
    const bool predatesTheCard = !byTargets && chip && !cuda.isNull() && cuda < chip->firstCuda
        && supportTables().chip(Version(chip->capability.majorVersion(), 0)) == chip;
    if (predatesTheCard)
        answer.reason = whatItIsBuiltFor(framework) + ", which is older than this card, so it can run only as PTX";
    if (answer.fit == Fit::No || answer.fit == Fit::Jit || predatesTheCard)
        answer.advice = installAdvice(framework, card, machine);
    return answer;
}

} // namespace dieshot::compat
