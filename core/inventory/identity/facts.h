#pragma once

#include "core/inventory/identity/identity.h"
#include "core/inventory/store/database.h"
#include "core/model/snapshot.h"

namespace dieshot::inventory {

/// The few lasting readings by which a card or host is recognised and its history is told. Equal sets are stored once.

/// The properties whose change is recorded. Indices, device nodes and what varies with the load are not among them.
const QList<Key>& trackedKeys();

/// For each of the cards of one snapshot. A UUID or serial that two of them share is left out.
QList<Properties> factsOfCards(const QList<const Device*>& cards);
/// The identities that those facts give.
QList<Identity> identitiesOf(const QList<const Device*>& cards);
Properties factsOfHost(const Snapshot& snapshot);

/// Stores the facts unless they are there already, and returns their id.
qint64 keepFacts(Database& database, const Properties& facts);
Properties loadFacts(Database& database, qint64 id);
/// Unset where that row is damaged.
std::optional<Properties> factsIn(const QString& body);

QString digestOf(const QByteArray& bytes);

} // namespace dieshot::inventory
