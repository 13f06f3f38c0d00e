#include "core/model/property_rows.h"

namespace dieshot {

PropertyRow propertyRow(const Properties& properties, const Key& key)
{
    const QList<Reading> readings = properties.readings(key);
    const Reading& preferred = readings.first();
    const PropertyInfo info = describe(key);

    QStringList remarks;
    if (!preferred.detail().isEmpty())
        remarks << preferred.detail();
    for (const Reading& other : readings) {
        if (!other.outcome || other.outcome == preferred.outcome)
            continue;
        const QString cause = other.note.isEmpty() ? QString() : " (" + other.note + u')';
        remarks << other.source + " says " + formatReading(other, info.unit) + cause;
    }
    return {info, formatReading(preferred, info.unit), !preferred.outcome, preferred.source, remarks.join("; ")};
}

QList<PropertyGroup> groupedRows(const Properties& properties)
{
    QList<Key> keys = properties.all().keys();
    std::ranges::sort(keys, {},
                      [](const Key& key) { return std::pair(catalogIndex(key).value_or(catalog().size()), key); });

    QList<PropertyGroup> groups;
    for (const Key& key : keys) {
        const PropertyRow row = propertyRow(properties, key);
        if (groups.isEmpty() || groups.last().rows.last().info.group != row.info.group)
            groups << PropertyGroup{groupTitle(row.info.group), {}};
        groups.last().rows << row;
    }
    return groups;
}

} // namespace dieshot
