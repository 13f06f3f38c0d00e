#pragma once

#include "core/backends/backend.h"

namespace dieshot {

/// Every OpenCL platform's view of each device. A second view of one device has the source "opencl#2".
std::unique_ptr<Backend> makeOpenclBackend(const BackendOptions& options);

/// See `openComputeDevice`. `identity` is the device's `opencl.index`.
std::unique_ptr<ComputeDevice> openOpenclDevice(const QString& identity);

} // namespace dieshot
