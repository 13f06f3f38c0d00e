#pragma once

#include "core/backends/backend.h"
#include "core/backends/common/limited_context.h"

namespace dieshot {

/// The CUDA driver API: what programs see of each card or MIG slice.
std::unique_ptr<Backend> makeCudaBackend(const BackendOptions& options);

/// See `openComputeDevice`.
std::unique_ptr<ComputeDevice> openCudaDevice(const QString& identity);
std::unique_ptr<LimitedContext> openCudaContext(const QString& identity);

} // namespace dieshot
