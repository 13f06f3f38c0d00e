#pragma once

#include "core/bench/sampler.h"
#include "core/model/benchmark.h"

namespace dieshot {

/// Runs one benchmark of the catalog on the device. Throws ComputeError.
Measurement runBenchmark(const QString& id, ComputeDevice& device, const ReportProgress& progress);

} // namespace dieshot
