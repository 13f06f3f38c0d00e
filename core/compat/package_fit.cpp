#include "core/compat/package_fit.h"

#include "core/cards/framework_builds.h"
#include "core/compat/framework_fit.h"

namespace dieshot::compat {
namespace {

bool hasCodeFor(const Build& build, const Device& card)
{
    const QString maker = card.vendor();
    return std::ranges::any_of(build.binaries, [&](const Binary& binary) {
        const QList<Target> targets = binary.targets();
        return std::ranges::count(targets, maker, &Target::vendor) > 0;
    });
}

Answer answerForFramework(const Framework& framework, const Build& files, const Device& card, const Snapshot& machine)
{
    if (Answer built = fitOfBuild(framework, card, machine); built.fit == Fit::No)
        return built;
    if (framework.builtFor == BuiltFor::Cuda) {
        if (Answer driver = fitOfDriver(framework, card, machine); driver.fit == Fit::No)
            return driver;
    }
    const bool isDescribed = framework.builtFor == BuiltFor::Cuda || framework.builtFor == BuiltFor::Rocm;
    if (isDescribed && !hasCodeFor(files, card))
        return fitOfKernels(framework, card, machine);
    Answer answer = answerFor(files, card);
    if (!answer.advice.isEmpty())
        answer.advice = installAdvice(framework, card, machine);
    return answer;
}

struct WeighedAnswer
{
    PackageAnswer shown;
    Answer answer;
    /// False for a package that the others may well do without.
    bool decides;
};

QList<WeighedAnswer> answersOfPackages(const Build& build, const Device& card, const Snapshot& machine)
{
    QMap<qsizetype, Build> filesByPackage;
    for (const Binary& binary : build.binaries) {
        if (!binary.targets().isEmpty())
            filesByPackage[binary.package].binaries << binary;
    }
    bool hasFramework = false;
    for (qsizetype index = 0; index < build.packages.size(); ++index) {
        if (build.packages[index].framework) {
            hasFramework = true;
            filesByPackage[index].name = build.packages[index].name;
        }
    }

    QList<WeighedAnswer> answers;
    for (const auto& [index, files] : filesByPackage.asKeyValueRange()) {
        const Package package = build.packages.value(index, {"other files", {}});
        const Answer answer
            = package.framework ? answerForFramework(*package.framework, files, card, machine) : answerFor(files, card);
        // A framework loads NVIDIA's libraries as it needs them, and uses some only on the newest cards.
        const bool isSupport = hasFramework && std::ranges::all_of(files.binaries, isNvidiasLibrary);
        const bool tellsNothing = answer.fit == Fit::Unknown && isAllAmongData(files);
        answers << WeighedAnswer{{package.name, package.version, answer.fit, answer.reason, answer.advice},
                                 answer,
                                 package.framework || (hasCodeFor(files, card) && !isSupport && !tellsNothing)};
    }
    return answers;
}

} // namespace

Answer answerByPackage(const Build& build, const Device& card, const Snapshot& machine)
{
    QList<WeighedAnswer> answers
        = build.packages.isEmpty() ? QList<WeighedAnswer>() : answersOfPackages(build, card, machine);
    if (answers.isEmpty())
        return answerFor(build, card);
    if (answers.size() == 1)
        return withRemarks(build, answers.first().answer);

    std::ranges::stable_sort(answers, std::greater(),
                             [](const WeighedAnswer& each) { return std::pair(each.decides, each.answer.fit); });
    const PackageAnswer& decisive = answers.first().shown;
    Answer whole{decisive.fit, decisive.title() + ": " + decisive.reason, decisive.advice};
    QStringList unfit;
    for (const WeighedAnswer& each : std::as_const(answers)) {
        whole.packages << each.shown;
        whole.unfitFiles << each.answer.unfitFiles;
        if (each.answer.fit == Fit::No && &each.shown != &decisive)
            unfit << each.shown.title();
    }
    if (!unfit.isEmpty())
        whole.reason += ". The card cannot run " + unfit.join(", ");
    return withRemarks(build, whole);
}

} // namespace dieshot::compat
