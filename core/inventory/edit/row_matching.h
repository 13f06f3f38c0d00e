#pragma once

#include "core/inventory/store/database.h"

#include <QHash>
#include <QSet>

#include <map>

/// Which card a row of a spreadsheet is about. A row is its filled cells, by field.
namespace dieshot::inventory {

/// The cells that only find a card, and are not stored. No asset field has such a name.
inline const QString idKey = QStringLiteral("#id");
inline const QString hostKey = QStringLiteral("#host");
inline const QString modelKey = QStringLiteral("#model");
inline const QString slotKey = QStringLiteral("#slot");

/// The marks of the row's UUID, serial and tag. Two rows that share one are about the same card.
QStringList marksOfRow(const Assets& row);
/// Stands for every host whose name begins so, up to the first dot.
QString hostMark(const QString& host);
bool hasHostAndModel(const Assets& row);

/// The row's asset data that the card lacks or has otherwise.
Assets newsFor(const Card& card, Assets row);

struct RowMatch
{
    /// It is valid as long as the matcher. Null without a match.
    const Card* card = nullptr;
    /// What the card was found by, or why there is none.
    QString reason = {};
    /// Whether no card fits, though one that comes later could.
    bool mayWait = false;
};

/// Holds all cards in memory, since a sheet may have many thousands of rows.
class RowMatcher
{
public:
    explicit RowMatcher(Database& database);

    /// A UUID, serial or tag finds a card. Failing that, a host and a model find one that `isOpen` accepts, that no
    /// other row is about, and whose own ids do not contradict the row's.
    QList<RowMatch> match(const QList<Assets>& rows, bool (*isOpen)(const Card&) = nullptr) const;

private:
    QList<CardId> cardsBy(const QString& field, const QString& text) const;
    RowMatch byIds(const Assets& row) const;
    QList<const Card*> byPlace(const Assets& row) const;

    Database* m_database;
    std::map<CardId, Card> m_cards;
    /// Each host's name and aliases, by its name.
    QHash<QString, QStringList> m_namesOfHost;
    QHash<QString, QList<CardId>> m_marked;
    /// By the marks of ids that identify nothing in a scan, such as Intel's UUIDs, and of hosts.
    QHash<QString, QList<CardId>> m_looselyMarked;
};

} // namespace dieshot::inventory
