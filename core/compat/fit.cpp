// From the verdicts on single modules to that on a whole build. docs/compat.md gives the reasons.
#include "core/compat/fit.h"

#include "core/model/vendors.h"

#include <QRegularExpression>

namespace dieshot::compat {
namespace {

using Role = Module::Role;

const QString amongData = QStringLiteral("; but that lies among its data, and it may have other ways");

class IntelJudge final : public Judge
{
public:
    QString target() const override { return "spirv"; }
    QString flag() const override { return {}; }
    Answer judge(const Module& /*module*/) const override
    {
        return {Fit::Jit, "Its SPIR-V is compiled by the driver when it is first run"};
    }
};

/// The verdicts on a file's modules of one role.
struct Tally
{
    std::map<Fit, qint64> counts;
    std::map<Fit, Answer> examples;
    /// Those that the card cannot run, and that are for just one of the several chips of a module that it can.
    qint64 specialised = 0;

    void add(const Answer& answer, qint64 count)
    {
        counts[answer.fit] += count;
        if (examples[answer.fit].reason.isEmpty())
            examples[answer.fit] = answer;
    }

    qint64 of(Fit fit) const { return counts.contains(fit) ? counts.at(fit) : 0; }
    qint64 total() const { return of(Fit::Native) + of(Fit::Jit) + of(Fit::Unknown) + of(Fit::No); }
    Answer best() const { return examples.empty() ? Answer{Fit::No} : examples.begin()->second; }
};

Answer verdictOn(const Tally& modules)
{
    const qint64 native = modules.of(Fit::Native);
    const qint64 jit = modules.of(Fit::Jit);
    if (native + jit == 0)
        return modules.best();
    Answer answer = modules.examples.at(native >= jit ? Fit::Native : Fit::Jit);
    if (native >= jit && jit > 0)
        answer.reason += QString("; %1 of its %2 modules are compiled when first run").arg(jit).arg(modules.total());
    const qint64 lacking = modules.total() - native - jit;
    if (lacking == 0)
        return answer;

    // A large library has modules for single chips, and picks among them. In a small program each is likely needed.
    constexpr qint64 fewestOfALibrary = 20;
    const QString share = QString("%1 of its %2 modules").arg(lacking).arg(modules.total());
    constexpr qint64 mostForEachThatRuns = 50;
    const bool isLibrary
        = modules.total() >= fewestOfALibrary && modules.total() <= (native + jit) * mostForEachThatRuns;
    if ((isLibrary && (native >= jit || jit > lacking)) || modules.specialised == lacking)
        return {answer.fit, answer.reason + "; " + share + " are for other chips"};
    return {Fit::Unknown,
            answer.reason + ", but the card cannot run " + share + ", whose kernels fail if they are called"};
}

QString listed(const QStringList& names)
{
    constexpr qsizetype mostNamed = 3;
    return names.mid(0, mostNamed).join(", ")
        + (names.size() > mostNamed ? QString(" and %1 more").arg(names.size() - mostNamed) : QString());
}

struct FileAnswer
{
    QString name;
    Answer answer;
    /// Whether the build as a whole fails with it.
    bool isNeeded = true;
};

FileAnswer answerForFile(const Binary& binary, const Judge& judge, bool isPool)
{
    const auto running
        = std::ranges::find_if(binary.modules, [&](const Module& each) { return judge.judge(each).runs(); });
    std::map<Role, Tally> tallies;
    for (const Module& module : binary.modules) {
        const Answer own = judge.judge(module);
        Tally& tally = tallies[isPool ? Role::Data : module.role];
        tally.add(own, module.count);
        if (!own.runs() && running != binary.modules.end() && module.targets.size() == 1 && running->targets.size() > 2
            && running->targets.contains(module.targets.first()))
            tally.specialised += module.count;
    }
    const bool hasOnlyData = !tallies.contains(Role::Registered) && !tallies.contains(Role::Relocatable);

    // Data may be meant for anything, so it speaks only where the runtime is given no code.
    Answer answer = hasOnlyData ? tallies[Role::Data].best() : verdictOn(tallies[Role::Registered]);
    if (const Answer relinked = verdictOn(tallies[Role::Relocatable]); relinked.fit < answer.fit)
        answer = relinked;
    const QList<Target> targets = binary.targets();
    if (answer.reason.isEmpty()) {
        Binary loaded = binary;
        loaded.modules.removeIf([&](const Module& module) { return !hasOnlyData && module.role == Role::Data; });
        answer.reason
            = QString("It has no code for %1, only for %2").arg(judge.target(), namesOf(loaded.targets()).join(", "));
    }
    if (answer.fit == Fit::No && hasOnlyData && !isPool) {
        answer.fit = Fit::Unknown;
        answer.reason += amongData;
    }
    if (const auto obstacle = judge.obstacle(binary); obstacle && (answer.fit != Fit::No || obstacle->fit == Fit::No))
        answer = answer.fit == Fit::No ? Answer{Fit::No, answer.reason + ". " + obstacle->reason, obstacle->advice}
                                       : *obstacle;
    if (answer.fit != Fit::Native && answer.advice.isEmpty() && !judge.flag().isEmpty())
        answer.advice = "Rebuild with " + judge.flag();
    judge.complete(binary, answer);

    const bool isForSingleChips
        = std::ranges::none_of(targets, [](const Target& each) { return each.reach == Target::Reach::Later; });
    return {binary.name, answer, !isPool && !hasOnlyData && !isForSingleChips};
}

/// With only the kernels of that vendor.
Binary narrowed(Binary binary, const QString& maker)
{
    for (Module& module : binary.modules)
        module.targets.removeIf([&](const Target& target) { return target.vendor() != maker; });
    binary.modules.removeIf([](const Module& module) { return !module.hasKernels || module.targets.isEmpty(); });
    return binary;
}

/// Files whose names differ only in digits, such as one for each CUDA release, stand in for each other. So do all the
/// files of bare code.
QList<FileAnswer> answersForFiles(const Build& build, const QString& maker, const Judge& judge)
{
    static const QRegularExpression digits(R"(\d+)");
    QMap<QString, FileAnswer> byPattern;
    Binary pool{"its files of GPU code"};
    for (const Binary& whole : build.binaries) {
        const Binary binary = narrowed(whole, maker);
        if (binary.isBare && build.binaries.size() > 1) {
            pool.modules << binary.modules;
            pool.toolkit = std::max(pool.toolkit, binary.modules.isEmpty() ? Version() : binary.toolkit);
        } else if (!binary.modules.isEmpty()) {
            const FileAnswer own = answerForFile(binary, judge, false);
            const QString pattern = QString(binary.name).replace(digits, "0");
            if (!byPattern.contains(pattern) || own.answer.fit < byPattern[pattern].answer.fit)
                byPattern[pattern] = own;
        }
    }
    return byPattern.values()
        + (pool.modules.isEmpty() ? QList<FileAnswer>() : QList{answerForFile(pool, judge, true)});
}

Answer together(QList<FileAnswer> files)
{
    // The worst of those that are needed decides, or else the best of the others.
    std::ranges::stable_sort(files, {}, [](const FileAnswer& file) {
        return std::pair(!file.isNeeded, std::to_underlying(file.answer.fit) * (file.isNeeded ? -1 : 1));
    });
    const FileAnswer& decisive = files.first();
    QStringList alike;
    QStringList idle;
    for (const FileAnswer& file : files.mid(1)) {
        if (file.answer.fit == decisive.answer.fit)
            alike << file.name;
        else if (!file.isNeeded && !file.answer.runs())
            idle << file.name;
    }
    Answer answer = decisive.answer;
    answer.reason.prepend(decisive.name + ": ");
    if (!alike.isEmpty())
        answer.reason += ". The same verdict holds for " + listed(alike);
    if (!idle.isEmpty())
        answer.reason += ". Of what may be optional, the card has no code in " + listed(idle);
    return answer;
}

bool isAllAmongData(const Build& build)
{
    return std::ranges::all_of(build.binaries, [](const Binary& binary) {
        return !binary.isBare && std::ranges::count(binary.modules, Role::Data, &Module::role) == binary.modules.size();
    });
}

Answer answerFromWhatWasRead(const Build& build, const Device& card)
{
    QList<Target> all;
    for (const Binary& binary : build.binaries)
        all << binary.targets();
    if (all.isEmpty())
        return {Fit::Unknown, "It holds no GPU kernels; it may use other libraries', or compile its own when it runs"};

    const QString maker = card.properties.text("vendor"_key).value_or(QString());
    if (maker != vendor::nvidia && maker != vendor::amd && maker != vendor::intel)
        return {Fit::Unknown, "dieshot has no rules for this vendor's cards"};
    const std::unique_ptr<Judge> judge = maker == vendor::intel ? std::make_unique<IntelJudge>()
                                                                : (maker == vendor::amd ? amdJudge : nvidiaJudge)(card);
    if (std::ranges::count(all, maker, &Target::vendor) == 0) {
        if (maker == vendor::amd && std::ranges::count(all, Target::Kind::SpirV, &Target::kind) > 0)
            return {Fit::Unknown, "It has SPIR-V, which Mesa's OpenCL compiles and ROCm's does not"};
        const QString reason
            = QString("It has no code for %1's cards, only for %2").arg(maker, namesOf(all).join(", "));
        if (isAllAmongData(build))
            return {Fit::Unknown, reason + amongData};
        return {Fit::No, reason, "Get a build for " + maker};
    }
    if (judge->target().isEmpty())
        return {Fit::Unknown, "The card's own target is not known",
                "Ask on its machine, or from a snapshot that dieshot took there"};

    const QList<FileAnswer> files = answersForFiles(build, maker, *judge);
    return files.size() == 1 ? files.first().answer : together(files);
}

} // namespace

Answer answerFor(const Build& build, const Device& card)
{
    Answer answer = answerFromWhatWasRead(build, card);
    if (build.remarks.isEmpty())
        return answer;
    // A file that could not be read may be the one that fails, or the one that is for this card.
    return {Fit::Unknown,
            QString("Some files could not be read. For the rest the verdict is %1: %2")
                .arg(nameOf(answer.fit), answer.reason),
            answer.advice};
}

} // namespace dieshot::compat
