#include "core/inventory/edit/adding.h"

#include "core/health/doctor.h"
#include "core/importers/import.h"
#include "core/inventory/edit/attempts.h"
#include "core/inventory/edit/derive.h"
#include "core/inventory/edit/hosts.h"
#include "core/inventory/edit/waiting_rows.h"
#include "core/inventory/identity/coverage.h"
#include "core/inventory/identity/facts.h"
#include "core/inventory/identity/matching.h"
#include "core/inventory/query/questions.h"
#include "core/inventory/store/times.h"
#include "core/model/backend_list.h"
#include "core/model/redact.h"
#include "core/model/snapshot_format.h"
#include "core/text/plain_text.h"

namespace dieshot::inventory {
namespace {

QString hostNameOf(const NewScan& newScan)
{
    const QString own = newScan.snapshot.host.text("host.name"_key).value_or(QString());
    if (newScan.host.trimmed().isEmpty() && own == maskedText)
        refuse("its host's name is masked; give one with --host");
    const QString name = (newScan.host.trimmed().isEmpty() ? own : newScan.host).trimmed();
    if (name.isEmpty())
        refuse("it names no host; give one with --host");
    return checkedHostName(name);
}

QString toolsOf(const Snapshot& snapshot)
{
    QStringList tools;
    for (const BackendStatus& backend : snapshot.backends)
        tools << (findBackend(backend.name) ? QString("dieshot") : backend.name);
    tools.removeDuplicates();
    return tools.isEmpty() ? QString("dieshot") : tools.join(", ");
}

/// A digest of the snapshot without its time, and without its host's name, which may have come from the file or from
/// the user.
QString contentDigest(Snapshot snapshot)
{
    snapshot.takenAt = {};
    snapshot.host.remove("host.name"_key);
    return digestOf(writeSnapshot(snapshot));
}

/// The time of a stored scan that this one repeats: one of the same time or, where the time is only that of a file,
/// the one just before or after it.
std::optional<Time> timeOfRepeated(Database& database, HostId host, const NewScan& newScan, const QString& digest)
{
    const QString scans = "SELECT id, taken_at, digest, tools FROM scans WHERE host = ? AND taken_at ";
    const QList<Cell> parameters{host, newScan.snapshot.takenAt.toSecsSinceEpoch()};
    QList<Row> rows = database.run(scans + "= ?", parameters);
    if (newScan.isTimeGuessed) {
        rows << database.run(scans + "<= ? ORDER BY taken_at DESC, id DESC LIMIT 1", parameters)
             << database.run(scans + "> ? ORDER BY taken_at, id LIMIT 1", parameters);
    }
    Archive archive(database);
    for (const Row& row : std::as_const(rows)) {
        // A release with other card tables has derived other figures from the same file, and stored another digest.
        if (row.text(2) == digest
            || (row.text(3) == toolsOf(newScan.snapshot) && archive.isWhole(row.integer(0))
                && contentDigest(archive.snapshot(row.integer(0))) == digest))
            return row.integer(1);
    }
    return std::nullopt;
}

HostId keepHost(Database& database, const NewScan& newScan)
{
    const QString given = newScan.host.trimmed();
    if (newScan.isCollected)
        return keepHostOf(database, newScan.snapshot, given);
    const bool isOwnName = given.compare(newScan.snapshot.hostName(), Qt::CaseInsensitive) == 0;
    return given.isEmpty() || isOwnName ? keepHostOf(database, newScan.snapshot, {}) : keepHostNamed(database, given);
}

/// Whether a card's failure is that of the whole scan: its vendor's software has broken down, and has read no card. A
/// card that is off the bus says nothing of any other, whoever made it.
bool failsTheScan(const Snapshot& snapshot, const Device& card, const QString& rule)
{
    const auto makerOf = [](const Device& device) { return device.properties.text("vendor"_key); };
    const auto hasBrokenDown = [&](const BackendStatus& backend) {
        return backend.isBroken() && backend.cause != Cause::CutShort && vendorOfSource(backend.name) == makerOf(card);
    };
    const auto wasRead = [&](const Device* other) {
        const DeviceStatus status = other->status().value_or(DeviceStatus::Ok);
        return (status == DeviceStatus::Ok || status == DeviceStatus::Asleep)
            && (rule == "setup.bus" || makerOf(*other) == makerOf(card));
    };
    return rule.startsWith(u"setup.") && std::ranges::any_of(snapshot.backends, hasBrokenDown)
        && std::ranges::none_of(snapshot.devicesOf(DeviceKind::Gpu), wasRead);
}

void noteBrokenDriver(Database& database, const Snapshot& snapshot, const Receipt& receipt)
{
    if (std::ranges::none_of(snapshot.backends, &BackendStatus::isBroken))
        return;
    for (const health::Finding& finding : health::examineMachine(snapshot, {})) {
        const Device* card = snapshot.device(finding.deviceId);
        if (finding.severity == health::Severity::Failure && (!card || failsTheScan(snapshot, *card, finding.rule))) {
            addFailedAttempt(database, receipt.host, receipt.at, AttemptCause::Broken, finding.message);
            return;
        }
    }
}

void keepResults(Database& database, ScanId scan, const Snapshot& snapshot)
{
    for (const BenchmarkResult& result : snapshot.benchmarks) {
        if (result.isTrustworthy() && !result.isLegacy)
            database.run("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?)",
                         {scan, result.device, result.id, result.via, nameOf(result.unit), result.outcome->value});
    }
}

/// Returns the sightings by their cards, and counts the new cards.
QMap<CardId, Sighting> keepSightings(Database& database, HostId host, ScanId scan, const Snapshot& snapshot,
                                     Receipt& receipt)
{
    const QList<const Device*> devices = cardsIn(snapshot);
    const QList<Properties> facts = factsOfCards(devices);
    QList<Identity> identities;
    for (const Properties& each : facts)
        identities << identityOf(each);

    QMap<CardId, Sighting> cards;
    for (std::optional<Match> match : matchCards(database, host, receipt.at, identities)) {
        if (!match) {
            const CardId id = database.newId("records");
            database.run("INSERT INTO records VALUES (?, ?, NULL, NULL)", {id, id});
            match = Match{id, id};
            ++receipt.newCards;
        }
        const qsizetype i = cards.size();
        const qint64 factsId = keepFacts(database, facts[i]);
        database.run("INSERT INTO sightings VALUES (?, ?, ?, ?)", {scan, devices[i]->id, match->record, factsId});
        cards.insert(
            match->card,
            {{receipt.at, scan}, host, receipt.host, devices[i]->id, match->record, factsId, facts[i], identities[i]});
    }
    return cards;
}

} // namespace

QString Receipt::text() const
{
    if (!isNew)
        return QString("%1: the inventory has this scan already, dated %2").arg(host, localText(at));
    return QString("%1 at %2: %3, %4 new").arg(host, localText(at), counted(cards, "card"), QString::number(newCards));
}

QList<NewScan> readNewScans(const QByteArray& bytes, const QDateTime& fallbackTime)
{
    const auto snapshots = importSnapshots(bytes);
    if (!snapshots)
        refuse(snapshots.error());
    QList<NewScan> scans;
    for (const Snapshot& snapshot : *snapshots) {
        scans << NewScan{.snapshot = snapshot, .isTimeGuessed = !snapshot.takenAt.isValid()};
        if (scans.last().isTimeGuessed)
            scans.last().snapshot.takenAt = fallbackTime;
    }
    return scans;
}

bool needsHostName(const Snapshot& snapshot)
{
    return snapshot.host.text("host.name"_key).value_or(maskedText) == maskedText || snapshot.isExample();
}

bool isDatedInTheFuture(const Snapshot& snapshot)
{
    // Other tools print the local time without its zone.
    const Time leeway = toolsOf(snapshot) == "dieshot" ? 600 : 26 * 3600;
    return snapshot.takenAt.toSecsSinceEpoch() > now() + leeway;
}

void check(const NewScan& newScan)
{
    hostNameOf(newScan);
    if (newScan.snapshot.isExample() && newScan.host.isEmpty())
        refuse("it is an example; to add it all the same, name a host with `dieshot-cli inventory add --host NAME`");
    if (isDatedInTheFuture(newScan.snapshot) && !newScan.isTimeGiven)
        refuse(QString("its time, %1, is in the future, so it would hide every later scan; give its true time with "
                       "`dieshot-cli inventory add --at TIME`")
                   .arg(localText(newScan.snapshot.takenAt.toSecsSinceEpoch())));
}

Receipt add(Database& database, const NewScan& newScan)
{
    check(newScan);
    Snapshot snapshot = newScan.snapshot;
    const QString digest = contentDigest(snapshot);

    Transaction transaction(database, Access::Write);
    const HostId host = keepHost(database, newScan);
    Receipt receipt{.host = database.text("SELECT name FROM hosts WHERE id = ?", {host}),
                    .at = snapshot.takenAt.toSecsSinceEpoch(),
                    .cards = cardsIn(snapshot).size()};
    if (const auto earlier = timeOfRepeated(database, host, newScan, digest)) {
        receipt.at = *earlier;
        receipt.isNew = false;
        transaction.commit(); // The host may have a new alias.
        return receipt;
    }
    if (snapshot.host.text("host.name"_key) != receipt.host)
        Recorder(snapshot.host, "inventory").value("host.name"_key, receipt.host);

    const ScanId scan = database.newId("scans");
    database.run("INSERT INTO scans VALUES (?, ?, ?, ?, ?, ?, ?)",
                 {scan, host, receipt.at, toolsOf(snapshot),
                  newScan.isPartial || snapshot.host.contains("host.partial"_key)
                      ? QString()
                      : listersOf(snapshot, newScan.isComplete).join(u' '),
                  digest, keepFacts(database, factsOfHost(snapshot))});
    Archive archive(database);
    archive.keep(scan, snapshot);
    keepResults(database, scan, snapshot);
    const QMap<CardId, Sighting> seen = keepSightings(database, host, scan, snapshot, receipt);
    joinWaitingRows(database, deriveAfterScan(database, archive, host, {receipt.at, scan}, seen));
    noteBrokenDriver(database, snapshot, receipt);
    transaction.commit();
    return receipt;
}

} // namespace dieshot::inventory
