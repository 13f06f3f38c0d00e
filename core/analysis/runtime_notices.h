#pragma once

#include "core/model/snapshot.h"

/// How a card stands with its vendor's compute runtime: CUDA, HIP or Level Zero.
namespace dieshot {

/// Gives each device that its vendor's runtime does not list the reason, as its missing index, and each AMD
/// device the version of the HIP runtime.
void explainRuntimeViews(Snapshot& snapshot);

/// Whether a runtime was kept from the device, lest it or a neighbour wake up.
bool needsWaking(const Device& device);

/// What would surprise someone who runs a program on the device.
QStringList runtimeNotices(const Device& device);

} // namespace dieshot
