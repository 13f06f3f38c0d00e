// The bandwidth of device memory, the L2 and shared memory, in bytes read plus bytes written per second.
#include "core/bench/kernels/pattern.h"
#include "core/bench/suite/random_buffers.h"
#include "core/bench/suite/sampler.h"
#include "core/bench/suite/workloads.h"

#include <bit>

namespace dieshot {
namespace {

/// A reading kernel stores a sum only if these of its bits are set.
constexpr quint32 storeOneInAMillion = 0xfffff;
constexpr quint32 storeEvery = 0;

/// The best shape differs between kernels and cards; on an H100 it is worth up to 1.5%.
class ShapedWorkload : public DeviceWorkload
{
public:
    ShapedWorkload(Testbed& testbed, QList<LaunchShape> shapes) : DeviceWorkload(testbed), m_shapes(std::move(shapes))
    {
        m_shapes.removeIf([&](const LaunchShape& each) {
            return each.groupSize > capacity().largestGroup || (each.occupancy < 1 && !capacity().canLimitOccupancy);
        });
    }

    qsizetype variants() const override { return m_shapes.size(); }
    void choose(qsizetype variant) override { m_chosen = variant; }

protected:
    const LaunchShape& shape() const { return m_shapes[m_chosen]; }

    QString shapeText() const
    {
        return QString("groups of %1 at %2 occupancy")
            .arg(shape().groupSize)
            .arg(formatNumber(shape().occupancy, Unit::Ratio));
    }

private:
    QList<LaunchShape> m_shapes;
    qsizetype m_chosen = 0;
};

/// Passes once over buffers of random data that are far larger than the caches.
class Stream : public ShapedWorkload
{
public:
    Stream(Testbed& testbed, size_t buffers)
        : ShapedWorkload(testbed, {{256, 1}, {256, 7.0 / 8}, {256, 6.0 / 8}, {256, 5.0 / 8}, {1024, 1}})
    {
        const size_t bytes = bufferBytes(capacity(), buffers);
        for (size_t i = 0; i < buffers; ++i) {
            m_buffers.push_back(device().allocate(bytes));
            fill(device(), buffer(i), seed(i));
        }
    }

    double amount() const override { return static_cast<double>(m_buffers.size() * buffer(0).bytes()); }

    void setTrial(bool isTrial) override { m_isTrial = isTrial; }

    QString method() const override
    {
        return QString("%1 × %2 of random data; %3")
            .arg(m_buffers.size())
            .arg(sizeText(buffer(0).bytes()), shapeText());
    }

protected:
    const Buffer& buffer(size_t index) const { return m_buffers[index]; }
    quint32 seed(size_t index) const { return m_seeds.at(index); }

    /// The elements that a launch passes over: all, or in a trial a part that is still far larger than the caches.
    size_t elements() const
    {
        constexpr size_t mebi = units::mebi;
        const size_t trialBytes = std::max(1024 * mebi, 16 * capacity().largestCacheBytes / mebi * mebi);
        return (m_isTrial ? std::min(trialBytes, buffer(0).bytes()) : buffer(0).bytes()) / elementBytes;
    }

    /// Overwrites the last buffer and runs once more, so that the output of another shape's trial cannot pass the
    /// check.
    bool lastBufferBecomes(const ExpectedWord& expected)
    {
        fill(device(), m_buffers.back(), randomSeed());
        queue();
        return matches(device(), m_buffers.back(), expected);
    }

private:
    std::vector<Buffer> m_buffers;
    std::array<quint32, 3> m_seeds{randomSeed(), randomSeed(), randomSeed()};
    bool m_isTrial = false;
};

class Read final : public Stream
{
public:
    explicit Read(Testbed& testbed) : Stream(testbed, 1), m_sums(device().allocate(elements() / 2 * sizeof(quint32))) {}

    bool check() override
    {
        fill(device(), m_sums, randomSeed());
        launch(storeEvery);
        return matches(device(), m_sums, [&](size_t item) {
            return sumOfElement(item, seed(0)) + sumOfElement(item + elements() / 2, seed(0));
        });
    }

private:
    void queue() override { launch(storeOneInAMillion); }
    void launch(quint32 mask) { device().launch({"memory_read"}, elements() / 2, shape(), {buffer(0), m_sums, mask}); }

    Buffer m_sums;
};

class Write final : public Stream
{
public:
    explicit Write(Testbed& testbed) : Stream(testbed, 1) {}

    bool check() override { return matches(device(), buffer(0), pattern(m_seed)); }

private:
    void queue() override { device().launch({"memory_write"}, elements(), shape(), {buffer(0), ++m_seed}); }

    /// It changes with each launch, so the check sees the last one.
    quint32 m_seed = randomSeed();
};

class Copy final : public Stream
{
public:
    explicit Copy(Testbed& testbed) : Stream(testbed, 2) {}

    bool check() override { return lastBufferBecomes(pattern(seed(0))); }

    void complete(Measurement& result, bool /*isFull*/, const ReportProgress& /*progress*/) override
    {
        result.series << BenchmarkCase{
            "driver's copy",
            quickRate(amount(), device().time(5, [this] { device().copy(buffer(0), buffer(1)); }, {}))};
    }

private:
    void queue() override { device().launch({"memory_copy"}, elements(), shape(), {buffer(0), buffer(1)}); }
};

class Triad final : public Stream
{
public:
    explicit Triad(Testbed& testbed) : Stream(testbed, 3) {}

    bool check() override
    {
        return lastBufferBecomes([&](size_t index) {
            return std::bit_cast<quint32>(std::bit_cast<float>(wordOf(index, seed(0)))
                                          + scale * std::bit_cast<float>(wordOf(index, seed(1))));
        });
    }

private:
    /// Scaling by a power of two is exact, so the result has the same bits whether or not the device fuses.
    static constexpr float scale = 0.5F;

    void queue() override
    {
        device().launch({"memory_triad"}, elements(), shape(), {buffer(0), buffer(1), buffer(2), scale});
    }
};

/// Short-lived groups go round and round the buffer, in order. Long-lived ones drift until two ask for the same line at
/// once. An H100 merges such requests before they reach the L2, which then seems up to twice as fast as it is.
class SecondCache final : public ShapedWorkload
{
public:
    explicit SecondCache(Testbed& testbed)
        : ShapedWorkload(testbed, {{256, 1}, {128, 1}, {512, 1}}),
          m_in(device().allocate(footprint(capacity()))),
          m_sums(device().allocate(itemsPerLap() * sizeof(quint32)))
    {
        fill(device(), m_in, m_seed);
    }

    double amount() const override { return static_cast<double>(m_in.bytes()) * m_laps; }
    Pace pace() const override { return {.launchSeconds = 0.002}; }
    bool lengthen(double factor) override
    {
        return scaleCount(m_laps, std::min(factor, mostItems / static_cast<double>(itemsPerLap() * m_laps)));
    }

    QString method() const override
    {
        return QString("%1 of random data, %2; %3")
            .arg(sizeText(m_in.bytes()),
                 capacity().canBypassL1 ? QString("with L1 bypassed") : QString("with loads that L1 may serve"),
                 shapeText());
    }

    bool check() override
    {
        fill(device(), m_sums, randomSeed());
        launch(storeEvery);
        return matches(device(), m_sums, [&](size_t item) {
            const size_t group = shape().groupSize;
            quint32 sum = 0;
            for (size_t load = 0; load < l2Loads; ++load)
                sum += sumOfElement((item / group * l2Loads + load) * group + item % group, m_seed);
            return sum;
        });
    }

    void complete(Measurement& result, bool /*isFull*/, const ReportProgress& /*progress*/) override
    {
        if (!capacity().canBypassL1)
            result.remarks << "L1 may serve some of the loads";
    }

private:
    static constexpr double mostItems = 2e9; // The kernel numbers them in 32 bits.

    /// An H100 keeps a copy of each line in both halves of its L2, so even half of it is too much.
    static size_t footprint(const Capacity& capacity)
    {
        constexpr size_t least = l2Loads * 1024 * elementBytes;
        if (capacity.l2Bytes / 3 < least)
            throw ComputeError({Absence::Unsupported, "The size of the L2 is unknown, or too small to test"});
        return std::bit_floor(capacity.l2Bytes / 3);
    }

    size_t itemsPerLap() const { return m_in.bytes() / elementBytes / l2Loads; }
    void queue() override { launch(storeOneInAMillion); }

    void launch(quint32 mask)
    {
        device().launch({"cache_l2"}, itemsPerLap() * m_laps, shape(),
                        {m_in, m_sums, static_cast<quint32>(itemsPerLap() - 1), mask});
    }

    Buffer m_in;
    Buffer m_sums;
    quint32 m_seed = randomSeed();
    quint32 m_laps = 1;
};

class SharedMemory final : public LoopingWorkload
{
public:
    explicit SharedMemory(Testbed& testbed)
        : LoopingWorkload(testbed, testbed.capacity.workItemsToFill, sizeof(quint32))
    {
    }

    double amount() const override
    {
        return static_cast<double>(capacity().workItemsToFill * sharedLoads * elementBytes) * rounds();
    }
    QString method() const override
    {
        return sizeText(tileElements * elementBytes) + " of random data per group, in 16-byte loads";
    }

    bool check() override
    {
        std::array<quint32, groupItems> columns{};
        for (size_t element = 0; element < tileElements; ++element)
            columns.at(element % groupItems) += sumOfElement(element, m_seed);
        std::array<quint32, groupItems> sums{};
        for (size_t item = 0; item < groupItems; ++item) {
            for (size_t step = 0; step < size_t{rounds()} * sharedLoads / (tileElements / groupItems); ++step)
                sums.at(item) += columns.at((item + step * stride) % groupItems);
        }
        return matches(device(), output(), [&](size_t item) { return sums.at(item % groupItems); });
    }

private:
    /// The stride is a whole warp, so that no two of its threads use the same bank.
    static constexpr quint32 stride = 32;

    void launch(const Buffer& stamps, quint32 slot) override
    {
        device().launch({"cache_shared"}, capacity().workItemsToFill, {},
                        {output(), rounds(), stride, m_seed, stamps, slot});
    }

    quint32 m_seed = randomSeed();
};

} // namespace

std::unique_ptr<Workload> memoryWorkload(Testbed& testbed, const QString& kind)
{
    if (kind == "read")
        return std::make_unique<Read>(testbed);
    if (kind == "write")
        return std::make_unique<Write>(testbed);
    if (kind == "copy")
        return std::make_unique<Copy>(testbed);
    return std::make_unique<Triad>(testbed);
}

std::unique_ptr<Workload> cacheWorkload(Testbed& testbed, const QString& kind)
{
    if (kind == "l2")
        return std::make_unique<SecondCache>(testbed);
    return std::make_unique<SharedMemory>(testbed);
}

} // namespace dieshot
