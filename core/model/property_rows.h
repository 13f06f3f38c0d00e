#pragma once

#include "core/model/catalog.h"

namespace dieshot {

/// A property as the window, the terminal and the report show it.
struct PropertyRow
{
    PropertyInfo info;
    QString value;
    bool isMissing = false;
    QString source;
    /// The reason for a missing value, how a value was derived, and what other sources say if they disagree.
    QString remark;
};

struct PropertyGroup
{
    QString title;
    QList<PropertyRow> rows;
};

/// Needs a reading for `key`.
PropertyRow propertyRow(const Properties& properties, const Key& key);
/// Every property, in the catalog's order; keys that it lacks come last.
QList<PropertyGroup> groupedRows(const Properties& properties);

} // namespace dieshot
