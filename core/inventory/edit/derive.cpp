#include "core/inventory/edit/derive.h"

#include "core/inventory/identity/facts.h"
#include "core/inventory/identity/present_state.h"
#include "core/inventory/identity/story.h"
#include "core/inventory/query/value_index.h"
#include "core/model/json.h"

#include <QJsonDocument>

namespace dieshot::inventory {
namespace {

void keepEvents(Database& database, std::optional<CardId> card, const QList<Event>& events)
{
    qint64 place = 0;
    for (const auto& [change, host, leftHost] : events) {
        const QJsonArray values
            = change.from && change.to ? QJsonArray{toJson(*change.from), toJson(*change.to)} : QJsonArray();
        database.run("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     {cellOrNull(card), host, cellOrNull(leftHost), change.at, place++, nameOf(change.kind), change.key,
                      change.source, QString::fromUtf8(QJsonDocument(values).toJson(QJsonDocument::Compact))});
    }
}

void keepStory(Database& database, CardId card, const Story& story)
{
    QList<Row> milestones;
    for (const Sighting& each : story.milestones)
        milestones << Row{{card, each.moment.scan, each.deviceId, each.host, qint64{each.followsRepeats ? 1 : 0}}};
    database.run("DELETE FROM milestones WHERE card = ?", {card});
    database.insert("milestones", milestones);
    database.run("UPDATE cards SET in_host = ? WHERE id = ?", {story.isInHost ? 1 : 0, card});
    database.run("DELETE FROM changes WHERE card = ?", {card});
    keepEvents(database, card, story.events);
}

void keepProperties(Database& database, CardId card, const QString& table, const PropertyLines& lines)
{
    database.run("INSERT INTO " + table + " VALUES (?, ?) ON CONFLICT (card) DO UPDATE SET body = excluded.body",
                 {card, QString::fromUtf8(lines.json())});
}

void deriveFrom(Database& database, Archive& archive, CardId card, const QList<Sighting>& sightings)
{
    const Story story = storyOf(database, sightings);
    const QList<Sighting>& life = story.milestones;
    const auto [properties, use] = presentStateOf(life, archive);
    const QString name = Device{.id = {}, .properties = properties}.displayName();
    Properties summary;
    QStringList words{life.last().hostName, name};
    for (const Key& key : summaryKeys()) {
        if (const Reading* reading = properties.find(key))
            summary.set(key, *reading);
        words << properties.text(key).value_or(QString());
    }
    if (!summary.text("name"_key))
        Recorder(summary, derivedSource).value("name"_key, name);
    const QString searched = words.join(u'\n').toCaseFolded();
    database.run("INSERT INTO cards VALUES (?, ?, 1, ?, ?, ?, ?, ?, '', '{}') ON CONFLICT (id) DO UPDATE SET "
                 "host = excluded.host, first_seen = excluded.first_seen, last_seen = excluded.last_seen, "
                 "activity = excluded.activity, name = excluded.name, words = excluded.words",
                 {card, life.last().host, life.first().moment.at, life.last().moment.at, use, name, searched});
    keepProperties(database, card, "card_summaries", PropertyLines(summary));
    const PropertyLines lines(properties);
    indexProperties(database, card,
                    PropertyLines(database.text("SELECT body FROM card_properties WHERE card = ?", {card}).toUtf8()),
                    lines);
    keepProperties(database, card, "card_properties", lines);

    QStringList marks;
    for (const Sighting& sighting : life)
        marks << sighting.identity.marks();
    marks.removeDuplicates();
    database.run("DELETE FROM marks WHERE card = ? AND mark NOT LIKE 'asset:%'", {card});
    for (const QString& mark : std::as_const(marks))
        database.run("INSERT INTO marks VALUES (?, ?)", {mark, card});
    keepStory(database, card, story);
}

/// Whether the scan comes after all others of its host, and tells of the host what the last of its kind did.
bool repeatsHostFacts(Database& database, HostId host, ScanId scan)
{
    const Row own = database.run("SELECT taken_at, tools, facts FROM scans WHERE id = ?", {scan}).first();
    return database.integer("SELECT max(taken_at) FROM scans WHERE host = ?", {host}) == own.integer(0)
        && database.integer("SELECT facts FROM scans WHERE host = ? AND tools = ? AND id <> ? ORDER BY taken_at DESC, "
                            "id DESC LIMIT 1",
                            {host, own.text(1), scan})
        == own.integer(2);
}

} // namespace

void deriveCards(Database& database, const QList<CardId>& cards)
{
    Archive archive(database);
    for (const CardId card : cards) {
        if (const QList<Sighting> life = sightingsOf(database, card); !life.isEmpty()) {
            deriveFrom(database, archive, card, life);
            deriveAssets(database, card);
            continue;
        }
        dropFromIndex(database, card);
        database.run("DELETE FROM milestones WHERE card = ?", {card});
        database.run("DELETE FROM cards WHERE id = ?", {card});
        database.run("DELETE FROM records WHERE card = ?", {card});
    }
}

QList<CardId> deriveAfterScan(Database& database, Archive& archive, HostId host, Moment moment,
                              const QMap<CardId, Sighting>& seen)
{
    for (const CardId card : cardsEverIn(database, host)) {
        if (seen.contains(card))
            continue;
        const QList<Sighting> life = milestonesOf(database, card);
        const bool isLate = std::ranges::any_of(
            life, [&](const Sighting& each) { return each.host == host && each.moment > moment; });
        keepStory(database, card, storyOf(database, isLate ? sightingsOf(database, card) : life));
    }
    QList<CardId> news;
    for (const auto& [card, sighting] : seen.asKeyValueRange()) {
        QList<Sighting> life = milestonesOf(database, card);
        if (life.isEmpty() || life.last().host != host || life.last().factsId != sighting.factsId
            || database.integer("SELECT in_host FROM cards WHERE id = ?", {card}) == 0)
            news << card;
        const bool isLate = !life.isEmpty() && life.last().moment > moment;
        deriveFrom(database, archive, card, isLate ? sightingsOf(database, card) : life << sighting);
    }
    if (!repeatsHostFacts(database, host, moment.scan))
        deriveHost(database, host);
    return news;
}

Assets assetsOf(Database& database, CardId card)
{
    Assets assets;
    for (const Row& row :
         database.run("SELECT a.name, a.value FROM records r JOIN assets a ON a.record = r.id "
                      "WHERE r.card = ? ORDER BY r.id = r.card, r.id", // The card's own come last, and win.
                      {card}))
        assets.insert(row.text(0), row.text(1));
    return assets;
}

void deriveAssets(Database& database, CardId card)
{
    const Assets assets = assetsOf(database, card);
    const QByteArray before = database.text("SELECT assets FROM cards WHERE id = ?", {card}).toUtf8();
    indexAssets(database, card, assetsIn(QJsonDocument::fromJson(before).object()), assets);
    database.run("UPDATE cards SET assets = ?, asset_words = ? WHERE id = ?",
                 {QString::fromUtf8(QJsonDocument(dieshot::toJson(assets)).toJson(QJsonDocument::Compact)),
                  assets.values().join(u'\n').toCaseFolded(), card});

    database.run("DELETE FROM marks WHERE card = ? AND mark LIKE 'asset:%'", {card});
    if (const QString tag = assets.value("tag"); !tag.isEmpty())
        database.run("INSERT INTO marks VALUES (?, ?)", {tagMark(tag), card});
    if (const QString serial = assets.value("serial"); !serial.isEmpty())
        database.run("INSERT INTO marks VALUES (?, ?)", {stickerMark(serial), card});
}

void deriveHost(Database& database, HostId host)
{
    ChangeFinder finder;
    QList<Event> events;
    qint64 lastFacts = 0;
    QHash<qint64, Properties> known;
    for (const Row& row :
         database.run("SELECT taken_at, facts FROM scans WHERE host = ? ORDER BY taken_at, id", {host})) {
        if (std::exchange(lastFacts, row.integer(1)) == row.integer(1))
            continue;
        if (!known.contains(lastFacts))
            known.insert(lastFacts, loadFacts(database, lastFacts));
        for (const Change& change : finder.next(row.integer(0), known[lastFacts]))
            events << Event{change, host};
    }
    database.run("DELETE FROM changes WHERE card IS NULL AND host = ?", {host});
    keepEvents(database, std::nullopt, events);
}

} // namespace dieshot::inventory
