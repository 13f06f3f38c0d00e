#pragma once

#include "core/inventory/past.h"
#include "core/model/text_table.h"

namespace dieshot::inventory {

/// The answers as tables and as JSON, the same for the terminal, the window and the exports.

/// The usual columns, and the further ones that the filter asks about.
QList<Field> columnsFor(const Filter& filter);
/// A column in which no card has a value is left out.
TextTable cardTable(const QList<Card>& cards, const QList<Field>& columns);
TextTable hostTable(const QList<Host>& hosts);
TextTable changeTable(const QList<Change>& changes);
TextTable trendTable(const QList<Trend>& trends);
/// By model and by driver.
QList<TextTable> totalTables(const QList<Card>& cards);

/// Such as "Driver: 535.104 → 550.54".
QString changeText(const Change& change);

struct Total
{
    QString name;
    qint64 cards = 0;
    qint64 hosts = 0;
    /// Unset if it is unknown for one of the cards.
    std::optional<double> memory = 0;
};

/// The largest first.
QList<Total> totalsByModel(const QList<Card>& cards);
/// Of the cards that are in a host.
QList<Total> totalsByDriver(const QList<Card>& cards);

/// A bare array.
QByteArray cardListAsJson(const QList<Card>& cards);
QByteArray cardsAsJson(const QList<Card>& cards);
QByteArray totalsAsJson(const QList<Card>& cards);
QByteArray hostsAsJson(const QList<Host>& hosts);
QByteArray changesAsJson(const QList<Change>& changes);
QByteArray chronicleAsJson(const Chronicle& chronicle);

} // namespace dieshot::inventory
