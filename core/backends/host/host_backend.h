#pragma once

#include "core/backends/backend.h"

namespace dieshot {

/// Describes the machine, and its CPU as a device.
std::unique_ptr<Backend> makeHostBackend(const BackendOptions& options);

} // namespace dieshot
