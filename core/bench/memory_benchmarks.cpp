#include "core/bench/memory_benchmarks.h"

#include "core/bench/kernels/pattern.h"

#include <bit>
#include <random>
#include <vector>

namespace dieshot {
namespace {

constexpr size_t wordsPerElement = 4;
constexpr size_t elementBytes = wordsPerElement * sizeof(quint32);

using ExpectedWord = std::function<quint32(size_t index)>;

/// Fresh for every buffer, so that what an earlier run left in memory cannot pass a check.
quint32 randomSeed()
{
    return std::random_device()();
}

quint32 wordOf(size_t index, quint32 seed)
{
    return patternWord(static_cast<quint32>(index / wordsPerElement), index % wordsPerElement, seed);
}

void fill(ComputeDevice& device, const Buffer& buffer, quint32 seed, const LaunchShape& shape = {})
{
    device.launch("memory_write", buffer.bytes() / elementBytes, shape, {buffer, seed});
}

/// Compares both ends of the buffer, and a window at a random place in each of its stretches, with the host's values.
bool matches(ComputeDevice& device, const Buffer& buffer, const ExpectedWord& expected)
{
    constexpr size_t stretches = 126;
    constexpr size_t windowWords = 4096;
    const size_t lastStart = buffer.bytes() / sizeof(quint32) - windowWords;
    std::minstd_rand random(randomSeed());
    std::vector<size_t> starts{0, lastStart};
    for (size_t i = 0; i < stretches; ++i)
        starts.push_back(i * (lastStart / stretches) + random() % (lastStart / stretches));

    std::vector<quint32> window(windowWords);
    for (const size_t start : starts) {
        device.download(buffer, start * sizeof(quint32), std::as_writable_bytes(std::span(window)));
        for (size_t i = 0; i < windowWords; ++i) {
            if (window[i] != expected(start + i))
                return false;
        }
    }
    return true;
}

/// The best shape differs between kernels and cards; on an H100 it is worth up to 1.5%.
QList<LaunchShape> shapesFor(const Capacity& capacity)
{
    QList<LaunchShape> shapes{{256, 1}, {256, 7.0 / 8}, {256, 6.0 / 8}, {256, 5.0 / 8}, {1024, 1}};
    shapes.removeIf([&](const LaunchShape& shape) { return shape.groupSize > capacity.largestGroup; });
    if (shapes.isEmpty())
        throw ComputeError({Absence::Unsupported, "The device cannot run groups of 256 threads"});
    return shapes;
}

QList<double> rates(size_t bytes, QList<double> seconds)
{
    for (double& each : seconds)
        each = static_cast<double>(bytes) / each;
    return seconds;
}

/// What the four benchmarks share: sizing, timing, and the words for how it was done.
class Stream
{
public:
    Stream(ComputeDevice& device, size_t buffers)
        : m_device(&device),
          m_capacity(device.capacity()),
          m_buffers(buffers),
          m_bytes(bufferBytes(m_capacity, buffers))
    {
    }

    size_t bytes() const { return m_bytes; }
    size_t elements() const { return m_bytes / elementBytes; }
    const LaunchShape& chosenShape() const { return m_timing.shape; }

    void time(const ReportProgress& progress, const std::function<void(const LaunchShape&)>& work)
    {
        m_timing = timeBestShape(*m_device, shapesFor(m_capacity), work, progress);
    }

    Measurement result(bool verified) const
    {
        const QList<double> samples = rates(m_buffers * m_bytes, m_timing.seconds);
        const QString method
            = QString("%1 × %2 of random data; groups of %3 at %4 occupancy; median of %5, stopped %6")
                  .arg(QString::number(m_buffers), formatNumber(static_cast<double>(m_bytes), Unit::Bytes),
                       QString::number(m_timing.shape.groupSize), formatNumber(m_timing.shape.occupancy, Unit::Ratio),
                       QString::number(samples.size()),
                       m_timing.stop == Stop::LowNoise ? QString("at low noise")
                                                       : QString("at the limit while still noisy"));
        return {median(samples), samples, verified, method};
    }

private:
    ComputeDevice* m_device;
    Capacity m_capacity;
    size_t m_buffers;
    size_t m_bytes;
    Timing m_timing;
};

} // namespace

size_t bufferBytes(const Capacity& capacity, size_t buffers)
{
    // A launch costs some microseconds, which is 0.2% of an H100's pass over 4 GiB. Slower cards have
    // smaller caches, so a multiple of the cache keeps their launches far below a display's watchdog.
    constexpr size_t idealCacheMultiple = 160;
    constexpr size_t leastCacheMultiple = 4;
    constexpr size_t mebi = units::mebi;
    const size_t ideal = std::clamp(idealCacheMultiple * capacity.largestCacheBytes, 256 * mebi, 8192 * mebi);
    const size_t affordable = capacity.freeBytes / (capacity.sharesHostMemory ? 4 : 2) / buffers;
    const size_t bytes = std::min(ideal, affordable) / mebi * mebi;
    const size_t least = std::max(leastCacheMultiple * capacity.largestCacheBytes, mebi);
    if (bytes < least) {
        const auto size = [](size_t count) { return formatNumber(static_cast<double>(count), Unit::Bytes); };
        throw ComputeError(
            {Absence::Failed,
             QString("Too little memory is free: %1 leaves buffers below %2, which would measure the cache")
                 .arg(size(capacity.freeBytes), size(least))});
    }
    return bytes;
}

Measurement measureRead(ComputeDevice& device, const ReportProgress& progress)
{
    Stream stream(device, 1);
    const size_t workItems = stream.elements() / 2;
    const Buffer in = device.allocate(stream.bytes());
    const Buffer sums = device.allocate(workItems * sizeof(quint32));
    const quint32 seed = randomSeed();
    fill(device, in, seed);

    constexpr quint32 storeOneInAMillion = 0xfffff;
    stream.time(progress, [&](const LaunchShape& shape) {
        device.launch("memory_read", workItems, shape, {in, sums, storeOneInAMillion});
    });
    device.launch("memory_read", workItems, stream.chosenShape(), {in, sums, quint32{0}});
    return stream.result(matches(device, sums, [&](size_t item) {
        quint32 sum = 0;
        for (size_t lane = 0; lane < wordsPerElement; ++lane)
            sum += wordOf(item * wordsPerElement + lane, seed)
                + wordOf((item + workItems) * wordsPerElement + lane, seed);
        return sum;
    }));
}

Measurement measureWrite(ComputeDevice& device, const ReportProgress& progress)
{
    Stream stream(device, 1);
    const Buffer out = device.allocate(stream.bytes());
    quint32 seed = randomSeed(); // It changes with each launch, so the check sees the last timed one.
    stream.time(progress, [&](const LaunchShape& shape) { fill(device, out, ++seed, shape); });
    return stream.result(matches(device, out, [&](size_t index) { return wordOf(index, seed); }));
}

Measurement measureCopy(ComputeDevice& device, const ReportProgress& progress)
{
    Stream stream(device, 2);
    const Buffer in = device.allocate(stream.bytes());
    const Buffer out = device.allocate(stream.bytes());
    const quint32 seed = randomSeed();
    fill(device, in, seed);

    const auto copy
        = [&](const LaunchShape& shape) { device.launch("memory_copy", stream.elements(), shape, {in, out}); };
    stream.time(progress, copy);
    fill(device, out, ~seed); // The shapes that lost their trial must not vouch for the chosen one.
    copy(stream.chosenShape());
    Measurement result = stream.result(matches(device, out, [&](size_t index) { return wordOf(index, seed); }));

    const Timing driver = timeBestShape(
        device, {LaunchShape{}}, [&](const LaunchShape&) { device.copy(in, out); }, [&](double) { progress(0.95); });
    result.series << BenchmarkCase{"driver's copy", median(rates(2 * stream.bytes(), driver.seconds))};
    return result;
}

Measurement measureTriad(ComputeDevice& device, const ReportProgress& progress)
{
    Stream stream(device, 3);
    const Buffer a = device.allocate(stream.bytes());
    const Buffer b = device.allocate(stream.bytes());
    const Buffer c = device.allocate(stream.bytes());
    const quint32 seedB = randomSeed();
    const quint32 seedC = randomSeed();
    fill(device, b, seedB);
    fill(device, c, seedC);

    // Scaling by a power of two is exact, so the result has the same bits whether or not the device fuses.
    constexpr float scale = 0.5F;
    const auto triad
        = [&](const LaunchShape& shape) { device.launch("memory_triad", stream.elements(), shape, {b, c, a, scale}); };
    stream.time(progress, triad);
    fill(device, a, ~seedB);
    triad(stream.chosenShape());
    return stream.result(matches(device, a, [&](size_t index) {
        return std::bit_cast<quint32>(std::bit_cast<float>(wordOf(index, seedB))
                                      + scale * std::bit_cast<float>(wordOf(index, seedC)));
    }));
}

} // namespace dieshot
