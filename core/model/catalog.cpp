#include "core/model/catalog.h"

#include "core/model/catalog_rows.h"
#include "core/model/words.h"

#include <QHash>

namespace dieshot {
namespace {

struct GroupInfo
{
    Group group;
    const char* title;
    rows::Rows (*rows)();
};

constexpr std::array groups{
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

} // namespace

rows::Rows rows::table(std::initializer_list<Row> rows)
{
    Rows infos;
    for (const Row& row : rows)
        infos << PropertyInfo{QString::fromLatin1(row.key), Words::tr(row.label), row.unit, row.nature, row.better,
                              Words::tr(row.help)};
    return infos;
}

const QList<PropertyInfo>& catalog()
{
    static const QList<PropertyInfo> all = [] {
        QList<PropertyInfo> infos;
        for (const GroupInfo& group : groups) {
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
    return {.key = key, .label = key, .help = "This release has no description of it, so it is shown as it came."};
}

QString groupTitle(Group group)
{
    const auto* found = std::ranges::find(groups, group, &GroupInfo::group);
    return found == groups.end() ? Words::tr("Other") : Words::tr(found->title);
}

QString formatProperty(const Properties& properties, const Key& key)
{
    const Reading* reading = properties.find(key);
    return reading ? formatReading(*reading, describe(key).unit) : QString();
}

} // namespace dieshot
