#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// Where one of a machine's ranks should run.
struct RankPlace
{
    int rank = 0;
    Device gpu;
    /// The GPU's NUMA node; unset where the firmware does not tell.
    std::optional<int> numaNode;
    /// Whole cores, near the GPU where that can be; empty if the snapshot does not describe the processors.
    CpuList cpus = {};
    QString remark = {};
};

/// Rank r takes the GPU that DEVICE `rank` gives it. The ranks on one NUMA node divide its cores, as far as the
/// process that took the snapshot was allowed them. Empty without a GPU.
QList<RankPlace> placeRanks(const Snapshot& snapshot, int ranks);

} // namespace dieshot
