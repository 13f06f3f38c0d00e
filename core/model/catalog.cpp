#include "core/model/catalog.h"

#include "core/model/catalog_rows.h"
#include "core/model/words.h"

#include <QHash>

#include <cmath>

namespace dieshot {
namespace {

struct GroupInfo
{
    Group group;
    const char* title;
    rows::Rows (*rows)();
};

constexpr std::array groupInfos{
    GroupInfo{Group::Identity, "Identity", rows::identity},
    GroupInfo{Group::Host, "Machine", rows::host},
    GroupInfo{Group::Driver, "Driver", rows::driver},
    GroupInfo{Group::State, "State", rows::state},
    GroupInfo{Group::Compute, "Compute", rows::compute},
    GroupInfo{Group::Memory, "Memory", rows::memory},
    GroupInfo{Group::Bus, "Bus and links", rows::bus},
    GroupInfo{Group::Errors, "Errors", rows::errors},
    GroupInfo{Group::Limits, "Launch limits", rows::limits},
    GroupInfo{Group::Textures, "Textures and surfaces", rows::textures},
    GroupInfo{Group::Cuda, "CUDA features", rows::cuda},
    GroupInfo{Group::Hip, "HIP", rows::hip},
    GroupInfo{Group::LevelZero, "Level Zero", rows::levelZero},
    GroupInfo{Group::OpenCl, "OpenCL", rows::openCl},
    GroupInfo{Group::Process, "Process", rows::process},
    GroupInfo{Group::Software, "Software", rows::software},
};

PlausibleRange usualRangeOf(Unit unit, Nature nature)
{
    constexpr double allOnes32 = 0xffff'ffff;
    switch (unit) {
    case Unit::Ratio:
        return {0, 1};
    case Unit::Bytes:
        return {0, 0x1p50};
    case Unit::Hertz: // NVML gives GDDR7's clock as up to 17 GHz.
        return {0, 40e9};
    case Unit::Watts:
        return {0, 10e3};
    case Unit::Joules: // That is a kilowatt for three centuries.
        return {0, 1e13};
    case Unit::Volts:
        return {0, 20};
    case Unit::RevolutionsPerMinute:
        return {0, 50e3};
    case Unit::Celsius:
        return {-100, 200};
    case Unit::Count:
        return nature == Nature::Fact ? PlausibleRange() : PlausibleRange{0, allOnes32 - 1};
    default:
        return {};
    }
}

} // namespace

rows::Rows rows::table(std::initializer_list<Row> rows)
{
    Rows infos;
    for (const Row& row : rows)
        infos << PropertyInfo{.key = QString::fromLatin1(row.key),
                              .label = Words::tr(row.label),
                              .unit = row.unit,
                              .nature = row.nature,
                              .better = row.better,
                              .help = Words::tr(row.help),
                              .range = row.range.value_or(usualRangeOf(row.unit, row.nature))};
    return infos;
}

const QList<PropertyInfo>& catalog()
{
    static const QList<PropertyInfo> all = [] {
        QList<PropertyInfo> infos;
        for (const GroupInfo& group : groupInfos) {
            for (PropertyInfo& info : group.rows()) {
                info.group = group.group;
                infos << info;
            }
        }
        return infos;
    }();
    return all;
}

std::optional<qsizetype> catalogIndex(const Key& key)
{
    static const QHash<Key, qsizetype> indices = [] {
        QHash<Key, qsizetype> byKey;
        for (qsizetype i = 0; i < catalog().size(); ++i)
            byKey.insert(catalog()[i].key, i);
        return byKey;
    }();
    const auto found = indices.constFind(key);
    return found == indices.cend() ? std::nullopt : std::optional(*found);
}

PropertyInfo describe(const Key& key)
{
    if (const auto index = catalogIndex(key))
        return catalog()[*index];
    return {.key = key,
            .label = key,
            .help = "This release of dieshot does not know this property, and shows it unchanged."};
}

QString groupTitle(Group group)
{
    const auto* found = std::ranges::find(groupInfos, group, &GroupInfo::group);
    return found == groupInfos.end() ? Words::tr("Other") : Words::tr(found->title);
}

std::optional<Missing> whyImplausible(const Key& key, double value)
{
    // Files are read before the translations are installed, so this must not be what first fills `catalog()`.
    static const QHash<Key, std::pair<PlausibleRange, Unit>> ranges = [] {
        QHash<Key, std::pair<PlausibleRange, Unit>> byKey;
        for (const GroupInfo& group : groupInfos) {
            for (const PropertyInfo& info : group.rows())
                byKey.insert(info.key, {info.range, info.unit});
        }
        return byKey;
    }();
    if (!std::isfinite(value)) // JSON has no such number, so the whole snapshot would be lost with it.
        return Missing{Absence::Failed, "Its source gave no finite number"};
    const auto [range, unit] = ranges.value(key);
    if (range.contains(value))
        return std::nullopt;
    return Missing{Absence::Failed, QString("Its source gave %1, which is impossible").arg(formatNumber(value, unit))};
}

QString formatProperty(const Properties& properties, const Key& key)
{
    const Reading* reading = properties.find(key);
    return reading ? formatReading(*reading, describe(key).unit) : QString();
}

} // namespace dieshot
