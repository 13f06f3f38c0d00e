#pragma once

#include "core/bench/sampler.h"
#include "core/model/benchmark.h"

/// Device-memory bandwidth, in bytes read plus bytes written per second.
namespace dieshot {

Measurement measureRead(ComputeDevice& device, const ReportProgress& progress);
Measurement measureWrite(ComputeDevice& device, const ReportProgress& progress);
Measurement measureCopy(ComputeDevice& device, const ReportProgress& progress);
Measurement measureTriad(ComputeDevice& device, const ReportProgress& progress);

/// The size of each of `buffers` equal buffers. Throws ComputeError where they would fit in the cache.
size_t bufferBytes(const Capacity& capacity, size_t buffers);

} // namespace dieshot
