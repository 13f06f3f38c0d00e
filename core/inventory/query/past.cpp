#include "core/inventory/query/past.h"

#include "core/inventory/identity/facts.h"
#include "core/inventory/identity/matching.h"
#include "core/inventory/store/archive.h"
#include "core/model/json.h"
#include "core/model/snapshot_format.h"

#include <QJsonDocument>

namespace dieshot::inventory {
namespace {

QList<Place> placesOf(Database& database, CardOrHost subject, const QString& rest, const QList<Cell>& more = {})
{
    const QString sql = subject.isHost ? QString("SELECT s.id, s.taken_at, h.name, '', s.tools FROM scans s "
                                                 "JOIN hosts h ON h.id = s.host WHERE s.host = ? ")
                                       : QString("SELECT s.id, s.taken_at, h.name, g.device, s.tools FROM records r "
                                                 "JOIN sightings g ON g.record = r.id JOIN scans s ON s.id = g.scan "
                                                 "JOIN hosts h ON h.id = s.host WHERE r.card = ? ");
    QList<Place> places;
    for (const Row& row : database.run(sql + rest, QList<Cell>{subject.id} + more))
        places << Place{row.integer(0), row.integer(1), row.text(2), row.text(3), row.text(4)};
    return places;
}

std::optional<Place> lastPlace(Database& database, CardOrHost subject, Time until)
{
    const QList<Place> places
        = placesOf(database, subject, "AND s.taken_at <= ? ORDER BY s.taken_at DESC, s.id DESC LIMIT 1", {until});
    return places.isEmpty() ? std::nullopt : std::optional(places.first());
}

QList<Trend> trendsOf(Database& database, CardOrHost subject)
{
    QList<Trend> trends;
    for (const Row& row :
         database.run("SELECT r.card, b.benchmark, b.via, b.unit, s.taken_at, b.value FROM records r "
                      "JOIN sightings g ON g.record = r.id JOIN scans s ON s.id = g.scan "
                      "JOIN results b ON b.scan = g.scan AND b.device = g.device WHERE "
                          + (subject.isHost ? QString("s.host") : QString("r.card")) + " = ? ORDER BY 1, 2, 3, 5, s.id",
                      {subject.id})) {
        const Trend own{row.integer(0), row.text(1), row.text(2), enumNamed<Unit>(row.text(3)).value_or(Unit::Count)};
        if (trends.isEmpty() || trends.last().card != own.card || trends.last().benchmark != own.benchmark
            || trends.last().via != own.via)
            trends << own;
        trends.last().points.emplace_back(row.integer(4), row.real(5));
    }
    const QStringList order = benchmarkIds();
    std::ranges::sort(trends, {}, [&](const Trend& trend) {
        return std::tuple(static_cast<size_t>(order.indexOf(trend.benchmark)), trend.benchmark, trend.card, trend.via);
    });
    return trends;
}

} // namespace

StoredHistory historyOf(Database& database, CardOrHost subject)
{
    const Transaction transaction(database, Access::Read);
    StoredHistory history;
    history.scans = placesOf(database, subject, "ORDER BY s.taken_at, s.id");
    history.changes = changesIn(database, {}, subject);
    history.edits = editsIn(database, {}, subject);
    history.trends = trendsOf(database, subject);
    if (subject.isHost) {
        history.host = history.scans.value(0).host;
    } else {
        history.card = loadCard(database, subject.id);
        history.merged
            = database.integers("SELECT id FROM records WHERE card = ? AND id <> card ORDER BY id", {subject.id});
    }
    return history;
}

QList<Change> changesIn(Database& database, Span span, std::optional<CardOrHost> subject)
{
    QString sql
        = "SELECT x.happened_at, x.kind, h.name, x.card, c.name, x.name, x.from_and_to, x.source FROM changes x "
          "JOIN hosts h ON h.id = x.host LEFT JOIN cards c ON c.id = x.card WHERE ";
    QList<Cell> parameters{span.first, span.last};
    if (!subject) {
        sql += "x.happened_at BETWEEN ? AND ?";
    } else { // The plus keeps SQLite from walking all changes by their time.
        sql += "+x.happened_at BETWEEN ? AND ? AND "
            + (subject->isHost ? QString("(x.host = ? OR x.left_host = ?)") : QString("x.card = ?"));
        parameters << QList<Cell>(subject->isHost ? 2 : 1, subject->id);
    }

    QList<Change> changes;
    for (const Row& row :
         database.run(sql + " ORDER BY x.happened_at, coalesce(x.card, 0), x.place, x.host", parameters)) {
        Change change{.at = row.integer(0),
                      .kind = enumNamed<ChangeKind>(row.text(1)).value_or(ChangeKind::Changed),
                      .host = row.text(2),
                      .card = row.isNull(3) ? std::nullopt : std::optional(row.integer(3)),
                      .cardName = row.text(4),
                      .key = row.text(5),
                      .source = row.text(7)};
        if (const QJsonArray values = QJsonDocument::fromJson(row.text(6).toUtf8()).array(); values.size() == 2) {
            change.from = readValue(JsonNode(values[0]));
            change.to = readValue(JsonNode(values[1]));
        }
        changes << change;
    }
    return changes;
}

Place placeAt(Database& database, CardOrHost subject, Time until)
{
    if (const auto place = lastPlace(database, subject, until))
        return *place;
    const Place first = placesOf(database, subject, "ORDER BY s.taken_at LIMIT 1").value(0);
    refuse(QString("%1 was first seen later, at %2")
               .arg(subject.isHost ? first.host : QString("card %1").arg(subject.id), localText(first.at)));
}

QList<Place> hostsAt(Database& database, Time until)
{
    const Transaction transaction(database, Access::Read);
    const QList<HostId> retired = database.integers("SELECT id FROM hosts WHERE retired_at <= ?", {until});
    QList<Place> places;
    for (const Host& host : allHosts(database)) {
        if (const auto place = retired.contains(host.id) ? std::nullopt : lastPlace(database, {true, host.id}, until))
            places << *place;
    }
    return places;
}

Snapshot snapshotOf(Database& database, const Place& place)
{
    return snapshotsOf(database, {place}).first();
}

QList<Snapshot> snapshotsOf(Database& database, const QList<Place>& places, QByteArrayList* jsons)
{
    QList<ScanId> scans;
    for (const Place& place : places)
        scans << place.scan;
    QList<Snapshot> snapshots = Archive(database).snapshots(scans, jsons);
    for (qsizetype i = 0; i < places.size(); ++i) {
        if (snapshots[i].hostName().compare(places[i].host, Qt::CaseInsensitive) == 0)
            continue;
        Recorder(snapshots[i].host, "inventory").value("host.name"_key, places[i].host);
        if (jsons)
            (*jsons)[i] = writeSnapshot(snapshots[i]);
    }
    return snapshots;
}

QList<Snapshot> labAt(Database& database, Time until, QByteArrayList* jsons)
{
    const Transaction transaction(database, Access::Read);
    const QList<Place> places = hostsAt(database, until);
    QList<Snapshot> snapshots = snapshotsOf(database, places, jsons);
    for (qsizetype i = 0; i < places.size(); ++i) {
        const QList<Row> gone = database.run(
            "SELECT g.device FROM scans s JOIN sightings g ON g.scan = s.id JOIN records r ON r.id = g.record "
            "JOIN cards c ON c.id = r.card JOIN changes x ON x.card = c.id WHERE s.id = ? AND x.left_host = s.host "
            "AND x.happened_at <= ? AND (x.happened_at > s.taken_at OR (x.happened_at = s.taken_at AND c.host <> "
            "s.host))",
            {places[i].scan, until});
        if (gone.isEmpty())
            continue;
        QStringList kept;
        for (const Device& device : std::as_const(snapshots[i].devices)) {
            if (std::ranges::none_of(
                    gone, [&](const Row& row) { return row.text(0) == device.id || row.text(0) == device.parent; }))
                kept << device.id;
        }
        snapshots[i] = snapshots[i].narrowedTo(kept);
        if (jsons)
            (*jsons)[i] = writeSnapshot(snapshots[i]);
    }
    return snapshots;
}

std::optional<HostId> hostOf(Database& database, const Snapshot& snapshot)
{
    const Reading* name = snapshot.host.find("host.name"_key);
    return name && name->source == "inventory" ? hostNamed(database, snapshot.hostName())
                                               : matchHost(database, snapshot, {});
}

QMap<QString, CardId> recognise(Database& database, const Snapshot& snapshot)
{
    const Transaction transaction(database, Access::Read);
    const HostId host = hostOf(database, snapshot).value_or(0);
    const Time at = snapshot.takenAt.toSecsSinceEpoch();
    const QList<const Device*> cards = cardsIn(snapshot);

    // A snapshot from the store has its answer already.
    QMap<QString, CardId> known;
    for (const Row& row :
         database.run("SELECT g.device, r.card FROM scans s JOIN sightings g ON g.scan = s.id JOIN records r "
                      "ON r.id = g.record WHERE s.host = ? AND s.taken_at = ?",
                      {host, at}))
        known.insert(row.text(0), row.integer(1));
    if (std::ranges::all_of(cards, [&](const Device* card) { return known.contains(card->id); }))
        return known;

    const auto matches = matchCards(database, host, at, identitiesOf(cards));
    for (qsizetype i = 0; i < cards.size(); ++i) {
        if (matches[i] && !known.contains(cards[i]->id))
            known.insert(cards[i]->id, matches[i]->card);
    }
    return known;
}

} // namespace dieshot::inventory
