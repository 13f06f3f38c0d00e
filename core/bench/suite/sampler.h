#pragma once

#include "core/bench/suite/workload.h"

namespace dieshot {

/// Why sampling may end, if it may: the noise is low, or more samples would cost too much.
enum class Stop { NotYet, LowNoise, OutOfTime };

Stop stopRule(const QList<double>& seconds, double longestSeconds);

/// The error for launches that took no time by the device's clock.
ComputeError stoppedTimer();

double totalSeconds(const QList<double>& seconds);

/// `Workload::time`, for a timer that must have advanced.
QList<double> timeChecked(Workload& workload, int repeats, const Meanwhile& meanwhile = {});

/// Runs the workload for `warmUpSeconds`, stretches its launches to its pace, and chooses its fastest variant.
/// Returns the seconds that a launch then takes. `whileWarming` may be called while the device warms up.
double prepare(Workload& workload, double warmUpSeconds, const ReportProgress& progress,
               const Meanwhile& whileWarming = {});

/// Samples a prepared workload afresh, so that the luck of the trial is not part of the result. A result in seconds is
/// per unit of the workload's amount; any other is that amount per second.
Measurement sample(Workload& workload, double launchSeconds, Unit unit, const ReportProgress& progress);

/// The median rate of a few launches, for the cases beside a headline.
double quickRate(double amount, const QList<double>& seconds);

} // namespace dieshot
