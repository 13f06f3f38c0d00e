#pragma once

#include "core/backends/common/sys_folder.h"
#include "core/model/numa.h"

namespace dieshot {

/// A kernel without NUMA gives one node. Empty where the tree does not describe the processors.
QList<NumaNode> readNumaNodes(const SysFolder& sysfs);

} // namespace dieshot
