#pragma once

#include "core/inventory/store/records.h"

class QJsonObject;

namespace dieshot::inventory {

/// Anything that a card can be listed, filtered or sorted by: a property, an asset field, or a fact of its record.
class Field
{
public:
    enum class Kind { Record, Property, Asset };

    /// A name that is neither the record's nor the catalog's is an asset field's, and so is one that starts with
    /// `asset.`.
    explicit Field(const QString& name);

    Kind kind() const { return m_kind; }
    const QString& name() const { return m_name; }
    QString label() const;
    /// Whether the field's value is a Time.
    bool isTime() const;
    /// Whether the field's value is a day in ISO's spelling.
    bool isDate() const;
    /// All the values that the field can have. It is empty where a driver or a user may supply any text.
    QStringList possibleValues() const;
    bool needsAllProperties() const { return m_kind == Kind::Property && !summaryKeys().contains(m_name); }

    std::optional<Value> valueOf(const Card& card) const;
    /// For people; empty without a value.
    QString textOf(const Card& card) const;

private:
    QString m_name;
    Kind m_kind = Kind::Asset;
};

/// The names of the fields that are neither properties nor asset fields, and the short names of those that have one.
QStringList builtInFieldNames();
/// The asset fields that every inventory has.
const QStringList& standardAssets();
/// Those, and then any others that one of the cards has.
QStringList assetNamesOf(const QList<Card>& cards);

/// Orders numbers by size, and text with its numbers by size, so that ws9 comes before ws10.
int naturalOrder(QStringView one, QStringView other);

Assets assetsIn(const QJsonObject& object);

} // namespace dieshot::inventory
