#include "core/bench/sampler.h"

#include "core/model/benchmark.h"

#include <numeric>

namespace dieshot {
namespace {

/// An idle card needs about this much work to reach its clocks.
constexpr double warmUpSeconds = 0.1;
constexpr int mostWarmUpBatches = 200;
constexpr int trialRepeats = 3;
constexpr int batch = 7;
constexpr qsizetype fewestSamples = 21;
constexpr qsizetype mostSamples = 210;
constexpr double lowNoise = 0.005;
constexpr double longestSeconds = 2;

double total(const QList<double>& seconds)
{
    return std::accumulate(seconds.begin(), seconds.end(), 0.0);
}

QList<double> timeChecked(ComputeDevice& device, int repeats, const std::function<void()>& work)
{
    QList<double> seconds = device.time(repeats, work);
    if (!std::ranges::all_of(seconds, [](double each) { return each > 0; }))
        throw ComputeError({Absence::Failed, "The device's timer did not advance"});
    return seconds;
}

} // namespace

Stop stopRule(const QList<double>& seconds)
{
    if (seconds.size() >= fewestSamples && spread(seconds).value_or(1) < lowNoise)
        return Stop::LowNoise;
    return seconds.size() >= mostSamples || total(seconds) >= longestSeconds ? Stop::OutOfTime : Stop::NotYet;
}

Timing timeBestShape(ComputeDevice& device, const QList<LaunchShape>& shapes,
                     const std::function<void(const LaunchShape&)>& work, const ReportProgress& progress)
{
    Timing timing{{}, shapes.first()};
    const auto timeShape
        = [&](const LaunchShape& shape, int repeats) { return timeChecked(device, repeats, [&] { work(shape); }); };

    double warm = 0;
    for (int i = 0; i < mostWarmUpBatches && warm < warmUpSeconds; ++i)
        warm += total(timeShape(timing.shape, trialRepeats));
    progress(0.2);

    double fastest = std::numeric_limits<double>::infinity();
    for (qsizetype i = 0; i < shapes.size(); ++i) {
        const double seconds = median(timeShape(shapes[i], trialRepeats));
        if (seconds < fastest) {
            fastest = seconds;
            timing.shape = shapes[i];
        }
        progress(0.2 + 0.3 * static_cast<double>(i + 1) / static_cast<double>(shapes.size()));
    }

    while ((timing.stop = stopRule(timing.seconds)) == Stop::NotYet) {
        timing.seconds << timeShape(timing.shape, batch);
        progress(0.5 + 0.4 * std::min(1.0, static_cast<double>(timing.seconds.size()) / fewestSamples));
    }
    return timing;
}

} // namespace dieshot
