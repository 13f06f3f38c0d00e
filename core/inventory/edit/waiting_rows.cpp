#include "core/inventory/edit/waiting_rows.h"

#include "core/inventory/edit/assets.h"
#include "core/inventory/edit/row_matching.h"
#include "core/inventory/identity/identity.h"
#include "core/inventory/query/fields.h"
#include "core/inventory/query/masking.h"
#include "core/inventory/query/questions.h"
#include "core/inventory/store/edit_log.h"
#include "core/model/json.h"
#include "core/text/plain_text.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace dieshot::inventory {
namespace {

/// A row that is about one of the cards has one of these marks.
QSet<QString> marksOfCards(Database& database, const QList<CardId>& cards)
{
    QSet<QString> marks;
    for (const CardId id : cards) {
        const Card card = loadCard(database, id);
        for (const QString& alias : loadHost(database, theHost(database, card.lastHost)).aliases)
            marks << hostMark(alias);
        marks << hostMark(card.lastHost) << uuidMark(card.properties.text("uuid"_key))
              << serialMark(card.properties.text("serial"_key)) << serialMark(card.assets.value("serial"))
              << tagMark(card.assets.value("tag"));
    }
    return marks;
}

/// A card that someone has described is not the one that a row on order waits for, though it is of the same model.
bool isUndescribed(const Card& card)
{
    return std::ranges::all_of(card.assets.keys(),
                               [](const QString& name) { return name.startsWith(u"acknowledged_"); });
}

} // namespace

Assets WaitingRow::shownCells() const
{
    Assets shown;
    for (const auto& [name, value] : cells.asKeyValueRange())
        shown.insert(QString(name).remove(u'#'), value);
    return shown;
}

QList<WaitingRow> waitingRows(Database& database)
{
    QList<WaitingRow> rows;
    for (const Row& row : database.run("SELECT id, body FROM waiting_rows ORDER BY id"))
        rows << WaitingRow{row.integer(0), assetsIn(QJsonDocument::fromJson(row.text(1).toUtf8()).object())};
    return rows;
}

void keepWaitingRows(Database& database, const QList<WaitingRow>& rows)
{
    const qsizetype newRows = std::ranges::count(rows, 0, &WaitingRow::id);
    qint64 nextId = newRows > 0 ? database.newId("waiting_rows", newRows) : 0;
    QList<Row> stored;
    for (const WaitingRow& row : rows)
        stored << Row{{row.id == 0 ? nextId++ : row.id,
                       QString::fromUtf8(QJsonDocument(dieshot::toJson(row.cells)).toJson(QJsonDocument::Compact))}};
    database.insert("waiting_rows", stored, "(id) DO UPDATE SET body = excluded.body");
}

QString dropWaitingRows(Database& database, const QList<qint64>& ids)
{
    Edit edit(database, "waiting");
    const QSet<qint64> distinct(ids.begin(), ids.end());
    for (const qint64 id : distinct) {
        if (!database.integer("SELECT id FROM waiting_rows WHERE id = ?", {id}))
            refuse(QString("the inventory has no waiting row %1").arg(id));
        edit.watch("waiting_rows", "id = ?", {id});
        database.run("DELETE FROM waiting_rows WHERE id = ?", {id});
    }
    return edit.commit("dropped " + counted(distinct.size(), "waiting row"));
}

void joinWaitingRows(Database& database, const QList<CardId>& seen)
{
    QList<WaitingRow> rows = seen.isEmpty() ? QList<WaitingRow>() : waitingRows(database);
    const QSet<QString> marks = rows.isEmpty() ? QSet<QString>() : marksOfCards(database, seen);
    const auto isKnown = [&](const QString& mark) { return marks.contains(mark); };
    rows.removeIf([&](const WaitingRow& row) {
        return std::ranges::none_of(marksOfRow(row.cells), isKnown)
            && !(hasHostAndModel(row.cells) && isKnown(hostMark(row.cells[hostKey])));
    });
    if (rows.isEmpty())
        return;

    QList<Assets> cells;
    for (const WaitingRow& row : std::as_const(rows))
        cells << row.cells;
    const RowMatcher matcher(database);
    const QList<RowMatch> matches = matcher.match(cells, isUndescribed);
    for (qsizetype index = 0; index < rows.size(); ++index) {
        if (!matches[index].card || !seen.contains(matches[index].card->id))
            continue;
        const Card card = loadCard(database, matches[index].card->id); // An earlier row may have changed it.
        Edit edit(database, "assets");
        edit.watch("assets", isOfCard, {card.id});
        writeAssets(database, card.id, newsFor(card, withoutFieldsOf(card.assets, cells[index])));
        dropWaitingRows(database, {rows[index].id});
        edit.commit(
            QString("card %1 has appeared, and has received the spreadsheet row that was waiting for it").arg(card.id));
    }
}

void mask(WaitingRow& row)
{
    Card holder;
    holder.assets = row.cells;
    mask(holder);
    row.cells = holder.assets;
}

} // namespace dieshot::inventory
