#include "core/model/benchmark.h"

#include "core/model/properties.h"

#include <cmath>
#include <numeric>

namespace dieshot {

std::optional<double> BenchmarkResult::shareOfPeak() const
{
    if (!outcome || !peak || *peak <= 0)
        return std::nullopt;
    return outcome->value / *peak;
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

std::span<const BenchmarkInfo> benchmarkCatalog()
{
    static const QList<BenchmarkInfo> all{
        {"memory.read", "Memory read", Unit::BytesPerSecond, "memory.peak_bandwidth"_key,
         "Sums a buffer far larger than the caches."},
        {"memory.write", "Memory write", Unit::BytesPerSecond, "memory.peak_bandwidth"_key,
         "Fills a buffer with pseudo-random numbers."},
        {"memory.copy", "Memory copy", Unit::BytesPerSecond, "memory.peak_bandwidth"_key,
         "Copies one buffer to another; counts bytes read plus bytes written."},
        {"memory.triad", "Memory triad", Unit::BytesPerSecond, "memory.peak_bandwidth"_key,
         "Computes a = b + s × c over three buffers; counts bytes read plus bytes written."},
    };
    return all;
}

const BenchmarkInfo* findBenchmark(const QString& id)
{
    const auto all = benchmarkCatalog();
    const auto found = std::ranges::find(all, id, &BenchmarkInfo::id);
    return found == all.end() ? nullptr : &*found;
}

QStringList benchmarkIds()
{
    QStringList ids;
    for (const BenchmarkInfo& info : benchmarkCatalog())
        ids << info.id;
    return ids;
}

QString benchmarkLabel(const QString& id)
{
    const BenchmarkInfo* info = findBenchmark(id);
    return info ? info->label : id;
}

} // namespace dieshot
