#pragma once

#include "core/platform/program_pool.h"

namespace dieshot::inventory {

struct SlurmNode
{
    QString name;
    QString partition = {};
    /// As its configuration says.
    int gpus = 0;
    int memoryMiB = 0;
    /// Why no job can run there; empty if one can.
    QString whyDown = {};
};

/// The nodes that `names` gives, which may hold ranges such as n[01-04]. Without names, those with GPUs, or all if the
/// cluster declares none.
QList<SlurmNode> slurmNodes(const QStringList& names, std::chrono::milliseconds deadline);

/// A short job that does not wait in the queue. Without its GPUs it fits beside other jobs, but may not see every card.
platform::ProgramPool::Command slurmScan(const SlurmNode& node, bool asksForGpus, int seconds);

} // namespace dieshot::inventory
