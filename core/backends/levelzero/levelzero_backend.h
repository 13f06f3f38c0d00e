#pragma once

#include "core/backends/backend.h"

namespace dieshot {

/// Intel's compute runtime and its management API, Sysman: every driver's cards, and their tiles.
std::unique_ptr<Backend> makeLevelzeroBackend(const BackendOptions& options);

/// See `openComputeDevice`. `uuid` is Level Zero's for a card or a tile.
std::unique_ptr<ComputeDevice> openLevelzeroDevice(const QString& uuid);

} // namespace dieshot
