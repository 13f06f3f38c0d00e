// The driver's copies between the host and the device, and between devices.
#include "core/bench/suite/random_buffers.h"
#include "core/bench/suite/sampler.h"
#include "core/bench/suite/workloads.h"

namespace dieshot {
namespace {

/// A copy's fixed cost is then 0.1% of its time on the fastest link.
constexpr size_t wantedBytes = 256 * units::mebi;
constexpr Pace transferPace{.longestSeconds = 0.1};

/// One direction's buffers, with fresh random data at the source and other data at the destination.
class Way
{
public:
    Way(ComputeDevice& device, Transfer::Direction direction, std::span<std::byte> host)
        : m_device(&device), m_direction(direction), m_host(host), m_buffer(device.allocate(host.size()))
    {
        fill(device, m_buffer, m_seed);
        if (direction == Transfer::ToHost)
            return;
        device.transfer({Transfer::ToHost, m_buffer, host});
        fill(device, m_buffer, ~m_seed);
        device.finish(Wait::Spin);
    }

    Transfer transfer(size_t bytes = std::dynamic_extent) const
    {
        return {m_direction, m_buffer, m_host.subspan(0, bytes)};
    }
    size_t bytes() const { return m_host.size(); }

    bool hasArrived() const
    {
        const std::span words(reinterpret_cast<const quint32*>(m_host.data()), m_host.size() / sizeof(quint32));
        return m_direction == Transfer::ToHost ? matches(words, pattern(m_seed))
                                               : matches(*m_device, m_buffer, pattern(m_seed));
    }

private:
    ComputeDevice* m_device;
    Transfer::Direction m_direction;
    std::span<std::byte> m_host;
    Buffer m_buffer;
    quint32 m_seed = randomSeed();
};

class OneWay final : public DeviceWorkload
{
public:
    OneWay(Testbed& testbed, Transfer::Direction direction)
        : DeviceWorkload(testbed), m_way(device(), direction, pinnedMemory(testbed))
    {
    }

    double amount() const override { return static_cast<double>(m_way.bytes()); }
    Pace pace() const override { return transferPace; }
    QString method() const override { return sizeText(m_way.bytes()) + " of random data in pinned memory"; }
    bool check() override { return m_way.hasArrived(); }

    void complete(Measurement& result, bool isFull, const ReportProgress& progress) override
    {
        if (!isFull)
            return;
        constexpr size_t smallestTransfer = 4 * units::kibi;
        constexpr int repeats = 5;
        for (size_t bytes = smallestTransfer; bytes < m_way.bytes(); bytes *= 2)
            result.series << BenchmarkCase{
                "pinned",
                quickRate(static_cast<double>(bytes),
                          device().time(repeats, [&] { device().transfer(m_way.transfer(bytes)); }, {})),
                bytes};
        result.series << BenchmarkCase{"pinned", result.value, m_way.bytes()};

        // The host does part of a pageable copy's work, so only its clock sees the whole.
        std::vector<std::byte> memory(m_way.bytes());
        const Way pageable(device(), m_way.transfer().direction, memory);
        for (size_t bytes = smallestTransfer; bytes <= pageable.bytes(); bytes *= 2) {
            QList<double> seconds(repeats);
            for (double& each : seconds) {
                each = secondsOnHost([&] {
                    device().transfer(pageable.transfer(bytes));
                    device().finish(Wait::Spin);
                });
            }
            result.series << BenchmarkCase{"pageable", quickRate(static_cast<double>(bytes), seconds), bytes};
            progress(0.9);
        }
        result.verified = result.verified && pageable.hasArrived();
    }

private:
    void queue() override { device().transfer(m_way.transfer()); }

    Way m_way;
};

class BothWays final : public Workload
{
public:
    BothWays(ComputeDevice& device, std::span<std::byte> host)
        : m_device(&device),
          m_up(device, Transfer::ToDevice, host.first(host.size() / 2)),
          m_down(device, Transfer::ToHost, host.last(host.size() / 2))
    {
    }

    QList<double> time(int repeats, const Meanwhile& meanwhile) override
    {
        QList<double> seconds(repeats);
        for (double& each : seconds)
            each = m_device->timeTogether(m_up.transfer(), m_down.transfer());
        if (meanwhile)
            meanwhile();
        return seconds;
    }

    double amount() const override { return static_cast<double>(m_up.bytes() + m_down.bytes()); }
    Pace pace() const override { return transferPace; }
    QString method() const override
    {
        return sizeText(m_up.bytes()) + " of random data each way at once, in pinned memory";
    }
    bool check() override { return m_up.hasArrived() && m_down.hasArrived(); }

private:
    ComputeDevice* m_device;
    Way m_up;
    Way m_down;
};

class ToPeer final : public DeviceWorkload
{
public:
    ToPeer(Testbed& testbed, const QString& identity)
        : DeviceWorkload(testbed),
          m_own(device().allocate(affordableBytes(capacity(), wantedBytes, 1))),
          m_peer(device().allocateOnPeer(identity, m_own.bytes()))
    {
        fill(device(), m_own, m_seed);
    }

    double amount() const override { return static_cast<double>(m_own.bytes()); }
    Pace pace() const override { return transferPace; }
    QString method() const override
    {
        return sizeText(m_own.bytes()) + " of random data, "
            + (m_peer.isDirect ? QString("with peer access") : QString("through the host"));
    }

    bool check() override
    {
        fill(device(), m_own, ~m_seed);
        device().copy(m_peer.buffer, m_own);
        return matches(device(), m_own, pattern(m_seed));
    }

    void complete(Measurement& result, bool /*isFull*/, const ReportProgress& /*progress*/) override
    {
        if (!m_peer.isDirect)
            result.remarks << "through the host, since there is no peer access";
    }

private:
    void queue() override { device().copy(m_own, m_peer.buffer); }

    Buffer m_own;
    PeerMemory m_peer;
    quint32 m_seed = randomSeed();
};

} // namespace

std::span<std::byte> pinnedMemory(Testbed& testbed)
{
    if (!testbed.pinned)
        testbed.pinned.emplace(testbed.device.allocatePinned(affordableBytes(testbed.capacity, wantedBytes, 2)));
    return {testbed.pinned->address(), testbed.pinned->bytes()};
}

std::unique_ptr<Workload> transferWorkload(Testbed& testbed, const QString& kind)
{
    if (kind == "duplex")
        return std::make_unique<BothWays>(testbed.device, pinnedMemory(testbed));
    return std::make_unique<OneWay>(testbed, kind == "to_device" ? Transfer::ToDevice : Transfer::ToHost);
}

std::unique_ptr<Workload> peerWorkload(Testbed& testbed, const QString& identity)
{
    return std::make_unique<ToPeer>(testbed, identity);
}

} // namespace dieshot
