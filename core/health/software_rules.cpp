// Whether the installed software suits the card.
//
// software.toolkit_driver follows the CUDA Compatibility guide, software.toolkit_card follows CUDA's release notes, and
// software.rocm_support follows ROCm's compatibility matrix.
#include "core/cards/support_tables.h"
#include "core/health/rule.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

using enum Severity;

QList<Installation> copiesOf(const Snapshot& snapshot, const QString& name)
{
    QList<Installation> copies;
    for (const Software& software : snapshot.stack) {
        if (software.name == name)
            copies << software.copies;
    }
    return copies;
}

/// The CUDA driver's version is its CUDA level, which many releases share.
QString releaseOf(const Installation& copy)
{
    return copy.properties.text("software.release"_key).value_or(copy.version.value_or(QString()));
}

Judgement judgeShadowed(const CheckedDevice& checked, const Software& software, const Installation& hidden)
{
    const auto used = std::ranges::find_if(software.copies, [&](const Installation& copy) {
        return copy.precedence == Precedence::Default
            && copy.properties.text("software.soname"_key) == hidden.properties.text("software.soname"_key);
    });
    if (used == software.copies.end() || releaseOf(*used) == releaseOf(hidden))
        return std::nullopt;
    // The forward-compatibility package is meant to come first.
    const QString driver = checked.text("driver.version"_key);
    const bool hidesTheDrivers
        = !driver.isEmpty() && releaseOf(hidden).endsWith(driver) && !used->path.contains(u"/compat");
    return Outcome{hidesTheDrivers ? Warning : Info,
                   QString("Programs load %1 from %2, which shadows %3").arg(software.name, used->path, hidden.path),
                   "If that is not intended, take its folder off LD_LIBRARY_PATH or out of /etc/ld.so.conf.d"};
}

Judgement shadowedLibrary(const CheckedDevice& checked)
{
    if (checked.snapshot.stack.isEmpty())
        return skipped("The installed software was not scanned");
    Judgement found;
    for (const Software& software : checked.snapshot.stack) {
        const bool isNvidias = software.name.startsWith(u"cu", Qt::CaseInsensitive) || software.name.startsWith(u'N');
        if (software.kind == SoftwareKind::Compiler || isNvidias != checked.isOf(vendor::nvidia))
            continue;
        for (const Installation& copy : software.copies) {
            const Judgement own
                = copy.precedence == Precedence::Shadowed ? judgeShadowed(checked, software, copy) : std::nullopt;
            if (own && (!found || own->severity > found->severity))
                found = own;
        }
    }
    return found.value_or(ok("No library is shadowed by another version"));
}

struct Toolkit
{
    Version version;
    QString path;
    /// Whether the toolkit's compiler is the one on the PATH, or none is.
    bool isDefault;
};

QList<Toolkit> cudaToolkits(const Snapshot& snapshot)
{
    const QList<Installation> compilers = copiesOf(snapshot, "nvcc");
    const auto onPath = std::ranges::find(compilers, Precedence::Default, &Installation::precedence);
    QList<Toolkit> toolkits;
    if (onPath != compilers.end() && onPath->version)
        toolkits << Toolkit{majorAndMinor(*onPath->version), onPath->path, true};
    for (const Installation& copy : copiesOf(snapshot, "CUDA Toolkit")) {
        if (copy.version)
            toolkits << Toolkit{majorAndMinor(*copy.version), copy.path, false};
    }
    return toolkits;
}

/// A toolkit that does not suit is a warning if it is the one that builds get, or if none suits.
Outcome overToolkits(const CheckedDevice& checked, const std::function<Outcome(const Version&, const QString&)>& judge)
{
    const QList<Toolkit> toolkits = cudaToolkits(checked.snapshot);
    if (toolkits.isEmpty())
        return skipped(checked.snapshot.stack.isEmpty() ? QString("The installed software was not scanned")
                                                        : QString("No CUDA toolkit is installed"));
    QList<Outcome> outcomes;
    for (const Toolkit& toolkit : toolkits)
        outcomes << judge(toolkit.version, QString("CUDA %1 (%2)").arg(toolkit.version.toString(), toolkit.path));
    const bool noneSuits = std::ranges::count(outcomes, Warning, &Outcome::severity) == outcomes.size();
    for (qsizetype i = 0; i < outcomes.size(); ++i) {
        if (!toolkits[i].isDefault && !noneSuits)
            outcomes[i].severity = std::min(outcomes[i].severity, Info);
    }
    return *std::ranges::max_element(outcomes, {}, &Outcome::severity);
}

Outcome beyondTheTables(const QString& what)
{
    return skipped(QString("%1 is not in %2").arg(what, supportTables().title()), "Update dieshot");
}

Judgement toolkitAndDriver(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::nvidia))
        return std::nullopt;
    const SupportTables& tables = supportTables();
    const Version level = tables.cudaLevelOf(checked.card);
    if (level.isNull())
        return unknown(checked, "driver.cuda_version"_key);
    return overToolkits(checked, [&](const Version& cuda, const QString& name) -> Outcome {
        const QString evidence
            = QString("%1 is newer than the driver, which supports CUDA %2").arg(name, level.toString());
        if (cuda <= level)
            return ok("The driver supports " + name);
        if (tables.driverRuns(checked.card, cuda))
            return {Info, evidence + "; its programs run, but their PTX cannot be compiled",
                    "Build for the card's own target, or update the driver"};
        if (tables.isBeyond(cuda))
            return beyondTheTables(name);
        // No driver helps where that toolkit has dropped the card.
        const NvidiaChip* chip = tables.chipOf(checked.card);
        const bool isDropped = chip && chip->isDroppedBy(cuda);
        const QString update = isDropped ? QString() : adviceToUpdateDriver(checked.card, tables.driverFloorOf(cuda));
        const QString older = (isDropped ? std::min(level, chip->lastCuda) : level).toString();
        return {Warning, evidence + "; its programs will not start",
                update.isEmpty()
                    ? QString("Use CUDA %1; a newer driver would not make this toolkit support the card").arg(older)
                    : update + ", or use CUDA " + older};
    });
}

Judgement toolkitAndCard(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::nvidia))
        return std::nullopt;
    const QString capability = checked.text("compute.capability"_key);
    const NvidiaChip* chip = supportTables().chipOf(checked.card);
    if (!chip)
        return capability.isEmpty() ? unknown(checked, "compute.capability"_key)
                                    : beyondTheTables("Compute capability " + capability);
    return overToolkits(checked, [&](const Version& cuda, const QString& name) -> Outcome {
        if (cuda < chip->firstCuda)
            return {Info,
                    QString("%1 is older than this card, so it can build for it only as PTX or for an earlier chip")
                        .arg(name),
                    QString("Use CUDA %1 or later").arg(chip->firstCuda.toString())};
        if (!chip->isBuiltBy(cuda))
            return {Warning, QString("%1 no longer builds for compute capability %2").arg(name, capability),
                    QString("Use CUDA %1 or earlier").arg(chip->lastCuda.toString())};
        return supportTables().isBeyond(cuda) ? beyondTheTables(name) : ok(name + " can build for this card");
    });
}

/// The installed releases of ROCm that the loaded HIP may belong to, or all of them if none was loaded.
QList<Installation> rocmCopiesFor(const Snapshot& snapshot, const Version& hip)
{
    QList<Installation> copies = copiesOf(snapshot, "ROCm");
    copies.removeIf([](const Installation& copy) { return !copy.version; });
    if (hip.isNull())
        return copies;
    const QList<Installation> runtimes = copiesOf(snapshot, "HIP runtime");
    const Version usual = supportTables().rocmOfHip(hip);
    copies.removeIf([&](const Installation& copy) {
        const bool holdsIt = std::ranges::any_of(runtimes, [&](const Installation& runtime) {
            return runtime.path.startsWith(copy.path + "/lib")
                && majorAndMinor(runtime.version.value_or(QString())) == hip;
        });
        return !holdsIt && majorAndMinor(*copy.version) != usual;
    });
    return copies;
}

Judgement rocmSupport(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::amd))
        return std::nullopt;
    const QString target = checked.text("compute.target"_key);
    if (target.isEmpty())
        return unknown(checked, "compute.target"_key);
    // HIP's third number is a build's, so it stands in only with its first two.
    const Version hip = majorAndMinor(checked.text("hip.version"_key));
    const QList<Installation> copies = rocmCopiesFor(checked.snapshot, hip);
    const Version rocm
        = copies.isEmpty() ? supportTables().rocmOfHip(hip) : Version::fromString(*copies.first().version);
    if (rocm.isNull())
        return hip.isNull() ? skipped("No ROCm is known to be installed") : beyondTheTables("HIP " + hip.toString());
    const RocmRelease* release = supportTables().rocm(rocm);
    const RocmRelease* lastOfItsSeries = supportTables().rocm(Version(rocm.majorVersion(), rocm.minorVersion(), 99));
    const QString name = "ROCm " + rocm.toString();
    if (!release)
        return beyondTheTables(name);
    if (release->targets.contains(target))
        return ok(QString("%1 supports %2").arg(name, target));
    if (rocm.segmentCount() < 3 && lastOfItsSeries && lastOfItsSeries->targets.contains(target))
        return skipped(QString("Only some releases of %1 support %2, and the exact release installed is not known")
                           .arg(name, target));
    if (release->deprecated.contains(target))
        return Outcome{Info, QString("%1 is deprecated in %2").arg(target, name),
                       "Stay with a release that runs your programs"};
    // Distributions build for more chips than AMD lists.
    const bool isMeant = checked.isIntegrated() || checked.snapshot.environment.contains("HSA_OVERRIDE_GFX_VERSION")
        || (!copies.isEmpty() && copies.first().properties.contains("software.package"_key));
    return Outcome{
        isMeant ? Info : Warning,
        QString("AMD does not list %1 for %2, so its libraries may lack code for it").arg(target, name),
        "`dieshot-cli compat` on ROCm's lib folder shows whether they do"
            + (target.startsWith(u"gfx103") ? QString("; HSA_OVERRIDE_GFX_VERSION=10.3.0 often helps") : QString())};
}

} // namespace

std::span<const Rule> softwareRules()
{
    static constexpr std::array all{
        Rule{"software.shadowed_library", "Library search order", shadowedLibrary, "The driver's library is shadowed"},
        Rule{"software.toolkit_driver", "CUDA Toolkit and driver", toolkitAndDriver,
             "The CUDA Toolkit is too new for the driver"},
        Rule{"software.toolkit_card", "CUDA Toolkit and card", toolkitAndCard,
             "The CUDA Toolkit no longer supports the card"},
        Rule{"software.rocm_support", "ROCm support", rocmSupport, "ROCm does not officially support the card"},
    };
    return all;
}

} // namespace dieshot::health
