#pragma once

#include "core/backends/backend.h"

namespace dieshot {

/// Every OpenCL platform's view of each device. A second view of one device has the source "opencl#2".
std::unique_ptr<Backend> makeOpenclBackend(const BackendOptions& options);

} // namespace dieshot
