// This file reads resources/data/compatibility.json, whose tables have these sources:
// - CUDA's releases, their drivers and PTX versions, and the toolkits for each chip come from NVIDIA's release notes
//   and compatibility guide.
// - From CUDA 13.3 on, PTX 9.3, PTX 9.4 and sm_107 come from CUDA.jl's compatibility.jl, and the drivers from other
//   projects' quotations of NVIDIA's notes. PTX 9.5 is assigned to 13.5, as the only release after 13.4.
// - ROCm's targets come from its compatibility matrix up to 7.2, and from the release notes of 10.0.
// - The ROCm release of each HIP (7.15 came with 10.0, and 7.16 with 10.1) comes from the names of ROCm's files and the
//   version checks of projects that build on it.
// - AMD's generic targets and ELF numbers come from LLVM's AMDGPU guide, table of processors and ELF header tests.
#include "core/cards/support_tables.h"

#include "core/model/json.h"
#include "core/platform/input_file.h"

#include <QFile>
#include <QJsonDocument>
#include <QStandardPaths>

#include <ranges>

namespace dieshot {
namespace {

Version versionAt(const JsonNode& node)
{
    Version version = Version::fromString(node.text());
    if (version.isNull())
        node.fail("should be a version");
    return version;
}

SupportTables readTables(const JsonNode& root)
{
    if (root["version"].integer() != 1)
        root["version"].fail("should be 1");
    SupportTables tables;
    tables.asOf = root["as_of"].text();
    tables.cudaReleases = readList(root["cuda_releases"], [](const JsonNode& row) {
        return CudaRelease{versionAt(row["cuda"]), versionAt(row["ptx"]), row["driver"].text()};
    });
    if (tables.cudaReleases.isEmpty() || !std::ranges::is_sorted(tables.cudaReleases, {}, &CudaRelease::cuda))
        root["cuda_releases"].fail("should list the releases, oldest first");
    for (const QString& major : root["driver_floors"].members())
        tables.driverFloors.insert(major.toInt(), root["driver_floors"][major].text());
    tables.nvidiaChips = readList(root["nvidia_chips"], [](const JsonNode& row) {
        return NvidiaChip{versionAt(row["capability"]), versionAt(row["first"]),
                          Version::fromString(row["last"].textOrEmpty()), row["tegra"].flagOrFalse()};
    });
    tables.rocmReleases = readList(root["rocm_releases"], [](const JsonNode& row) {
        return RocmRelease{versionAt(row["from"]), versionAt(row["to"]), row["targets"].texts(),
                           row["deprecated"].texts()};
    });
    for (const QString& hip : root["rocm_by_hip"].members())
        tables.rocmByHip.insert(majorAndMinor(hip), versionAt(root["rocm_by_hip"][hip]));
    for (const QString& name : root["amd_generic_targets"].members())
        tables.genericTargets.insert(name, root["amd_generic_targets"][name].texts());
    for (const QString& name : root["amd_elf_numbers"].members())
        tables.amdTargets.insert(static_cast<int>(root["amd_elf_numbers"][name].integer()), name);
    return tables;
}

std::expected<SupportTables, QString> parseSupportTables(const QByteArray& json)
{
    const QJsonDocument document = QJsonDocument::fromJson(json);
    if (document["format"] != "dieshot.compatibility")
        return std::unexpected(QString("it is not the JSON of dieshot's compatibility tables"));
    try {
        return readTables(JsonNode(document.object()));
    } catch (const JsonShapeError& damage) {
        return std::unexpected(damage.message());
    }
}

std::expected<SupportTables, QString> tablesIn(const QString& path)
{
    QFile file(path);
    if (const auto fits = platform::usualSizeLimit.check(file.size()); !fits)
        return std::unexpected(fits.error());
    return file.open(QIODevice::ReadOnly) ? parseSupportTables(file.readAll()) : std::unexpected(file.errorString());
}

template<class Rows, class Fits>
auto* firstOf(Rows&& rows, Fits fits)
{
    const auto found = std::ranges::find_if(rows, fits);
    return found == rows.end() ? nullptr : &*found;
}

} // namespace

Version majorAndMinor(const QString& text)
{
    const Version whole = Version::fromString(text);
    constexpr int highest = 9999; // Above it lies no release or chip, and sums with it could overflow.
    const bool isPlausible = !whole.isNull() && std::max(whole.majorVersion(), whole.minorVersion()) <= highest;
    return isPlausible ? Version(whole.majorVersion(), whole.minorVersion()) : Version();
}

Version capabilityOf(const Device& card)
{
    return majorAndMinor(card.properties.text("compute.capability"_key).value_or(QString()));
}

QString NvidiaChip::toolkitsText() const
{
    return "CUDA " + firstCuda.toString() + (lastCuda.isNull() ? QString(" or later") : " to " + lastCuda.toString());
}

const CudaRelease* SupportTables::releaseUpTo(const Version& cuda) const
{
    if (isBeyond(cuda))
        return nullptr;
    return firstOf(cudaReleases | std::views::reverse, [&](const CudaRelease& each) { return each.cuda <= cuda; });
}

const CudaRelease* SupportTables::firstToCompile(const Version& ptx) const
{
    return firstOf(cudaReleases, [&](const CudaRelease& each) { return each.ptx >= ptx; });
}

const NvidiaChip* SupportTables::chip(const Version& capability) const
{
    return firstOf(nvidiaChips, [&](const NvidiaChip& each) { return each.capability == capability; });
}

const NvidiaChip* SupportTables::chipOf(const Device& card) const
{
    return chip(capabilityOf(card));
}

const RocmRelease* SupportTables::rocm(const Version& release) const
{
    return firstOf(rocmReleases, [&](const RocmRelease& each) {
        return release >= each.from && (release <= each.to || each.to.isPrefixOf(release));
    });
}

Version SupportTables::rocmOfHip(const Version& hip) const
{
    return rocmByHip.isEmpty() || hip < rocmByHip.firstKey() ? hip : rocmByHip.value(hip);
}

Version SupportTables::cudaLevelOf(const Device& card) const
{
    // With the forward-compatibility package, CUDA's own library is newer than what NVML says.
    const Reading* own = card.properties.find("driver.cuda_version"_key, "cuda");
    const auto stated = own && own->outcome ? own->outcome->text() : card.properties.text("driver.cuda_version"_key);
    if (stated)
        return majorAndMinor(*stated);
    const auto branchOf = [](const QString& driver) { return Version::fromString(driver).majorVersion(); };
    const int branch = branchOf(card.properties.text("driver.version"_key).value_or(QString()));
    const CudaRelease* release = firstOf(cudaReleases | std::views::reverse,
                                         [&](const CudaRelease& each) { return branchOf(each.driver) <= branch; });
    return release ? release->cuda : Version();
}

QString SupportTables::driverFloorOf(const Version& cuda) const
{
    const CudaRelease* release = releaseUpTo(cuda);
    return driverFloors.value(cuda.majorVersion(), release ? release->driver : QString());
}

bool SupportTables::driverRuns(const Device& card, const Version& toolkit) const
{
    constexpr int firstWithMinorCompatibility = 11;
    const Version level = cudaLevelOf(card);
    const Version driver = Version::fromString(card.properties.text("driver.version"_key).value_or(QString()));
    // Only a driver of the floor's own branch can be below the floor. A driver of an older branch that reports this
    // major release has the forward-compatibility package.
    const Version floor = Version::fromString(driverFloorOf(toolkit));
    const bool isBelowTheFloor = driver.majorVersion() == floor.majorVersion() && driver < floor;
    return level >= toolkit
        || (toolkit.majorVersion() >= firstWithMinorCompatibility && level.majorVersion() == toolkit.majorVersion()
            && !isBelowTheFloor);
}

const SupportTables& supportTables()
{
    static const SupportTables latest = [] {
        SupportTables tables = tablesIn(":/data/compatibility.json").value();
        for (const QString& path :
             QStandardPaths::locateAll(QStandardPaths::GenericDataLocation, "dieshot/compatibility.json")) {
            if (const auto other = tablesIn(path); !other)
                qWarning("dieshot: ignoring %s: %s", qUtf8Printable(path), qUtf8Printable(other.error()));
            else if (other->asOf > tables.asOf)
                tables = *other;
        }
        return tables;
    }();
    return latest;
}

QString adviceToUpdateDriver(const Device& card, const QString& release)
{
    const auto last = card.properties.text("driver.last_branch"_key);
    const int branch = Version::fromString(release).majorVersion();
    if (!last)
        return QString("Update the driver to %1 or later").arg(release);
    if (branch > last->toInt())
        return {};
    return branch == last->toInt()
        ? QString("Update the driver to the %1 branch, which is the last for this card").arg(*last)
        : QString("Update the driver to a release from %1 up to the %2 branch, which is the last for this card")
              .arg(release, *last);
}

} // namespace dieshot
