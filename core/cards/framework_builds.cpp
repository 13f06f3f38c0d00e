// This file reads the `builds` of resources/data/frameworks.json, and advises the first that suits the card, its driver
// and, if possible, the machine's other cards. A newer driver is advised only where it would help, and never past the
// card's last branch. A row has these members:
// - `package` is the framework, `cuda` is its CUDA release if it is for NVIDIA, and `host` is the host's processor if
//   it is for only one.
// - `targets` or `oldest` gives the chips that it serves. With `some_have_older`, the row does not judge a card below
//   its first target.
// - `index`, `pip` or `conda` says how to install it, and `needs` says what must be installed beside it. A row without
//   them only describes an older wheel.
// - `source` has keys of the file's `sources`.
#include "core/cards/framework_builds.h"

#include "core/cards/built_in_file.h"
#include "core/cards/card_knowledge.h"
#include "core/model/json.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

struct FrameworkTables
{
    QString asOf;
    /// Each package's builds, the one to advise first.
    QList<FrameworkBuild> builds;
};

FrameworkBuild readFrameworkBuild(const JsonNode& row)
{
    return {.package = row["package"].text(),
            .cuda = majorAndMinor(row["cuda"].textOrEmpty()),
            .host = row["host"].textOrEmpty(),
            .targets = row["targets"].texts(),
            .someHaveOlder = row["some_have_older"].flagOrFalse(),
            .oldest = majorAndMinor(row["oldest"].textOrEmpty()),
            .index = row["index"].textOrEmpty(),
            .pip = row["pip"].textOrEmpty(),
            .conda = row["conda"].textOrEmpty(),
            .needs = row["needs"].textOrEmpty()};
}

const FrameworkTables& frameworkTables()
{
    static const FrameworkTables tables = [] {
        const JsonNode root = builtInJson(":/data/frameworks.json");
        return FrameworkTables{root["as_of"].text(), readList(root["builds"], readFrameworkBuild)};
    }();
    return tables;
}

/// A pasted output seldom names the host's processor. NVIDIA's integrated GPUs come only with Arm's.
bool suitsHost(const FrameworkBuild& build, const Snapshot& machine)
{
    const bool hasArmGpu = std::ranges::any_of(
        machine.devices, [](const Device& card) { return card.vendor() == vendor::nvidia && card.isIntegrated(); });
    const QString host
        = machine.host.text("host.architecture"_key).value_or(hasArmGpu ? QString("arm64") : QString("x86_64"));
    return build.host.isEmpty() || build.host == host;
}

bool servesChip(const FrameworkBuild& build, const NvidiaChip& chip)
{
    if (build.cuda.isNull() || !chip.isBuiltBy(build.cuda))
        return false;
    if (build.targets.isEmpty())
        return !chip.isTegra && chip.capability >= build.oldest;
    return std::ranges::any_of(build.targets, [&](const QString& target) {
        const int number = target.mid(3).toInt();
        const Version code(number / 10, number % 10);
        return code == chip.capability
            || (!chip.isTegra && code.majorVersion() == chip.capability.majorVersion() && code < chip.capability);
    });
}

/// ROCm runs gfx1030's code on the other chips of that family, if a variable tells it to.
bool needsOverride(const FrameworkBuild& build, const QString& target)
{
    return target.startsWith(u"gfx103") && !build.targets.contains(target) && build.targets.contains("gfx1030");
}

bool servesCard(const FrameworkBuild& build, const Device& card)
{
    if (card.vendor() == vendor::nvidia) {
        const NvidiaChip* chip = supportTables().chipOf(card);
        return chip && servesChip(build, *chip);
    }
    const QString target = knowledgeOf(card).target;
    return build.targets.contains(target) || needsOverride(build, target);
}

QList<FrameworkBuild> buildsFor(const Framework& framework, const Device& card, const Snapshot& machine)
{
    QList<FrameworkBuild> builds = frameworkTables().builds;
    builds.removeIf([&](const FrameworkBuild& build) {
        const bool isOffered
            = build.conda.isEmpty() ? !(build.index + build.pip).isEmpty() : framework.installer == "conda";
        return build.package != framework.package || !isOffered || !suitsHost(build, machine)
            || !servesCard(build, card);
    });
    return builds;
}

QString pipOf(const Framework& framework)
{
    return framework.installer == "uv" ? QString("uv pip") : QString("pip");
}

QString commandFor(const FrameworkBuild& build, const Framework& framework)
{
    if (!build.conda.isEmpty())
        return "conda install -c conda-forge " + build.conda;
    // To pip, the builds of one release are all alike, so it keeps the installed one unless it is forced.
    if (!build.index.isEmpty())
        return QString("%1 %2 --index-url %3")
            .arg(reinstallCommand(framework),
                 framework.parts.isEmpty() ? framework.package : framework.parts.join(u' '), build.index);
    QString install = pipOf(framework) + " install --upgrade " + build.pip;
    if (framework.parts.isEmpty() || framework.installer == "conda")
        return install;
    // The builds are packages of different names that hold the same files.
    return pipOf(framework) + (framework.installer == "uv" ? QString(" uninstall ") : QString(" uninstall -y "))
        + framework.parts.join(u' ') + " && " + install;
}

QString adviceToInstall(const FrameworkBuild& build, const Framework& framework, const Device& card)
{
    const bool leavesConda = framework.installer == "conda" && build.conda.isEmpty();
    QString advice = QString("In %1 environment, run `%2`")
                         .arg(leavesConda ? QString("a new") : QString("its"), commandFor(build, framework));
    if (!build.needs.isEmpty())
        advice += "; that build needs " + build.needs;
    if (needsOverride(build, card.properties.text("compute.target"_key).value_or(QString())))
        advice += ". Then set HSA_OVERRIDE_GFX_VERSION=10.3.0";
    return advice;
}

bool runsOnDriver(const FrameworkBuild& build, const Device& card)
{
    return build.cuda.isNull() || supportTables().cudaLevelOf(card).isNull()
        || supportTables().driverRuns(card, build.cuda);
}

} // namespace

const FrameworkBuild* publishedBuildOf(const Framework& framework, const Snapshot& machine)
{
    const QList<FrameworkBuild>& builds = frameworkTables().builds;
    const auto found = std::ranges::find_if(builds, [&](const FrameworkBuild& build) {
        return build.package == framework.package && !build.cuda.isNull() && build.conda.isEmpty()
            && !build.targets.isEmpty() && suitsHost(build, machine)
            && framework.version.endsWith("+cu" + build.cuda.toString().remove(u'.'));
    });
    return found == builds.end() ? nullptr : &*found;
}

bool hasBuildFor(const Framework& framework, const Device& card, const Snapshot& machine)
{
    return !buildsFor(framework, card, machine).isEmpty();
}

bool hasBuildForDriver(const Framework& framework, const Device& card, const Snapshot& machine)
{
    return std::ranges::any_of(buildsFor(framework, card, machine),
                               [&](const FrameworkBuild& build) { return runsOnDriver(build, card); });
}

QString installAdvice(const Framework& framework, const Device& card, const Snapshot& machine)
{
    if (framework.installer == "ngc")
        return "Use a release of NVIDIA's container whose notes list this card and driver";
    const QList<FrameworkBuild> builds = buildsFor(framework, card, machine);
    if (builds.isEmpty())
        return QString("No build of %1 for this card is in the tables of %2; see the installation guide of %1")
            .arg(framework.name(), frameworkTables().asOf);

    const auto merit = [&](const FrameworkBuild& build) {
        const auto served
            = std::ranges::count_if(machine.devices, [&](const Device& other) { return servesCard(build, other); });
        return std::pair(runsOnDriver(build, card), served);
    };
    const FrameworkBuild& best = *std::ranges::max_element(builds, {}, merit);
    QString advice = adviceToInstall(best, framework, card);
    const QString driver = best.cuda.isNull() ? QString() : driverForCuda(card, best.cuda);
    if (driver.isEmpty())
        return advice;
    if (supportTables().cudaLevelOf(card).isNull())
        return advice + QString("; it needs driver %1 or later").arg(driver);
    if (runsOnDriver(best, card))
        return advice;
    const auto last = card.properties.text("driver.last_branch"_key);
    return (last ? QString("Update the driver to branch %1, the last for this card. ").arg(*last)
                 : QString("Update the driver to %1 or later. ").arg(driver))
        + advice;
}

QString driverForCuda(const Device& card, const Version& cuda)
{
    const NvidiaChip* chip = supportTables().chipOf(card);
    const QString floor = supportTables().driverFloorOf(cuda);
    const auto last = card.properties.text("driver.last_branch"_key);
    const bool isDropped = chip && chip->isDroppedBy(cuda);
    return isDropped || (last && Version::fromString(floor).majorVersion() > last->toInt()) ? QString() : floor;
}

QString reinstallCommand(const Framework& framework)
{
    return pipOf(framework)
        + (framework.installer == "uv" ? QString(" install --reinstall") : QString(" install --force-reinstall"));
}

} // namespace dieshot
