#include "core/inventory/edit/undo.h"

#include "core/inventory/edit/derive.h"
#include "core/inventory/edit/hosts.h"
#include "core/inventory/identity/host_identity.h"
#include "core/inventory/identity/matching.h"
#include "core/inventory/store/edit_log.h"
#include "core/inventory/store/times.h"

#include <map>
#include <set>

namespace dieshot::inventory {
namespace {

bool bearsOnMatching(const RowChange& change)
{
    const bool changesCard = change.table->name == u"records"
        && (!change.before || !change.after || change.before->integer(1) != change.after->integer(1));
    return changesCard || change.table->name == u"sightings";
}

/// Nothing is derived from whether a host is retired.
bool onlyRetiresAHost(const RowChange& change)
{
    return change.table->name == u"hosts" && change.before && change.after
        && change.before->text(1) == change.after->text(1);
}

/// Edits are undone from the latest back, so all that has happened since this one is scans. They may have brought a
/// deleted card or host back under a new id, or have shown that two cards which were parted really are two.
class Reversal
{
public:
    Reversal(Database& database, qint64 edit, CardId latestRecord, ScanId latestScan)
        : m_database(&database), m_latestRecord(latestRecord), m_latestScan(latestScan)
    {
        for (const Row& row :
             database.run("SELECT name, body FROM edit_rows WHERE edit = ? ORDER BY place DESC", {edit}))
            m_changes << RowChange::parse(database, row.text(0), row.text(1));
    }

    /// Returns a remark where the edit had to stay.
    QString run()
    {
        const std::set<std::pair<CardId, CardId>> parted = partedCards();
        for (const auto& [card, other] : parted) {
            if (scanShowingBoth(*m_database, card, other))
                return QString("a scan since then shows both card %1 and card %2, so they stay separate")
                    .arg(card)
                    .arg(other);
        }
        noteSubjects();
        for (const RowChange& change : std::as_const(m_changes))
            reverse(change);
        for (const auto& [card, other] : parted) {
            if (cardOf(other) == other) // A split has made it, and it may have been seen since.
                handOver(other, {card}, card);
        }
        joinReturnedHosts();
        partScansOfJoinedHosts();
        noteSubjects();
        derive();
        if (std::ranges::any_of(m_changes, bearsOnMatching))
            joinReturnedCards();
        return {};
    }

private:
    std::optional<CardId> cardOf(CardId record) const
    {
        return m_database->integer("SELECT card FROM records WHERE id = ?", {record});
    }

    /// Gives each of the card's sightings to the record among `others` that a scan would have taken it for, or else to
    /// `record`. The card goes when it is derived.
    void handOver(CardId card, const QList<CardId>& others, CardId record)
    {
        QHash<qint64, CardId> recordByFacts;
        for (const Sighting& each : sightingsOf(*m_database, card)) {
            if (!recordByFacts.contains(each.factsId))
                recordByFacts.insert(each.factsId,
                                     matchAmong(*m_database, each, others).value_or(Match{0, record}).record);
            m_database->run("UPDATE sightings SET record = ? WHERE scan = ? AND device = ?",
                            {recordByFacts[each.factsId], each.moment.scan, each.deviceId});
        }
    }

    /// The pairs of cards that were one before the edit.
    std::set<std::pair<CardId, CardId>> partedCards() const
    {
        std::set<std::pair<CardId, CardId>> pairs;
        for (const RowChange& change : m_changes) {
            const QString name = change.table->name == u"records" ? QString("card") : QString("record");
            const qsizetype column = change.table->columns.indexOf(name);
            if (!change.before || !change.after || column < 0)
                continue;
            const auto card = cardOf(change.before->integer(column));
            const auto other = cardOf(change.after->integer(column));
            if (card && other && card != other)
                pairs.emplace(*card, *other);
        }
        return pairs;
    }

    /// Collects the cards and hosts whose derived rows the edit bears on.
    void noteSubjects()
    {
        std::set<CardId> records;
        for (const RowChange& change : std::as_const(m_changes)) {
            const QString& table = change.table->name;
            for (const std::optional<Row>& row : {change.before, change.after}) {
                if (row && table == u"assets")
                    m_ownersOfAssets.insert(row->integer(0));
                else if (row && table == u"hosts" && !onlyRetiresAHost(change))
                    m_hosts.insert(row->integer(0));
                else if (row && table == u"sightings")
                    records.insert(row->integer(2));
                else if (row && table == u"records")
                    records.insert({row->integer(0), row->integer(1)});
            }
        }
        for (const CardId record : records)
            m_cards.insert({record, cardOf(record).value_or(record)});
        for (const HostId host : m_hosts) {
            const QList<CardId> cards = cardsEverIn(*m_database, host);
            m_cards.insert(cards.begin(), cards.end());
        }
    }

    void reverse(const RowChange& change)
    {
        const Table& table = *change.table;
        const QString where = " WHERE " + table.columns.first(table.keySize).join(" = ? AND ") + " = ?";
        const QList<Cell> key = change.either().cells.first(table.keySize);
        if (!change.before) {
            if (table.name != u"records")
                m_database->run("DELETE FROM " + table.name + where, key);
            return;
        }
        if (table.name == u"hosts")
            makeRoomFor(change);
        if (!change.after) {
            // A later scan may have given a name to another host, or have told this host's ids anew.
            if (table.name.startsWith(u"host_"))
                m_database->run("DELETE FROM " + table.name + where, key);
            m_database->insert(table.name, {*change.before});
            noteReturnedHost(change);
            return;
        }
        for (qsizetype column = table.keySize; column < table.columns.size(); ++column) {
            if (change.before->cells[column] != change.after->cells[column])
                m_database->run("UPDATE " + table.name + " SET " + table.columns[column] + " = ?" + where,
                                QList{change.before->cells[column]} + key);
        }
    }

    /// Another host may have come to bear the name that this one gets back.
    void makeRoomFor(const RowChange& change)
    {
        const Row& host = *change.before;
        if (change.after && change.after->text(2) == host.text(2))
            return;
        const auto holder = hostWithMainName(*m_database, host.text(2));
        if (!holder || holder == host.integer(0))
            return;
        const QString name = unusedHostName(*m_database, host.text(1));
        m_database->run("UPDATE hosts SET name = ?, folded = ? WHERE id = ?", {name, name.toCaseFolded(), *holder});
        m_hosts.insert(*holder);
        if (!change.after)
            m_returnedHosts.emplace(*holder, host.integer(0));
    }

    /// A deleted host may also have returned under one of its aliases.
    void noteReturnedHost(const RowChange& change)
    {
        const Row& row = *change.before;
        if (change.table->name == u"hosts")
            m_restoredHosts.insert(row.integer(0));
        if (change.table->name != u"host_names" || !m_restoredHosts.contains(row.integer(2)))
            return;
        if (const auto holder = hostWithMainName(*m_database, row.text(0)); holder && holder != row.integer(2))
            m_returnedHosts.emplace(*holder, row.integer(2));
    }

    void joinReturnedHosts()
    {
        for (const auto& [returned, restored] : m_returnedHosts) {
            if (!HostIdentity::stored(*m_database, restored).differsFrom(HostIdentity::stored(*m_database, returned)))
                joinHosts(*m_database, restored, returned);
        }
        m_database->run("DELETE FROM host_names WHERE folded IN (SELECT folded FROM hosts)");
    }

    /// The scans that have come while two hosts were one go to the host whose name their machine bore.
    void partScansOfJoinedHosts()
    {
        const auto moved = std::ranges::find_if(
            m_changes, [](const RowChange& change) { return change.table->name == u"scans" && change.after; });
        if (moved == m_changes.end())
            return;
        const HostId restored = moved->before->integer(1);
        Archive archive(*m_database);
        for (const ScanId scan : m_database->integers("SELECT id FROM scans WHERE host = ? AND id > ?",
                                                      {moved->after->integer(1), m_latestScan})) {
            const Snapshot snapshot = archive.snapshot(scan);
            for (const Reading& name : snapshot.host.readings("host.name"_key)) {
                if (!name.outcome || name.source == "inventory"
                    || hostNamed(*m_database, name.outcome->text().value_or(QString())) != restored)
                    continue;
                m_database->run("UPDATE scans SET host = ? WHERE id = ?", {restored, scan});
            }
        }
    }

    void derive()
    {
        // A card that has become part of another gives up its derived rows first.
        QList<CardId> cards(m_cards.begin(), m_cards.end());
        std::ranges::stable_partition(cards, [this](CardId card) { return cardOf(card) != card; });
        deriveCards(*m_database, cards);
        for (const CardId record : m_ownersOfAssets) {
            if (const auto card = cardOf(record); card && !m_cards.contains(*card))
                deriveAssets(*m_database, *card);
        }
        for (const HostId host : m_hosts)
            deriveHost(*m_database, host);
    }

    /// A scan since the edit may have made a new record of a card that was deleted, or was taken for part of another.
    void joinReturnedCards()
    {
        QList<CardId> older;
        for (const CardId card : m_cards) {
            if (card <= m_latestRecord && cardOf(card) == card)
                older << card;
        }
        for (const CardId newer :
             m_database->integers("SELECT id FROM cards WHERE id > ? ORDER BY id", {m_latestRecord})) {
            const auto match = matchAmong(*m_database, milestonesOf(*m_database, newer).first(), older);
            if (match && !scanShowingBoth(*m_database, match->card, newer)) {
                handOver(newer, {match->card}, match->record);
                deriveCards(*m_database, {newer, match->card});
            }
        }
    }

    Database* m_database;
    CardId m_latestRecord;
    ScanId m_latestScan;
    /// The last comes first.
    QList<RowChange> m_changes;
    std::set<CardId> m_cards;
    std::set<CardId> m_ownersOfAssets;
    std::set<HostId> m_hosts;
    std::set<HostId> m_restoredHosts;
    /// The deleted host that bore its name, for each host that a later scan has made.
    std::map<HostId, HostId> m_returnedHosts;
};

} // namespace

QString undo(Database& database)
{
    Transaction transaction(database, Access::Write);
    const QList<Row> edits
        = database.run("SELECT id, made_at, made_by, summary, latest_record, latest_scan FROM edits WHERE "
                       "undone_at IS NULL ORDER BY id DESC LIMIT 1");
    if (edits.isEmpty())
        refuse("the inventory has no edit to undo");
    const Row& edit = edits.first();
    const QString remark = Reversal(database, edit.integer(0), edit.integer(4), edit.integer(5)).run();
    database.run("UPDATE edits SET undone_at = ?, undone_by = ? WHERE id = ?", {now(), userName(), edit.integer(0)});
    transaction.commit();
    const QString what
        = QString("the edit by %1 at %2 (%3)").arg(edit.text(2), localText(edit.integer(1)), edit.text(3));
    return remark.isEmpty() ? "undid " + what : "skipped " + what + ": " + remark;
}

} // namespace dieshot::inventory
