#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// Adds what follows from the readings: architecture, cores and theoretical peaks. It also withdraws
/// readings that mean nothing for the kind of device, and gives each basic property that no source
/// mentioned its reason.
void addDerivedProperties(Snapshot& snapshot);

} // namespace dieshot
