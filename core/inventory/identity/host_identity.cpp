#include "core/inventory/identity/host_identity.h"

#include "core/inventory/identity/facts.h"
#include "core/model/redact.h"

namespace dieshot::inventory {
namespace {

bool agree(const QString& one, const QString& other)
{
    return !one.isEmpty() && one == other;
}

bool disagree(const QString& one, const QString& other)
{
    return !one.isEmpty() && !other.isEmpty() && one != other;
}

/// How a scan's cards compare with those that were last seen in a host.
enum class SharedCards {
    None,
    ByPlace, ///< One of a like model in the same slot, as any machine of the same order has.
    ByMark, ///< One with the same UUID or serial.
};

SharedCards sharedCards(Database& database, HostId host, const QList<Identity>& seen)
{
    SharedCards shared = SharedCards::None;
    for (const CardId card : database.integers("SELECT id FROM cards WHERE host = ?", {host})) {
        for (const Identity& identity : seen) {
            for (const QString& mark : identity.marks()) {
                if (cardsMarked(database, mark).contains(card))
                    return SharedCards::ByMark;
            }
        }
        const QList<Sighting> life = milestonesOf(database, card);
        if (!life.isEmpty() && std::ranges::any_of(seen, [&](const Identity& each) {
                return agree(each.slot, life.last().identity.slot) && !each.contradicts(life.last().identity);
            }))
            shared = SharedCards::ByPlace;
    }
    return shared;
}

/// Cards move, and clones share their ids and names, so it takes a card and an id or name together.
bool isProvenSame(Database& database, HostId host, const HostIdentity& own, const QList<Identity>& cards)
{
    const HostIdentity known = HostIdentity::stored(database, host);
    if (disagree(own.hardware, known.hardware))
        return false;
    const SharedCards shared = sharedCards(database, host, cards);
    if (known.ownName.isEmpty()) // It has only ever been named by a person, or by a release that kept no ids.
        return shared != SharedCards::None || cards.isEmpty();
    if (agree(own.hardware, known.hardware) || agree(own.boot, known.boot))
        return shared != SharedCards::None;
    return shared == SharedCards::ByMark && !disagree(own.machine, known.machine);
}

} // namespace

HostIdentity HostIdentity::of(const Snapshot& snapshot)
{
    const auto text = [&](const Key& key) {
        const QString value = snapshot.host.text(key).value_or(QString()).trimmed();
        return value == maskedText || snapshot.isExample() ? QString() : value;
    };
    const auto hash = [&](const Key& key) { return text(key).isEmpty() ? QString() : digestOf(text(key).toUtf8()); };
    return {hash("host.machine_id"_key), hash("host.hardware_id"_key), hash("host.boot_id"_key),
            text("host.name"_key).toCaseFolded()};
}

HostIdentity HostIdentity::stored(Database& database, HostId host)
{
    const QList<Row> rows
        = database.run("SELECT machine, hardware, boot, own_name, destination FROM host_ids WHERE host = ?", {host});
    return rows.isEmpty()
        ? HostIdentity()
        : HostIdentity{rows[0].text(0), rows[0].text(1), rows[0].text(2), rows[0].text(3), rows[0].text(4)};
}

void HostIdentity::keep(Database& database, HostId host) const
{
    const HostIdentity known = stored(database, host);
    const auto newer = [&](QString HostIdentity::* id) { return (this->*id).isEmpty() ? known.*id : this->*id; };
    database.run("DELETE FROM host_ids WHERE host = ?", {host});
    database.run("INSERT INTO host_ids VALUES (?, ?, ?, ?, ?, ?)",
                 {host, newer(&HostIdentity::machine), newer(&HostIdentity::hardware), newer(&HostIdentity::boot),
                  newer(&HostIdentity::ownName), newer(&HostIdentity::destination)});
}

bool HostIdentity::differsFrom(const HostIdentity& other) const
{
    return disagree(hardware, other.hardware) || (!agree(hardware, other.hardware) && disagree(machine, other.machine));
}

std::optional<HostId> hostWithMainName(Database& database, const QString& name)
{
    return database.integer("SELECT id FROM hosts WHERE folded = ?", {name.trimmed().toCaseFolded()});
}

std::optional<HostId> hostNamed(Database& database, const QString& name)
{
    const auto host = hostWithMainName(database, name);
    return host ? host
                : database.integer("SELECT host FROM host_names WHERE folded = ?", {name.trimmed().toCaseFolded()});
}

std::optional<HostId> matchHost(Database& database, const Snapshot& snapshot, const QString& address)
{
    const HostIdentity own = HostIdentity::of(snapshot);
    const QString name = address.isEmpty() ? snapshot.hostName() : address;
    const auto named = hostNamed(database, name);
    const bool differs = named && own.differsFrom(HostIdentity::stored(database, *named));
    // An address leads to whatever machine has it now. A former name may have been given to another.
    if (named && !address.isEmpty() && (!differs || hostWithMainName(database, name)))
        return named;

    const QList<Identity> cards = identitiesOf(cardsIn(snapshot));
    if (named && sharedCards(database, *named, cards) == SharedCards::ByMark)
        return named;

    // A known name outweighs a machine id, since a card may have moved between two clones.
    QList<HostId> candidates = database.integers(
        "SELECT host FROM host_ids WHERE (hardware = ? AND hardware <> '') OR (boot = ? AND boot <> '') "
        "OR (own_name = ? AND own_name <> '') OR (machine = ? AND machine <> '') ORDER BY host",
        {own.hardware, own.boot, own.ownName, named ? QString() : own.machine});
    if (const auto byOwnName = hostNamed(database, own.ownName); byOwnName && !candidates.contains(*byOwnName))
        candidates << *byOwnName;
    for (const HostId host : std::as_const(candidates)) {
        if (isProvenSame(database, host, own, cards))
            return host;
    }
    if (!differs)
        return named;
    // Two machines have one name, and this may be the second again, with other cards or with none that answers.
    for (const HostId host : std::as_const(candidates)) {
        const HostIdentity known = HostIdentity::stored(database, host);
        if (known.ownName == own.ownName && !own.differsFrom(known)
            && (agree(own.machine, known.machine) || agree(own.hardware, known.hardware)))
            return host;
    }
    return std::nullopt;
}

} // namespace dieshot::inventory
