#pragma once

#include "core/bench/suite/workload.h"

namespace dieshot {

/// Writes patterns over most of the free memory, and reads every word back. Throws ComputeError.
Measurement checkMemory(Testbed& testbed, const ReportProgress& progress);

} // namespace dieshot
