#include "core/inventory/edit/health_records.h"

#include "core/health/doctor.h"
#include "core/inventory/edit/adding.h"
#include "core/inventory/edit/asset_values.h"
#include "core/inventory/edit/assets.h"
#include "core/inventory/edit/derive.h"
#include "core/inventory/identity/facts.h"
#include "core/inventory/query/outages.h"
#include "core/inventory/query/past.h"
#include "core/inventory/store/archive.h"
#include "core/model/redact.h"

#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

QString whereLastSeen(const Card& card, const QString& name)
{
    const QString slot = card.properties.text("pci.address"_key);
    return QString("the inventory's card %1, %2, last seen %3%4")
        .arg(QString::number(card.id), name, localText(card.lastSeen), slot.isEmpty() ? slot : " at " + slot);
}

using namespace health;

/// Such as "failure: the reason (for: the message)". People may edit the field, so a bare reason is taken too.
QString textOf(const Acknowledgement& given)
{
    return nameOf(given.severity) + ": " + given.reason.trimmed()
        + (given.evidence.isEmpty() ? QString() : " (for: " + given.evidence + u')');
}

Acknowledgement acknowledgementIn(const QString& text)
{
    static const QRegularExpression form(R"(\A(?:warning: |(failure): )?(.*?)(?: \(for: ((?:(?! \(for: ).)*)\))?\z)",
                                         QRegularExpression::DotMatchesEverythingOption);
    const auto parts = form.match(text);
    return {parts.captured(2), parts.captured(1).isEmpty() ? Severity::Warning : Severity::Failure, parts.captured(3)};
}

QString fieldFor(const QString& rule)
{
    return assetName("acknowledged " + rule);
}

CardRecord cardRecordOf(Database& database, CardId card, Span span)
{
    static const QHash<QString, QString> rulesByField = [] {
        QHash<QString, QString> rules;
        for (const QString& rule : ruleIds())
            rules.insert(fieldFor(rule), rule);
        return rules;
    }();
    CardRecord record{card};
    const Assets assets = assetsOf(database, card);
    for (const auto& [name, value] : assets.asKeyValueRange()) {
        if (rulesByField.contains(name))
            record.acknowledgements.insert(rulesByField[name], acknowledgementIn(value));
        else
            record.assets.insert(name, value);
    }

    const QString scans = " FROM records r JOIN sightings g ON g.record = r.id JOIN scans s ON s.id = g.scan ";
    const QString within = " WHERE r.card = ? AND s.taken_at BETWEEN ? AND ? ";
    const QList<Cell> bounds{card, span.first, span.last};
    for (const Row& row :
         database.run("SELECT g.facts, max(s.taken_at)" + scans + within + "GROUP BY g.facts ORDER BY 2 DESC", bounds))
        record.states.emplace_back(QDateTime::fromSecsSinceEpoch(row.integer(1), Qt::UTC),
                                   loadFacts(database, row.integer(0)));
    return record;
}

/// The store's own table has no clocks, so the results come from the snapshots. A few, spread over the span, are enough
/// for a median.
QMap<QString, QList<Speed>> speedsOf(Database& database, Archive& archive, CardId card, Span span)
{
    const QList<Row> scans = database.run(
        "SELECT g.scan, g.device FROM records r JOIN sightings g ON g.record = r.id JOIN scans s ON s.id = g.scan "
        "WHERE r.card = ? AND s.taken_at BETWEEN ? AND ? "
        "AND EXISTS (SELECT 1 FROM results b WHERE b.scan = g.scan AND b.device = g.device) ORDER BY s.taken_at",
        {card, span.first, span.last});
    constexpr qsizetype mostScans = 5;
    const qsizetype count = std::min(scans.size(), mostScans);
    QMap<QString, QList<Speed>> speeds;
    for (qsizetype i = 0; i < count; ++i) {
        const Row& row = scans[i * (scans.size() - 1) / std::max<qsizetype>(count - 1, 1)];
        const Snapshot earlier = archive.isWhole(row.integer(0)) ? archive.snapshot(row.integer(0)) : Snapshot();
        for (const BenchmarkResult& result : earlier.benchmarksOf(row.text(1))) {
            if (const auto own = comparableOf(result, *earlier.device(result.device)))
                speeds[own->kind] << own->speed;
        }
    }
    return speeds;
}

void noteVanished(MachineRecord& record, Database& database, HostId host, const Snapshot& snapshot, Span span)
{
    // Only the bus lists every card. Of another tool's output, the store has judged what it covers.
    const BackendStatus* bus = snapshot.backend(BackendRole::Bus);
    const bool listsAll = bus && bus->state == BackendState::Ok && !snapshot.host.contains("host.partial"_key);
    for (const Row& row :
         database.run("SELECT c.id, c.name, c.in_host FROM cards c JOIN records r ON r.id = c.id WHERE c.host = ? "
                      "AND r.retired_at IS NULL AND c.last_seen BETWEEN ? AND ? ORDER BY c.id",
                      {host, span.first, span.last})) {
        if (std::ranges::count(record.cards, row.integer(0), &CardRecord::id) > 0)
            continue;
        if (listsAll || row.integer(2) == 0)
            record.vanished << whereLastSeen(loadCard(database, row.integer(0)), row.text(1));
        else
            record.mayLackCards = true;
    }
}

} // namespace

MachineRecord recordOf(Database& database, const Snapshot& snapshot, Origin origin)
{
    const Transaction transaction(database, Access::Read);
    const Span before{snapshot.takenAt.addDays(-recalledDays).toSecsSinceEpoch(),
                      snapshot.takenAt.toSecsSinceEpoch() - 1};
    MachineRecord record;
    const QMap<QString, CardId> cards = recognise(database, snapshot);
    Archive archive(database);
    for (const auto& [deviceId, card] : cards.asKeyValueRange()) {
        CardRecord& own = record.cards[deviceId] = cardRecordOf(database, card, before);
        if (!snapshot.benchmarksOf(deviceId).isEmpty())
            own.speeds = speedsOf(database, archive, card, before);
    }
    const auto host = hostOf(database, snapshot);
    record.isKnownHost = host.has_value();
    if (host)
        noteVanished(record, database, *host, snapshot, before);
    if (host && origin == Origin::LatestInStore) {
        if (const Host known = loadHost(database, *host); known.lastSeen == snapshot.takenAt.toSecsSinceEpoch())
            record.contact = contactOf(known);
    }
    return record;
}

QList<MachineRecord> recordsOf(Database& database, const QList<Snapshot>& snapshots, Origin origin)
{
    const Transaction transaction(database, Access::Read);
    QList<MachineRecord> records;
    for (const Snapshot& snapshot : snapshots)
        records << recordOf(database, snapshot, origin);
    return records;
}

QString acknowledge(Database& database, const Snapshot& snapshot, const Finding& finding, const QString& reason)
{
    Transaction transaction(database, Access::Write);
    const bool withdraws = reason.trimmed().isEmpty();
    QString news;
    if (!withdraws && !recognise(database, snapshot).contains(finding.deviceId)) {
        if (needsHostName(snapshot))
            refuse("acknowledgements are kept in the inventory, and this file cannot be matched to a card there. Add "
                   "it with `dieshot-cli inventory add FILE --host NAME`, and then acknowledge the finding on that "
                   "host, with `dieshot-cli doctor --inventory NAME` in place of `--from FILE`");
        news = "; added to the inventory: " + add(database, {withoutCommands(snapshot)}).text();
    }
    const CardId card = recognise(database, snapshot).value(finding.deviceId);
    if (card == 0)
        refuse("the inventory does not have this card");
    setAssets(database, card,
              {{fieldFor(finding.rule), withdraws ? QString() : textOf(acknowledgementOf(finding, reason))}});
    transaction.commit();
    return QString("card %1: %2 is %3acknowledged")
               .arg(QString::number(card), finding.rule, withdraws ? QString("no longer ") : QString())
        + news;
}

} // namespace dieshot::inventory
