#pragma once

#include "core/model/software.h"
#include "core/platform/program_pool.h"

namespace dieshot::stack {

/// nvcc, hipcc, clang and icpx, with every copy on the PATH or in one of `roots`, and no version yet.
QList<Software> findCompilers(const QStringList& roots);

/// Fills in the copy's version and targets when the pool runs.
void queryCompiler(platform::ProgramPool& pool, const QString& name, Installation& copy);

} // namespace dieshot::stack
