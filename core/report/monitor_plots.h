#pragma once

#include "core/analysis/benchmark_plots.h"
#include "core/monitor/history.h"

namespace dieshot {

struct MonitorPlots
{
    QList<LinePlot> plots;
    /// From when to when they run, and when a card was throttled.
    QStringList notes;
};

/// All that the history has of the snapshot's GPUs, or else of its CPU. Empty with fewer than two samples.
MonitorPlots monitorPlots(const History& history, const Snapshot& snapshot);

} // namespace dieshot
