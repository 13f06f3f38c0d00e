#pragma once

#include "core/monitor/recording.h"
#include "core/present/benchmark_plots.h"

namespace dieshot {

struct MonitorPlots
{
    QList<LinePlot> plots;
    /// Sentences that tell from when to when they run, and when a card was throttled.
    QStringList notes;
    /// Whether heat or a fault has throttled a card, and not merely its power limit.
    bool wasThrottled = false;
};

/// The whole span of the devices that `chartedDevices` names. Empty without a sample.
MonitorPlots monitorPlots(const Recording& recording);
/// The same for some devices. Unless `keys` is empty, it has only the plots whose main reading is among them.
MonitorPlots monitorPlots(const Recording& recording, const QStringList& ids, const QList<Key>& keys);

} // namespace dieshot
