#pragma once

#include "core/model/snapshot.h"

/// Whether a card is visible to its vendor's compute runtime (CUDA, HIP or Level Zero), and if not, why.
namespace dieshot {

/// Gives each device that its vendor's runtime does not list the reason, as its missing index, and each AMD
/// device the version of the HIP runtime.
void explainRuntimeViews(Snapshot& snapshot);

/// The reason why the device's runtime was not started, if that was to avoid waking this or another card.
std::optional<Missing> whyLeftAsleep(const Device& device);
inline bool needsWaking(const Device& device)
{
    return whyLeftAsleep(device).has_value();
}

/// What would surprise someone who runs a program on the device.
QStringList runtimeNotices(const Device& device);

} // namespace dieshot
