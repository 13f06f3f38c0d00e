#include "core/model/benchmark.h"

#include <cmath>
#include <numeric>

namespace dieshot {

std::optional<double> BenchmarkResult::shareOfPeak() const
{
    if (!outcome || !peak || *peak <= 0)
        return std::nullopt;
    return outcome->value / *peak;
}

std::optional<Verdict> BenchmarkResult::verdict() const
{
    const BenchmarkInfo* info = findBenchmark(id);
    const auto share = shareOfPeak();
    if (!info || !share || !isTrustworthy())
        return std::nullopt;
    // An H100's real clock runs up to 0.8% above the one that its driver states.
    constexpr double clockTolerance = 1.02;
    if (*share > clockTolerance)
        return Verdict::AboveLimit;
    constexpr double sustainedAllowance = 0.8; // Under lasting load, sound cards settle at their power limit.
    return *share >= info->normalShare * (id.startsWith(burnInPrefix) ? sustainedAllowance : 1) ? Verdict::Normal
                                                                                                : Verdict::Low;
}

std::optional<double> BenchmarkResult::inCycles(double seconds) const
{
    const double clock = outcome ? outcome->conditions.number("compute.clock"_key).value_or(0) : 0;
    return id == "latency.ladder" && clock > 0 ? std::optional(seconds * clock) : std::nullopt;
}

double median(QList<double> samples)
{
    Q_ASSERT(!samples.isEmpty());
    std::ranges::sort(samples);
    return std::midpoint(samples[(samples.size() - 1) / 2], samples[samples.size() / 2]);
}

std::optional<double> spread(const QList<double>& samples)
{
    const auto count = static_cast<double>(samples.size());
    const double sum = std::accumulate(samples.begin(), samples.end(), 0.0);
    if (count < 2 || sum <= 0)
        return std::nullopt;
    const double mean = sum / count;
    double squares = 0;
    for (const double sample : samples)
        squares += (sample - mean) * (sample - mean);
    return std::sqrt(squares / (count - 1)) / mean;
}

std::optional<double> best(const QList<double>& samples, Unit unit)
{
    if (samples.isEmpty())
        return std::nullopt;
    return unit == Unit::Seconds ? std::ranges::min(samples) : std::ranges::max(samples);
}

} // namespace dieshot
