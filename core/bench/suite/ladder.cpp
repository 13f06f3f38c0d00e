#include "core/bench/suite/ladder.h"

#include "core/bench/kernels/pattern.h"
#include "core/bench/suite/random_buffers.h"
#include "core/bench/suite/sampler.h"

#include <bit>
#include <cmath>

namespace dieshot {
namespace {

constexpr size_t smallest = 4 * units::kibi;
constexpr int stepsPerOctave = 4;

class DeviceChase final : public Chase
{
public:
    DeviceChase(ComputeDevice& device, size_t bytes)
        : m_device(&device), m_chain(device.allocate(bytes)), m_place(device.allocate(sizeof(quint32)))
    {
    }

    void prepare(quint32 lines, quint32 bits, quint32 warmSteps) override
    {
        m_device->launch({"chain_build"}, size_t{lines + groupItems - 1} / groupItems * groupItems, {},
                         {m_chain, lines, bits});
        constexpr quint32 stepsPerLaunch = 1U << 20U; // Some milliseconds.
        for (quint32 first = lines - warmSteps; first < lines; first += stepsPerLaunch)
            m_device->launch({"chain_warm"}, groupItems, {},
                             {m_chain, m_place, lines, bits, first, std::min(lines, first + stepsPerLaunch)});
    }

    QList<double> follow(const QList<quint32>& rounds, const Meanwhile& meanwhile) override
    {
        qsizetype next = 0;
        return m_device->time(
            static_cast<int>(rounds.size() - 1),
            [&] { m_device->launch({"chain_follow"}, 1, {.groupSize = 1}, {m_chain, m_place, rounds[next++]}); },
            meanwhile);
    }

    quint32 place() override { return m_device->download<quint32>(m_place, 0, 1).front(); }

private:
    ComputeDevice* m_device;
    Buffer m_chain;
    Buffer m_place;
};

struct Rung
{
    QList<double> seconds;
    bool isRight = false;
};

/// Each sample is a long run less a short one. That takes off the launch's cost, and the first lap, for which L1 is
/// cold again.
Rung climb(Chase& chase, const Capacity& capacity, size_t bytes, int samples, const Meanwhile& meanwhile)
{
    const auto lines = static_cast<quint32>(bytes / lineBytes);
    constexpr quint32 leastRun = 16; // Two laps of the largest L1.
    // Other vendors' runtimes may also empty the L2 between launches. A longer lap would come near a watchdog.
    constexpr size_t longestLap = 8 * units::mebi;
    const bool needsWholeLap
        = !capacity.target.startsWith(u"sm_") && bytes <= std::min(longestLap, 2 * capacity.l2Bytes);
    const quint32 shortRun = needsWholeLap ? std::max(leastRun, lines / hopsPerRound + 1) : leastRun;
    const quint32 longRun = shortRun + std::max(shortRun, 2 * leastRun);
    const auto bits = static_cast<quint32>(std::bit_width(lines - 1));
    chase.prepare(lines, bits,
                  static_cast<quint32>(std::clamp<size_t>(4 * capacity.largestCacheBytes / lineBytes, 1, lines)));

    QList<quint32> rounds{shortRun};
    for (int i = 0; i < samples; ++i)
        rounds << shortRun << longRun;
    const QList<double> runs = chase.follow(rounds, meanwhile);
    Rung rung;
    for (qsizetype i = 0; i + 1 < runs.size(); i += 2) {
        if (runs[i + 1] > runs[i]) // Unless the short run was interrupted.
            rung.seconds << (runs[i + 1] - runs[i]) / ((longRun - shortRun) * hopsPerRound);
    }
    if (rung.seconds.isEmpty())
        throw stoppedTimer();
    const quint32 hops = (shortRun + samples * (shortRun + longRun)) * hopsPerRound;
    rung.isRight = chase.place() == lineAt(hops % lines, lines, bits) * lineBytes;
    return rung;
}

QList<size_t> sizesBelow(size_t largest, const Capacity& capacity, bool isFull)
{
    if (!isFull) {
        const size_t inL2 = std::bit_floor(capacity.l2Bytes / 8);
        return inL2 >= units::mebi / 2 && !capacity.sharesHostMemory ? QList<size_t>{smallest, inL2}
                                                                     : QList<size_t>{smallest};
    }
    QList<size_t> sizes;
    for (int step = 0;; ++step) {
        const auto bytes = static_cast<size_t>(smallest * std::exp2(static_cast<double>(step) / stepsPerOctave))
            / lineBytes * lineBytes;
        if (bytes >= largest)
            return sizes;
        sizes << bytes;
    }
}

} // namespace

std::unique_ptr<Chase> chaseOnDevice(ComputeDevice& device, size_t bytes)
{
    return std::make_unique<DeviceChase>(device, bytes);
}

Measurement measureLadder(const MakeChase& makeChase, const Capacity& capacity, bool isFull, const Meanwhile& meanwhile,
                          const ReportProgress& progress)
{
    // Beyond this, misses in the address translation add more and more. Offsets have 32 bits.
    constexpr size_t cacheMultiple = 10;
    const size_t largest
        = std::min(bufferBytes(capacity, 1),
                   std::clamp<size_t>(cacheMultiple * capacity.largestCacheBytes, 64 * units::mebi, 2 * units::gibi));
    const std::unique_ptr<Chase> chase = makeChase(largest);

    const Rung memory = climb(*chase, capacity, largest, 11, meanwhile);
    Measurement result{median(memory.seconds), memory.seconds, memory.isRight};
    result.method = QString("one thread chasing pointers through shuffled %1-byte lines in %2; median of %3")
                        .arg(int{lineBytes})
                        .arg(sizeText(largest))
                        .arg(memory.seconds.size());
    const QList<size_t> sizes = sizesBelow(largest, capacity, isFull);
    for (const size_t bytes : sizes) {
        const Rung rung = climb(*chase, capacity, bytes, 5, {});
        result.series << BenchmarkCase{"ladder", median(rung.seconds), bytes};
        result.verified = result.verified && rung.isRight;
        progress(static_cast<double>(result.series.size()) / static_cast<double>(sizes.size()));
    }
    result.series << BenchmarkCase{"ladder", result.value, largest};
    if (isFull)
        result.levels = findLevels(
            result.series, capacity.target.startsWith(u"sm_") ? QStringList{"L1", "L2", "far L2"} : QStringList());
    return result;
}

QList<BenchmarkCase> findLevels(const QList<BenchmarkCase>& ladder, const QStringList& cacheNames)
{
    constexpr qsizetype fewestSteps = 3;
    constexpr double flatness = 1.1;
    constexpr double leastRise = 1.5; // A smaller step is a miss in the address translation.
    QList<BenchmarkCase> levels;
    for (qsizetype first = 0, end = 0; first < ladder.size(); first = end - first >= fewestSteps ? end : first + 1) {
        QList<double> plateau;
        const auto isLevel = [&](double value) {
            return value <= flatness * ladder[first].value && flatness * value >= ladder[first].value;
        };
        for (end = first; end < ladder.size() && isLevel(ladder[end].value); ++end)
            plateau << ladder[end].value;
        if (plateau.size() < fewestSteps)
            continue;
        const bool isInMemory = 4 * ladder[end - 1].bytes.value_or(0) > ladder.last().bytes;
        if (!levels.isEmpty() && !isInMemory && median(plateau) < leastRise * levels.last().value)
            levels.last().bytes = ladder[end - 1].bytes;
        else
            levels << BenchmarkCase{cacheNames.value(levels.size(), QString("level %1").arg(levels.size() + 1)),
                                    median(plateau), ladder[end - 1].bytes};
    }
    if (ladder.isEmpty())
        return levels;
    // The ladder ends at four times the caches or more, so what reaches beyond a quarter of that is memory.
    levels.removeIf([&](const BenchmarkCase& level) {
        return 4 * level.bytes.value_or(0) > ladder.last().bytes || flatness * level.value > ladder.last().value;
    });
    return levels << BenchmarkCase{"DRAM", ladder.last().value};
}

} // namespace dieshot
