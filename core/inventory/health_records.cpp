#include "core/inventory/health_records.h"

#include "core/health/doctor.h"
#include "core/inventory/adding.h"
#include "core/inventory/asset_values.h"
#include "core/inventory/assets.h"
#include "core/inventory/facts.h"
#include "core/inventory/past.h"
#include "core/model/redact.h"

namespace dieshot::inventory {
namespace {

using namespace health;

const QString ofAFailure = QStringLiteral("failure: ");

QString fieldFor(const QString& rule)
{
    return assetName("acknowledged " + rule);
}

CardRecord recordOf(Database& database, CardId card, Span span)
{
    static const QHash<QString, QString> rulesByField = [] {
        QHash<QString, QString> rules;
        for (const QString& rule : ruleIds())
            rules.insert(fieldFor(rule), rule);
        return rules;
    }();
    CardRecord record{card};
    for (const Row& row : database.run(
             "SELECT a.name, a.value FROM records r JOIN assets a ON a.record = r.id WHERE r.card = ?", {card})) {
        const bool isOfAFailure = row.text(1).startsWith(ofAFailure);
        if (rulesByField.contains(row.text(0)))
            record.acknowledgements.insert(rulesByField[row.text(0)],
                                           {row.text(1).mid(isOfAFailure ? ofAFailure.size() : 0),
                                            isOfAFailure ? Severity::Failure : Severity::Warning});
    }

    const QString scans = " FROM records r JOIN sightings g ON g.record = r.id JOIN scans s ON s.id = g.scan ";
    const QString within = " WHERE r.card = ? AND s.taken_at BETWEEN ? AND ? ";
    const QList<Cell> bounds{card, span.first, span.last};
    for (const Row& row :
         database.run("SELECT g.facts, max(s.taken_at)" + scans + within + "GROUP BY g.facts ORDER BY 2 DESC", bounds))
        record.states.emplace_back(QDateTime::fromSecsSinceEpoch(row.integer(1), Qt::UTC),
                                   loadFacts(database, row.integer(0)));
    for (const Row& row : database.run("SELECT b.benchmark, b.via, b.value" + scans
                                           + "JOIN results b ON b.scan = g.scan AND b.device = g.device" + within,
                                       bounds))
        record.speeds[{row.text(0), row.text(1)}] << row.real(2);
    return record;
}

QStringList vanishedFrom(Database& database, HostId host, const Snapshot& snapshot, const MachineRecord& record,
                         Span span)
{
    // Only the bus lists every card. Of another tool's output, the store has judged what it covers.
    const BackendStatus* bus = snapshot.backend("pci");
    const bool listsAll = bus && bus->state == BackendState::Ok && !snapshot.host.contains("host.partial"_key);
    QStringList cards;
    for (const Row& row : database.run(
             "SELECT c.id, c.name, c.last_seen, c.in_host FROM cards c JOIN records r ON r.id = c.id WHERE c.host = ? "
             "AND r.retired_at IS NULL AND c.last_seen BETWEEN ? AND ? ORDER BY c.id",
             {host, span.first, span.last})) {
        if ((listsAll || row.integer(3) == 0) && std::ranges::count(record.cards, row.integer(0), &CardRecord::id) == 0)
            cards << QString("card %1, %2, last seen %3")
                         .arg(QString::number(row.integer(0)), row.text(1), localText(row.integer(2)));
    }
    return cards;
}

} // namespace

QList<MachineRecord> recordsOf(Database& database, const QList<Snapshot>& snapshots)
{
    const Transaction transaction(database, Access::Read);
    QList<MachineRecord> records;
    for (const Snapshot& snapshot : snapshots) {
        MachineRecord& record = records.emplace_back();
        const Span before{snapshot.takenAt.addDays(-recalledDays).toSecsSinceEpoch(),
                          snapshot.takenAt.toSecsSinceEpoch() - 1};
        const QMap<QString, CardId> cards = recognise(database, snapshot);
        for (qsizetype i = 0; i < snapshot.devices.size(); ++i) {
            if (cards.contains(snapshot.devices[i].id))
                record.cards.insert(i, recordOf(database, cards[snapshot.devices[i].id], before));
        }
        const auto host = hostNamed(database, snapshot.hostName());
        record.isKnownHost = host.has_value();
        if (host)
            record.vanished = vanishedFrom(database, *host, snapshot, record, before);
    }
    return records;
}

QString acknowledge(Database& database, const Snapshot& snapshot, const QString& deviceId, const QString& rule,
                    const Acknowledgement& acknowledgement)
{
    Transaction transaction(database, Access::Write);
    const bool withdraws = acknowledgement.reason.trimmed().isEmpty();
    QString news;
    if (!withdraws && !recognise(database, snapshot).contains(deviceId)) {
        if (snapshot.host.text("host.name"_key).value_or("redacted") == "redacted" || snapshot.isExample())
            refuse("the inventory keeps acknowledgements, and lacks this card; store it with `inventory add FILE "
                   "--host NAME`");
        news = "; stored " + add(database, {withoutCommands(snapshot)}).text();
    }
    const CardId card = recognise(database, snapshot).value(deviceId);
    if (card == 0)
        refuse("the inventory does not have this card");
    const QString prefix = acknowledgement.severity == Severity::Failure ? ofAFailure : QString();
    setAssets(database, card, {{fieldFor(rule), withdraws ? QString() : prefix + acknowledgement.reason.trimmed()}});
    transaction.commit();
    return QString("card %1: %2 is %3acknowledged")
               .arg(QString::number(card), rule, withdraws ? QString("no longer ") : QString())
        + news;
}

} // namespace dieshot::inventory
