#pragma once

#include "core/backends/common/sys_folder.h"
#include "core/model/software.h"

namespace dieshot::stack {

/// The GPU drivers that the kernel has loaded.
QList<Software> kernelDrivers(const SysFolder& sysfs);

/// An entry per CUDA Toolkit and per ROCm among `roots`; one without a copy where there is none.
QList<Software> toolkits(const QStringList& roots, const QList<Installation>& hipRuntimes);

} // namespace dieshot::stack
