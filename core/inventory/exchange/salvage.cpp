#include "core/inventory/exchange/salvage.h"

#include "core/inventory/identity/facts.h"
#include "core/inventory/store/archive.h"
#include "core/inventory/store/times.h"

namespace dieshot::inventory {
namespace {

/// `scan` has the scan's id, its host's name, its time and its host's facts.
Snapshot rebuiltSnapshot(Database& database, const Row& scan)
{
    Snapshot snapshot;
    snapshot.takenAt = QDateTime::fromSecsSinceEpoch(scan.integer(2), Qt::UTC);
    snapshot.host = factsIn(scan.text(3)).value_or(Properties());
    Recorder(snapshot.host, "inventory").value("host.name"_key, scan.text(1));
    snapshot.backends << BackendStatus{
        "inventory", BackendState::Failed,
        "the stored snapshot was damaged, so only the values that the history tracks remain"};
    for (const Row& card : database.run("SELECT g.device, f.body FROM sightings g JOIN facts f ON f.id = g.facts "
                                        "WHERE g.scan = ? ORDER BY g.device",
                                        {scan.integer(0)}))
        snapshot.devices << Device{.id = card.text(0), .properties = factsIn(card.text(1)).value_or(Properties())};
    return snapshot;
}

} // namespace

QString Damage::summary() const
{
    constexpr qsizetype mostNamed = 5;
    return names.mid(0, mostNamed).join(", ")
        + (names.size() > mostNamed ? QString(" and %1 more").arg(names.size() - mostNamed) : QString());
}

Damage damageIn(Database& database)
{
    Damage damage;
    for (const Row& facts : database.run("SELECT id, digest, body FROM facts ORDER BY id")) {
        if (factsIn(facts.text(2)))
            continue;
        damage.names << QString("the facts numbered %1").arg(facts.integer(0));
        // Under another digest, so that a later scan with the lost facts stores them anew.
        damage.substitutes["facts"] << Row{{facts.integer(0), QString("lost %1").arg(facts.integer(0)), QString("{}")}};
    }

    Archive archive(database);
    for (const Row& scan :
         database.run("SELECT s.id, h.name, s.taken_at, f.body FROM scans s JOIN hosts h ON h.id = s.host "
                      "JOIN facts f ON f.id = s.facts ORDER BY s.id")) {
        if (archive.isWhole(scan.integer(0)))
            continue;
        damage.names << QString("the snapshot of %1 at %2 (scan %3)")
                            .arg(scan.text(1), localText(scan.integer(2)), QString::number(scan.integer(0)));
        damage.substitutes["archives"] << Row{
            {scan.integer(0), Cell(), Archive::bodyOf(rebuiltSnapshot(database, scan))}};
    }
    return damage;
}

} // namespace dieshot::inventory
