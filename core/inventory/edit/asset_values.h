#pragma once

#include "core/inventory/store/records.h"

#include <expected>

namespace dieshot::inventory {

/// Names, dates and prices as people write them.

enum class DateOrder { Unknown, DayFirst, MonthFirst };

/// The most characters in a field's name, a tag or a serial. PostgreSQL cannot index many more.
constexpr qsizetype longestAssetKey = 200;

/// A column's heading or a typed key as a field's name: "Asset Tag" is `tag`, and "Cost centre" is `cost_centre`.
/// After `asset.` a name means only itself.
QString assetName(const QString& heading);

/// Day 0 of a spreadsheet's dates. It holds from March 1900 on, since Excel takes 1900 for a leap year.
inline QDate spreadsheetEpoch()
{
    return {1899, 12, 30};
}

/// What a date such as 25/12/2026 gives away.
DateOrder orderShownBy(const QString& date);

/// The ISO code for a code, or for a sign that only one currency uses. A sign such as $ stays as it is. Any other text
/// gives an empty one.
QString currencyOf(const QString& text);
/// The currency that both can mean: of "$" and "USD" the latter. Either may be empty. Empty if they contradict.
QString agreedCurrency(const QString& one, const QString& other);

struct Price
{
    /// With a point, and without grouping.
    QString amount;
    /// As `currencyOf` gives it. Empty if the text names none.
    QString currency;
};

std::expected<Price, Error> priceOf(const QString& given);

/// The stored form: ISO's for a date, and for a price its amount.
std::expected<QString, Error> assetValue(const QString& name, const QString& text, DateOrder order);

} // namespace dieshot::inventory
