#pragma once

#include "core/model/properties.h"

namespace dieshot {

/// Records the processor's model, cores and caches, and the machine's NUMA nodes, from hwloc.
void readCpuLayout(const Recorder& cpu, const Recorder& host);

} // namespace dieshot
