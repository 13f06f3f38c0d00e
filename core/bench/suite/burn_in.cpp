#include "core/bench/suite/burn_in.h"

#include "core/bench/suite/sampler.h"

#include <QElapsedTimer>

namespace dieshot {
namespace {

constexpr double batchSeconds = 0.1;
constexpr double shortestStretch = 0.25;
/// However long the run, the timeline stays small enough to store and draw.
constexpr double mostPoints = 1200;

TimelinePoint pointOf(double seconds, double rate, const Properties& sensors)
{
    const auto core = sensors.number("temperature.core"_key);
    return {seconds, rate, sensors.number("compute.clock"_key), sensors.number("power.draw"_key),
            core ? core : sensors.number("temperature.hotspot"_key)};
}

} // namespace

Measurement burnIn(Workload& workload, double seconds, const ReadSensors& readSensors, const Suite::Report& report)
{
    const int repeats
        = static_cast<int>(std::clamp(batchSeconds / prepare(workload, batchSeconds, [](double) {}), 1.0, 50.0));
    timeChecked(workload, 1);
    Measurement result{.verified = workload.hasStayedRight()};

    QList<double> cycles;
    QElapsedTimer clock;
    clock.start();
    const auto elapsed = [&] { return units::fromMilli(static_cast<double>(clock.elapsed())); };
    do {
        const double end = std::min(seconds, elapsed() + std::max(shortestStretch, seconds / mostPoints));
        QList<double> launches;
        QStringList reasons;
        do {
            launches << timeChecked(workload, repeats, [&] { result.conditions = readSensors(); });
            reasons << result.conditions.texts("throttle.reasons"_key).value_or(QStringList());
            report({elapsed() / seconds});
        } while (elapsed() < end);
        if (const QList<double> last = workload.cyclesOfLast(repeats); !last.isEmpty())
            cycles << median(last);
        result.verified = workload.hasStayedRight() && result.verified;

        // This is the mean and not the median, since a stall must show.
        result.samples << workload.amount() * static_cast<double>(launches.size()) / totalSeconds(launches);
        TimelinePoint point = pointOf(elapsed(), result.samples.last(), result.conditions);
        reasons.removeDuplicates();
        point.throttleReasons = reasons;
        if (result.verified)
            report({elapsed() / seconds, point});
    } while (result.verified && elapsed() < seconds);

    result.value = median(result.samples);
    if (!cycles.isEmpty())
        result.countedClock = result.value * median(cycles) / workload.amount();
    result.method = QString("%1; held for %2").arg(workload.method(), formatNumber(elapsed(), Unit::Seconds));
    if (!result.verified)
        result.remarks << "the output was wrong after " + formatNumber(elapsed(), Unit::Seconds);
    return result;
}

} // namespace dieshot
