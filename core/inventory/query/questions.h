#pragma once

#include "core/inventory/identity/host_identity.h"
#include "core/inventory/query/filter.h"
#include "core/inventory/store/database.h"

namespace dieshot::inventory {

/// What the lab has now.

struct CardQuery
{
    Filter filter = {};
    /// A condition on `state` does so too.
    bool includesRetired = false;
    bool needsAllProperties = false;
    /// Further fields that the caller will read. An unknown one is refused, as it is in the filter.
    QList<Field> neededFields = {};
};

/// The cards that the query finds, ordered by host and slot.
QList<Card> findCards(Database& database, const CardQuery& query);
Card loadCard(Database& database, CardId id);

/// The card that an id, a UUID or its start, a serial or a tag names. With `id:`, `uuid:`, `serial:` or `tag:`
/// before it, the name is only that. Refuses a name that fits no card or several.
CardId theCard(Database& database, const QString& name);

/// Every host, ordered by name.
QList<Host> allHosts(Database& database);
Host loadHost(Database& database, HostId id);
/// Refuses a name that fits none.
HostId theHost(Database& database, const QString& name);

struct CardOrHost
{
    bool isHost = false;
    qint64 id = 0;
};

/// A card or a host. Where a name fits both, `card:` or `host:` before it decides.
CardOrHost theCardOrHost(Database& database, const QString& name);

} // namespace dieshot::inventory
