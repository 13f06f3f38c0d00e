// Combines verdicts, going from the verdicts on single modules to that on a whole build. docs/compat.md gives the
// reasons.
#include "core/compat/fit.h"

#include "core/compat/alternatives.h"
#include "core/model/vendors.h"

namespace dieshot::compat {
namespace {

using Role = Module::Role;

const QString amongData
    = QStringLiteral("; but that code is only embedded as data, and the program may have other ways to use the card");

class IntelJudge final : public Judge
{
public:
    QString target() const override { return "spirv"; }
    QString flag() const override { return {}; }
    Answer judge(const Module& /*module*/) const override
    {
        return {Fit::Jit, "The build's SPIR-V is compiled by the driver when it is first run"};
    }
};

/// The verdicts on a file's modules of one role.
struct Tally
{
    std::map<Fit, qint64> counts;
    std::map<Fit, Answer> examples;
    /// The number of modules that the card cannot run, and that are for just one of the several chips of a module that
    /// it can.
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
    constexpr qsizetype mostNamed = 10;
    return names.mid(0, mostNamed).join(", ")
        + (names.size() > mostNamed ? QString(" and %1 more (`compat --json` lists all)").arg(names.size() - mostNamed)
                                    : QString());
}

struct FileAnswer
{
    QString name;
    Answer answer;
    QString purpose = {};
    /// The file's code lies among its data, so what it does on another card is not known.
    bool hasOnlyData = false;
    /// A program may pass it over.
    bool mayBeOptional = false;
};

FileAnswer answerForFile(const Binary& binary, const Judge& judge)
{
    const auto running
        = std::ranges::find_if(binary.modules, [&](const Module& each) { return judge.judge(each).runs(); });
    std::map<Role, Tally> tallies;
    for (const Module& module : binary.modules) {
        const Answer own = judge.judge(module);
        Tally& tally = tallies[module.role];
        tally.add(own, module.count);
        if (!own.runs() && running != binary.modules.end() && module.targets.size() == 1 && running->targets.size() > 2
            && running->targets.contains(module.targets.first()))
            tally.specialised += module.count;
    }
    const bool hasOnlyData = !tallies.contains(Role::Registered) && !tallies.contains(Role::Relocatable);

    // Code that is embedded as data may serve any purpose, so it decides only if the file has no other GPU code.
    Answer answer = hasOnlyData ? tallies[Role::Data].best() : verdictOn(tallies[Role::Registered]);
    if (const Answer relinked = verdictOn(tallies[Role::Relocatable]); relinked.fit < answer.fit)
        answer = relinked;
    if (answer.reason.isEmpty()) {
        Binary loaded = binary;
        loaded.modules.removeIf([&](const Module& module) { return !hasOnlyData && module.role == Role::Data; });
        answer.reason = QString("The build has no code for %1, only for %2")
                            .arg(judge.target(), namesOf(loaded.targets()).join(", "));
    }
    if (answer.fit == Fit::No && hasOnlyData) {
        answer.fit = Fit::Unknown;
        answer.reason += amongData;
    }
    if (const auto obstacle = judge.obstacle(binary); obstacle && (answer.fit != Fit::No || obstacle->fit == Fit::No))
        answer = answer.fit == Fit::No ? Answer{Fit::No, answer.reason + ". " + obstacle->reason, obstacle->advice}
                                       : *obstacle;
    if (answer.fit != Fit::Native && answer.advice.isEmpty() && !judge.flag().isEmpty())
        answer.advice = judge.rebuildAdvice(binary);
    judge.complete(binary, answer);
    return {binary.shownName(), answer, purposeOf(binary), hasOnlyData, isForParticularChips(binary)};
}

/// Returns the file with only the kernels of that vendor.
Binary narrowed(Binary binary, const QString& maker)
{
    for (Module& module : binary.modules)
        module.targets.removeIf([&](const Target& target) { return target.vendor() != maker; });
    // nvcc adds an empty module when it links. It is listed among the targets, but must not decide a verdict.
    binary.modules.removeIf([](const Module& module) { return !module.hasKernels || module.targets.isEmpty(); });
    return binary;
}

/// The worst file decides, among those that no other replaces.
Answer together(const QList<FileAnswer>& files)
{
    QMap<QString, FileAnswer> byPurpose;
    for (const FileAnswer& file : files) {
        if (!byPurpose.contains(file.purpose) || file.answer.fit < byPurpose[file.purpose].answer.fit)
            byPurpose[file.purpose] = file;
    }
    const bool anyRuns = std::ranges::any_of(files, [](const FileAnswer& file) { return file.answer.runs(); });
    const auto weightOf = [&](const FileAnswer& file) {
        if (file.hasOnlyData && file.answer.fit == Fit::Unknown)
            return std::pair(false, Fit::Unknown);
        return std::pair(true,
                         file.answer.fit == Fit::No && file.mayBeOptional && anyRuns ? Fit::Unknown : file.answer.fit);
    };
    const QList<FileAnswer> best = byPurpose.values();
    const FileAnswer& decisive = *std::ranges::max_element(best, {}, weightOf);

    Answer answer = decisive.answer;
    answer.fit = weightOf(decisive).second;
    answer.reason.prepend(decisive.name + ": ");
    if (answer.fit != decisive.answer.fit)
        answer.reason
            += "; it is made for particular chips, so it may be optional, but no other file clearly replaces it";
    QStringList alike;
    QStringList unfit;
    QStringList doubtful;
    QStringList replaced;
    for (const FileAnswer& file : files) {
        const FileAnswer& own = byPurpose[file.purpose];
        const bool isReplaced = !file.answer.runs() && own.answer.runs();
        if (file.answer.fit == Fit::No)
            answer.unfitFiles.emplace_back(file.name, isReplaced ? own.name : QString());
        if (isReplaced)
            replaced << QString("%1 (by %2)").arg(file.name, own.name);
        else if (file.name != decisive.name && !file.answer.runs())
            (file.answer.fit == Fit::No ? unfit : doubtful) << file.name;
        else if (file.name != decisive.name && file.answer.fit == answer.fit)
            alike << file.name;
    }
    for (const auto& [words, names] : {std::pair<QString, QStringList>{"The same verdict holds for ", alike},
                                       {"The card cannot run ", unfit},
                                       {"It is not known whether the card runs ", doubtful},
                                       {"Not for this card, but replaced: ", replaced}}) {
        if (!names.isEmpty())
            answer.reason += ". " + words + listed(names);
    }
    return answer;
}

Answer answerForFiles(const Build& build, const QString& maker, const Judge& judge)
{
    QList<FileAnswer> files;
    QStringList ofOtherVendors;
    for (const Binary& whole : build.binaries) {
        if (const Binary binary = narrowed(whole, maker); !binary.modules.isEmpty())
            files << answerForFile(binary, judge);
        else if (!whole.targets().isEmpty())
            ofOtherVendors << whole.shownName();
    }
    Answer answer = files.size() == 1 ? files.first().answer : together(files);
    if (!ofOtherVendors.isEmpty())
        answer.reason += ". Other vendors' code is in " + listed(ofOtherVendors);
    return answer;
}

Answer answerFromWhatWasRead(const Build& build, const Device& card)
{
    QList<Target> all;
    for (const Binary& binary : build.binaries)
        all << binary.targets();
    if (all.isEmpty())
        return {Fit::Unknown,
                "The build holds no GPU kernels; it may use those of other libraries, or compile its own when it runs"};

    const QString maker = card.vendor();
    if (!vendor::all().contains(maker))
        return {Fit::Unknown, "dieshot has no rules for this vendor's cards"};
    const std::unique_ptr<Judge> judge = maker == vendor::intel ? std::make_unique<IntelJudge>()
                                                                : (maker == vendor::amd ? amdJudge : nvidiaJudge)(card);
    if (std::ranges::count(all, maker, &Target::vendor) == 0) {
        if (maker == vendor::amd && std::ranges::count(all, Target::Kind::SpirV, &Target::kind) > 0)
            return {Fit::Unknown, "The build has SPIR-V, which Mesa's OpenCL compiles and ROCm's does not"};
        const QString reason
            = QString("The build has no code for %1's cards, only for %2").arg(maker, namesOf(all).join(", "));
        if (isAllAmongData(build))
            return {Fit::Unknown, reason + amongData};
        return {Fit::No, reason, "Get a build for " + maker};
    }
    if (judge->target().isEmpty())
        return {Fit::Unknown, "The card's compiler target is not known",
                "Run the check on the card's machine, or on a snapshot that dieshot took there"};

    return answerForFiles(build, maker, *judge);
}

} // namespace

bool isAllAmongData(const Build& build)
{
    return std::ranges::all_of(build.binaries, [](const Binary& binary) {
        return !binary.isBare && std::ranges::count(binary.modules, Role::Data, &Module::role) == binary.modules.size();
    });
}

Answer withRemarks(const Build& build, Answer answer)
{
    if (!build.remarks.isEmpty()) {
        answer.reason = QString("Some files could not be read. For the rest the verdict is %1: %2")
                            .arg(nameOf(answer.fit), answer.reason);
        answer.fit = Fit::Unknown;
    }
    return answer;
}

Answer answerFor(const Build& build, const Device& card)
{
    return withRemarks(build, answerFromWhatWasRead(build, card));
}

} // namespace dieshot::compat
