#pragma once

#include "core/inventory/identity/sightings.h"
#include "core/inventory/store/archive.h"

namespace dieshot::inventory {

/// Each rebuilds, from scans, sightings and asset data, the tables that questions are answered from. They run within
/// the caller's transaction.

/// A card that was never seen is deleted, with its asset data.
void deriveCards(Database& database, const QList<CardId>& cards);
/// For a scan that has just been stored. Unless it is older than others, the work does not grow with their number.
/// Returns the cards that are new, have come back or moved, or have other facts than before.
QList<CardId> deriveAfterScan(Database& database, Archive& archive, HostId host, Moment moment,
                              const QMap<CardId, Sighting>& seen);
void deriveAssets(Database& database, CardId card);
void deriveHost(Database& database, HostId host);

/// The asset data of a card and of the records that were merged into it. Where both have a field, the card's own wins.
Assets assetsOf(Database& database, CardId card);

} // namespace dieshot::inventory
