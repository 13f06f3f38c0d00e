#pragma once

#include "core/bench/compute.h"

namespace dieshot {

/// Told the share of a benchmark that is done. It doubles as the worker's sign of life.
using ReportProgress = std::function<void(double)>;

/// Why sampling may end, if it may: the noise is low, or more samples would cost too much.
enum class Stop { NotYet, LowNoise, OutOfTime };
Stop stopRule(const QList<double>& seconds);

struct Timing
{
    QList<double> seconds;
    LaunchShape shape;
    Stop stop = Stop::NotYet;
};

/// Warms the device up, tries each shape briefly, and then samples the fastest afresh, so that the luck
/// of the trial is not part of the result.
Timing timeBestShape(ComputeDevice& device, const QList<LaunchShape>& shapes,
                     const std::function<void(const LaunchShape&)>& work, const ReportProgress& progress);

} // namespace dieshot
