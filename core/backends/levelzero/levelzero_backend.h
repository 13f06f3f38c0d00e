#pragma once

#include "core/backends/backend.h"

namespace dieshot {

/// Intel's compute runtime and its management API, Sysman: every driver's cards, and their tiles.
std::unique_ptr<Backend> makeLevelzeroBackend(const BackendOptions& options);

} // namespace dieshot
