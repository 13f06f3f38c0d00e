#pragma once

#include "core/bench/cpu/cpu_team.h"
#include "core/bench/suite/ladder.h"

namespace dieshot {

/// Throws ComputeError for a benchmark that means nothing on a CPU.
std::unique_ptr<Workload> cpuWorkload(CpuTeam& team, const QString& id);

std::unique_ptr<Chase> chaseOnCpu(CpuTeam& team, size_t bytes);

} // namespace dieshot
