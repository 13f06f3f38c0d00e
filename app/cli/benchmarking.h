#pragma once

#include "app/common/arguments.h"
#include "app/common/exit_status.h"

/// Running and printing benchmarks, for every command that does.
namespace dieshot::cli {

/// Probes this machine and measures the chosen devices, with progress on standard error.
Snapshot measureMachine(const CliArguments& arguments);

/// WorkFailed if nothing was measured, a benchmark broke down or an output was wrong.
ExitStatus statusOf(const QList<BenchmarkResult>& results);

/// With a header; empty without results.
QList<QStringList> benchmarkTable(const QList<BenchmarkResult>& results);

} // namespace dieshot::cli
