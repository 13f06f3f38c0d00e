#pragma once

#include "core/bench/suite/suite.h"

namespace dieshot {

/// Keeps the workload running for `seconds`, or until its output is wrong, and reports a point for each stretch.
Measurement burnIn(Workload& workload, double seconds, const ReadSensors& readSensors, const Suite::Report& report);

} // namespace dieshot
