#pragma once

#include "app/common/arguments.h"
#include "app/common/exit_status.h"

/// Running and printing benchmarks, for every command that does.
namespace dieshot::cli {

struct MeasuredMachine
{
    Snapshot snapshot;
    /// WorkFailed if nothing was measured, a benchmark broke down, an output was wrong or the run was interrupted.
    ExitStatus status;
    bool wasInterrupted = false;
};

enum class WithoutGpu { MeasureTheCpu, MeasureNothing };

/// Probes this machine and measures the chosen devices, with progress on standard error. Ctrl-C keeps what has been
/// measured.
MeasuredMachine measureMachine(const CliArguments& arguments, WithoutGpu otherwise = WithoutGpu::MeasureTheCpu);

/// A burn-in's course, or a transfer's rate by size; empty for other results.
QList<QStringList> detailTable(const BenchmarkResult& result);

/// With a header; empty without results.
QList<QStringList> benchmarkTable(const QList<BenchmarkResult>& results);

} // namespace dieshot::cli
