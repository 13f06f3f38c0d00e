#include "core/bench/suite/sampler.h"

#include <cmath>
#include <numeric>

namespace dieshot {
namespace {

constexpr int mostWarmUpBatches = 200;
constexpr qsizetype fewestSamples = 5;
constexpr qsizetype samplesForLowNoise = 21;
constexpr qsizetype mostSamples = 210;
constexpr double lowNoise = 0.005;
/// Launches that take longer than this go in smaller batches.
constexpr double slowLaunchSeconds = 0.02;

void requireAdvance(const QList<double>& seconds)
{
    if (!std::ranges::all_of(seconds, [](double each) { return each > 0; }))
        throw stoppedTimer();
}

double warmUp(Workload& workload, double seconds, const Meanwhile& meanwhile)
{
    double launch = 0;
    double warm = 0;
    bool isStretching = true;
    for (int i = 0; i < mostWarmUpBatches && (warm < seconds || isStretching); ++i) {
        constexpr double longestBatch = 50;
        const double repeats
            = isStretching ? 1 : std::clamp(std::ceil((seconds - warm) / launch) - 1, 1.0, longestBatch);
        launch = timeChecked(workload, static_cast<int>(repeats), isStretching ? Meanwhile() : meanwhile).last();
        warm += (repeats + 1) * launch;
        // A short launch is mostly its own cost, which makes the factor too small and never too large.
        const double factor = std::min(workload.pace().launchSeconds / launch, 100.0);
        isStretching = (factor < 0.8 || factor > 1.25) && workload.lengthen(factor);
    }
    return launch;
}

/// Each batch starts with an untimed launch, so the samples that are needed anyway go in one, and the further ones
/// stop at the limit of time.
int nextBatch(const QList<double>& seconds, double launchSeconds, double longestSeconds)
{
    if (launchSeconds > slowLaunchSeconds)
        return 3;
    constexpr double usualBatch = 7;
    const double lacking = (longestSeconds - totalSeconds(seconds)) / launchSeconds;
    if (seconds.isEmpty())
        return static_cast<int>(std::min<double>(std::ceil(lacking / usualBatch) * usualBatch, samplesForLowNoise));
    return static_cast<int>(seconds.size() < samplesForLowNoise ? usualBatch
                                                                : std::min(std::ceil(lacking), usualBatch));
}

} // namespace

Stop stopRule(const QList<double>& seconds, double longestSeconds)
{
    if (seconds.size() >= samplesForLowNoise && spread(seconds).value_or(1) < lowNoise)
        return Stop::LowNoise;
    const bool isLongEnough = seconds.size() >= fewestSamples && totalSeconds(seconds) >= longestSeconds;
    return seconds.size() >= mostSamples || isLongEnough ? Stop::OutOfTime : Stop::NotYet;
}

ComputeError stoppedTimer()
{
    return ComputeError({Absence::Failed, "The device's timer did not advance"});
}

double totalSeconds(const QList<double>& seconds)
{
    return std::accumulate(seconds.begin(), seconds.end(), 0.0);
}

QList<double> timeChecked(Workload& workload, int repeats, const Meanwhile& meanwhile)
{
    QList<double> seconds = workload.time(repeats, meanwhile);
    requireAdvance(seconds);
    workload.addBusySeconds(totalSeconds(seconds));
    return seconds;
}

double prepare(Workload& workload, double warmUpSeconds, const ReportProgress& progress, const Meanwhile& whileWarming)
{
    const double launch = warmUp(workload, warmUpSeconds, whileWarming);
    progress(0.2);
    if (workload.variants() == 1)
        return launch;

    workload.setTrial(true);
    std::pair<double, qsizetype> fastest{std::numeric_limits<double>::infinity(), 0};
    for (qsizetype variant = 0; variant < workload.variants(); ++variant) {
        workload.choose(variant);
        fastest = std::min(fastest, {median(timeChecked(workload, launch > slowLaunchSeconds ? 1 : 3)), variant});
        progress(0.2 + 0.2 * static_cast<double>(variant + 1) / static_cast<double>(workload.variants()));
    }
    workload.setTrial(false);
    workload.choose(fastest.second);
    return launch;
}

Measurement sample(Workload& workload, double launchSeconds, Unit unit, const ReportProgress& progress)
{
    QList<double> seconds;
    QList<double> cycles;
    Stop stop = Stop::NotYet;
    while ((stop = stopRule(seconds, workload.pace().longestSeconds)) == Stop::NotYet) {
        const int batch = nextBatch(seconds, launchSeconds, workload.pace().longestSeconds);
        seconds << timeChecked(workload, batch, [&] { workload.prepareCheck(); });
        cycles << workload.cyclesOfLast(batch);
        progress(0.4 + 0.3 * std::min(1.0, static_cast<double>(seconds.size()) / samplesForLowNoise));
    }
    Measurement result;
    for (const double each : std::as_const(seconds))
        result.samples << (unit == Unit::Seconds ? each / workload.amount() : workload.amount() / each);
    result.value = median(result.samples);
    // The median rate and this clock give the median work per cycle, however the clock moved between the samples.
    if (cycles.size() == seconds.size())
        result.countedClock = result.value * median(cycles) / workload.amount();
    result.method
        = QString("%1; median of %2 over %3, stopped %4")
              .arg(workload.method(), QString::number(seconds.size()),
                   formatNumber(totalSeconds(seconds), Unit::Seconds),
                   stop == Stop::LowNoise ? QString("at low noise") : QString("at the limit of time or samples"));
    return result;
}

double quickRate(double amount, const QList<double>& seconds)
{
    requireAdvance(seconds);
    return amount / median(seconds);
}

} // namespace dieshot
