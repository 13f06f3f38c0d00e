#pragma once

#include "app/common/exit_status.h"
#include "core/bench/plan.h"
#include "core/probe/prober.h"

/// Runs benchmarks, for every command that does.
namespace dieshot::cli {

struct Measured
{
    QList<Snapshot> machines;
    /// WorkFailed if nothing was measured, a benchmark broke down, an output was wrong or the run was interrupted.
    ExitStatus status;
    bool wasInterrupted = false;
    /// A host could not be measured, or was lost during the run.
    bool hasMissedAHost = false;
    /// What tables call each of several hosts.
    QStringList labels = {};
};

enum class WithoutGpu { MeasureTheCpu, MeasureNothing };

/// Probes this machine and measures the devices that `selectors` name, with progress on standard error. Ctrl-C keeps
/// what has been measured.
Measured measureMachine(const ProbeOptions& probe, const QStringList& selectors, const BenchmarkOptions& options,
                        WithoutGpu otherwise = WithoutGpu::MeasureTheCpu);

/// Draws a bar on standard error, if that is a terminal.
void showProgress(double fraction, const QString& activity);
/// Removes the progress bar, mentions --force if a card was skipped for being in use, and works out the status.
Measured concluded(const QList<Snapshot>& machines, bool wasInterrupted);

} // namespace dieshot::cli
