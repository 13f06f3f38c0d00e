#include "core/inventory/edit/curation.h"

#include "core/inventory/edit/derive.h"
#include "core/inventory/identity/sightings.h"
#include "core/inventory/store/edit_log.h"
#include "core/inventory/store/times.h"
#include "core/text/plain_text.h"

namespace dieshot::inventory {
namespace {

QString titleOf(Database& database, CardOrHost subject)
{
    if (!subject.isHost)
        return QString("card %1").arg(loadCard(database, subject.id).id);
    return "host " + loadHost(database, subject.id).name;
}

/// Enough for a person to see whether it is the card that was meant.
QString descriptionOf(const Card& card)
{
    QStringList parts{card.properties.text("name"_key) + " in " + card.lastHost};
    for (const Field& field : {Field("serial"), Field("tag"), Field("owner")}) {
        if (const QString text = field.textOf(card); !text.isEmpty())
            parts << field.name() + u' ' + text;
    }
    return QString("card %1 (%2)").arg(QString::number(card.id), parts.join(", "));
}

QString eraseCard(Database& database, CardId card)
{
    Edit edit(database, "delete");
    const QString description = descriptionOf(loadCard(database, card));
    for (const QString& table : QStringList{"assets", "sightings"})
        edit.watch(table, isOfCard, {card});
    edit.watch("records", "card = ?", {card});
    database.run("DELETE FROM records WHERE card = ?", {card});
    deriveCards(database, {card});
    return edit.commit(description + " is deleted");
}

QString eraseHost(Database& database, HostId host)
{
    Edit edit(database, "delete");
    const QString title = titleOf(database, {true, host});
    const QString itsScans = " IN (SELECT id FROM scans WHERE host = ?)";
    // Hosts that were one for a while may have built their archives on each other's.
    Archive archive(database);
    for (const ScanId scan : database.integers(
             "SELECT scan FROM archives WHERE base" + itsScans + " AND scan NOT" + itsScans, {host, host}))
        archive.detach(scan);

    const QList<CardId> cards = cardsEverIn(database, host);
    for (const QString& table : QStringList{"results", "sightings", "archives"})
        edit.watch(table, "scan" + itsScans, {host});
    for (const CardId card : cards) {
        edit.watch("assets", isOfCard, {card});
        edit.watch("records", "card = ?", {card});
    }
    for (const QString& table : QStringList{"scans", "attempts", "host_ids", "host_names"})
        edit.watch(table, "host = ?", {host});
    edit.watch("hosts", "id = ?", {host});

    const qint64 before = database.integer("SELECT count(*) FROM cards").value();
    database.run("DELETE FROM changes WHERE host = ?", {host});
    database.run("DELETE FROM hosts WHERE id = ?", {host});
    deriveCards(database, cards);
    const qint64 gone = before - database.integer("SELECT count(*) FROM cards").value();
    return edit.commit(title + " is deleted, with " + counted(gone, "card") + " seen only there");
}

QList<CardId> mergedInto(Database& database, CardId record)
{
    return database.integers("SELECT id FROM records WHERE merged_into = ? ORDER BY id", {record});
}

CardId recordToTakeOut(Database& database, const QString& name)
{
    const CardId card = theCard(database, name);
    if (const qint64 id = name.section(u':', -1).toLongLong();
        database.integer("SELECT merged_into FROM records WHERE id = ? AND card = ?", {id, card}))
        return id;
    const QList<CardId> merged = mergedInto(database, card);
    if (merged.isEmpty())
        refuse(
            QString("nothing was merged into card %1; if scans took two cards for one, say when the second came with "
                    "`dieshot-cli inventory unmerge --at TIME`")
                .arg(card));
    if (merged.size() > 1)
        refuse(QString("several records were merged into card %1; name one of those that its history lists").arg(card));
    return merged.first();
}

} // namespace

QString setRetired(Database& database, CardOrHost subject, bool isRetired)
{
    Edit edit(database, "retire");
    const QString title = titleOf(database, subject);
    const QString table = subject.isHost ? QString("hosts") : QString("records");
    edit.watch(table, "id = ?", {subject.id});
    database.run("UPDATE " + table + " SET retired_at = ? WHERE id = ?",
                 {isRetired ? Cell(now()) : Cell(), subject.id});
    return edit.commit(title + (isRetired ? QString(" is retired") : QString(" is in service")));
}

QString erase(Database& database, CardOrHost subject)
{
    return subject.isHost ? eraseHost(database, subject.id) : eraseCard(database, subject.id);
}

QString merge(Database& database, CardId kept, CardId other)
{
    if (kept == other)
        refuse(QString("both names refer to card %1").arg(kept));
    Edit edit(database, "merge");
    titleOf(database, {false, kept});
    titleOf(database, {false, other});
    if (const auto scan = scanShowingBoth(database, kept, other)) {
        const Row row
            = database
                  .run("SELECT h.name, s.taken_at FROM scans s JOIN hosts h ON h.id = s.host WHERE s.id = ?", {*scan})
                  .first();
        refuse(QString("cards %1 and %2 are different cards: one scan of %3, at %4, shows both")
                   .arg(kept)
                   .arg(other)
                   .arg(row.text(0), localText(row.integer(1))));
    }
    edit.watch("records", "card IN (?, ?)", {kept, other});
    database.run("UPDATE records SET card = ? WHERE card = ?", {kept, other});
    database.run("UPDATE records SET merged_into = ? WHERE id = ?", {kept, other});
    deriveCards(database, {other, kept});
    return edit.commit(
        QString("card %1 is now part of card %2; `inventory unmerge id:%1` undoes that").arg(other).arg(kept));
}

QString unmerge(Database& database, const QString& name)
{
    Edit edit(database, "unmerge");
    const CardId card = theCard(database, name);
    const CardId record = recordToTakeOut(database, name);
    QList<CardId> leaving{record};
    for (qsizetype i = 0; i < leaving.size(); ++i)
        leaving << mergedInto(database, leaving[i]);
    const QList<Sighting> life = sightingsOf(database, card);
    const auto leaves = [&](const Sighting& each) { return leaving.contains(each.record); };
    if (std::ranges::all_of(life, leaves) || std::ranges::none_of(life, leaves))
        refuse("one of the two records has no scan left, so it would be lost");

    edit.watch("records", "card IN (?, ?)", {card, record});
    database.run("UPDATE records SET merged_into = NULL WHERE id = ?", {record});
    for (const CardId each : std::as_const(leaving))
        database.run("UPDATE records SET card = ? WHERE id = ?", {record, each});
    deriveCards(database, {card, record});
    return edit.commit(QString("cards %1 and %2 are separate again").arg(card).arg(record));
}

QString split(Database& database, CardId card, Time from)
{
    Edit edit(database, "unmerge");
    const QList<Sighting> life = sightingsOf(database, card);
    if (life.isEmpty() || life.first().moment.at >= from || life.last().moment.at < from)
        refuse(QString("card %1 was not seen both before and after %2").arg(card).arg(localText(from)));
    const CardId second = database.newId("records");
    edit.watch("records", "id = ?", {second});
    edit.watch("sightings", "record IN (SELECT id FROM records WHERE card IN (?, ?))", {card, second});
    database.run("INSERT INTO records VALUES (?, ?, NULL, NULL)", {second, second});
    for (const Sighting& sighting : life) {
        if (sighting.moment.at >= from)
            database.run("UPDATE sightings SET record = ? WHERE scan = ? AND device = ?",
                         {second, sighting.moment.scan, sighting.deviceId});
    }
    deriveCards(database, {card, second});
    return edit.commit(QString("from %1 on, card %2 is now card %3").arg(localText(from)).arg(card).arg(second));
}

} // namespace dieshot::inventory
