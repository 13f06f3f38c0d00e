#include "core/inventory/edit/hosts.h"

#include "core/inventory/edit/derive.h"
#include "core/inventory/query/questions.h"
#include "core/inventory/store/edit_log.h"
#include "core/inventory/store/times.h"

#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

void dropAlias(Database& database, const QString& name)
{
    database.run("DELETE FROM host_names WHERE folded = ?", {name.toCaseFolded()});
}

/// A host's main name cannot be another's alias.
void keepAlias(Database& database, HostId host, const QString& name)
{
    if (hostWithMainName(database, name))
        return;
    dropAlias(database, name);
    database.run("INSERT INTO host_names VALUES (?, ?, ?)", {name.toCaseFolded(), name, host});
}

void setMainName(Database& database, HostId host, const QString& name)
{
    const QString old = loadHost(database, host).name;
    dropAlias(database, name);
    database.run("UPDATE hosts SET name = ?, folded = ? WHERE id = ?", {name, name.toCaseFolded(), host});
    keepAlias(database, host, old);
    deriveCards(database, cardsEverIn(database, host));
}

HostId makeHost(Database& database, const QString& name)
{
    const HostId id = database.newId("hosts");
    dropAlias(database, name);
    database.run("INSERT INTO hosts VALUES (?, ?, ?, NULL)", {id, name, name.toCaseFolded()});
    return id;
}

/// The host's name in what ssh was given. A numeric address is none, unless the machine has no name of its own.
QString nameIn(const QString& destination, const QString& ownName)
{
    static const QRegularExpression numeric(R"(^([\d.]+|localhost|.*:.*:.*)$)");
    static const QRegularExpression userAndPort(R"(^(ssh://)?(.*@)?|^[^:]*\K:\d+$)");
    const QString given = QString(destination).remove(userAndPort).remove(userAndPort);
    return given.contains(numeric) && !ownName.isEmpty() && !ownName.startsWith(u"localhost") ? QString() : given;
}

/// Of two forms of one name, a new host takes the one that its own scans carry, unless another host has that.
QString nameForNewHost(Database& database, const QString& name, const QString& ownName)
{
    const bool isAlike = name.section(u'.', 0, 0).compare(ownName.section(u'.', 0, 0), Qt::CaseInsensitive) == 0;
    return isAlike && !hostNamed(database, ownName) ? checkedHostName(ownName) : unusedHostName(database, name);
}

void checkMayBeOne(Database& database, const Host& one, const Host& other)
{
    const QString start = QString("the inventory has a host \"%1\" already, and it is a different machine from %2: ")
                              .arg(other.name, one.name);
    const QString hardware = HostIdentity::stored(database, one.id).hardware;
    if (const QString theirs = HostIdentity::stored(database, other.id).hardware;
        !hardware.isEmpty() && !theirs.isEmpty() && hardware != theirs)
        refuse(start + "their firmware reports different ids");
    const QList<CardId> cards = cardsEverIn(database, one.id);
    if (std::ranges::none_of(cardsEverIn(database, other.id), [&](CardId card) { return cards.contains(card); }))
        refuse(start + "no card was ever seen in both");
}

} // namespace

QString checkedHostName(const QString& name)
{
    constexpr qsizetype longestName = 255;
    if (name.trimmed().isEmpty())
        refuse("a host's name cannot be empty");
    if (name.trimmed().size() > longestName)
        refuse(QString("its host's name is longer than %1 characters").arg(longestName));
    return name.trimmed();
}

QString unusedHostName(Database& database, const QString& name)
{
    QString unused = name;
    for (int number = 2; hostWithMainName(database, unused); ++number)
        unused = name + u'~' + QString::number(number);
    return unused;
}

HostId keepHostOf(Database& database, const Snapshot& snapshot, const QString& destination)
{
    const QString ownName = snapshot.host.text("host.name"_key).value_or(QString());
    const QString address = nameIn(destination, ownName);
    const QString name = checkedHostName(address.isEmpty() ? ownName : address);
    HostIdentity own = HostIdentity::of(snapshot);
    own.destination = destination;
    const auto known = matchHost(database, snapshot, address);
    const HostId id = known ? *known : makeHost(database, nameForNewHost(database, name, ownName));
    const Time lastSeen = database.integer("SELECT max(taken_at) FROM scans WHERE host = ?", {id}).value_or(0);
    const bool isLatest = snapshot.takenAt.toSecsSinceEpoch() >= lastSeen;
    const QString formerName = HostIdentity::stored(database, id).ownName;
    const bool wasRenamed = isLatest && formerName != own.ownName && hostWithMainName(database, formerName) == id;
    if (wasRenamed && name.toCaseFolded() == own.ownName && !hostWithMainName(database, name))
        setMainName(database, id, name);
    else if (!hostNamed(database, name) || !address.isEmpty())
        keepAlias(database, id, name);
    if (isLatest)
        own.keep(database, id);
    return id;
}

std::optional<HostId> hostReachedAs(Database& database, const QString& destination)
{
    // A host's own name may look like one with a user or a port.
    for (const QString& name : {destination, nameIn(destination, {})}) {
        if (const auto named = hostNamed(database, name))
            return named;
    }
    return database.integer("SELECT host FROM host_ids WHERE destination = ? ORDER BY host DESC", {destination});
}

HostId keepHostNamed(Database& database, const QString& name)
{
    const auto known = hostNamed(database, name);
    return known ? *known : makeHost(database, checkedHostName(name));
}

QString rename(Database& database, HostId host, const QString& name)
{
    const QString wanted = checkedHostName(name);
    Edit edit(database, "rename");
    const Host old = loadHost(database, host);
    const HostId other = hostWithMainName(database, wanted).value_or(host);
    if (other != host) {
        checkMayBeOne(database, old, loadHost(database, other));
        for (const QString& table : QStringList{"scans", "attempts", "host_ids"})
            edit.watch(table, "host IN (?, ?)", {host, other});
    }
    edit.watch("host_names");
    // The host that goes comes first, so that an undo has freed its name before it is put back.
    edit.watch("hosts", "id = ? AND id <> ?", {other, host});
    edit.watch("hosts", "id = ?", {host});
    if (other != host)
        joinHosts(database, host, other);
    setMainName(database, host, wanted);
    deriveHost(database, host);
    return edit.commit(other == host ? QString("host %1 is now called %2").arg(old.name, wanted)
                                     : QString("hosts %1 and %2 are now one host, called %2").arg(old.name, wanted));
}

void joinHosts(Database& database, HostId kept, HostId other)
{
    const Host joined = loadHost(database, other);
    if (joined.lastSeen >= loadHost(database, kept).lastSeen)
        HostIdentity::stored(database, other).keep(database, kept);
    for (const QString& table : QStringList{"scans", "attempts", "host_names", "milestones", "cards"})
        database.run("UPDATE " + table + " SET host = ? WHERE host = ?", {kept, other});
    database.run("DELETE FROM changes WHERE host = ?", {other});
    database.run("DELETE FROM hosts WHERE id = ?", {other});
}

} // namespace dieshot::inventory
