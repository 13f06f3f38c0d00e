#pragma once

#include "core/backends/backend.h"

namespace dieshot {

/// Lists every display and accelerator function on the bus, whether or not a driver answers for it.
std::unique_ptr<Backend> makePciBackend(const BackendOptions& options);

} // namespace dieshot
