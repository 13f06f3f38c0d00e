// Measures the time from the launch of a one-thread kernel until the host knows that it has ended, by the host's clock.
#include "core/bench/suite/sampler.h"
#include "core/bench/suite/workloads.h"
#include "core/platform/processors.h"

namespace dieshot {
namespace {

class RoundTrips final : public Workload
{
public:
    RoundTrips(ComputeDevice& device, Wait wait)
        : m_device(&device), m_wait(wait), m_mark(device.allocate(sizeof(quint32)))
    {
    }

    QList<double> time(int repeats, const Meanwhile& meanwhile) override
    {
        QList<double> seconds(repeats);
        const double before = platform::processSeconds();
        for (double& each : seconds) {
            each = secondsOnHost([this] {
                for (int trip = 0; trip < tripsPerSample; ++trip) {
                    m_device->launch({"launch_mark"}, 1, {.groupSize = 1}, {m_mark, ++m_number});
                    m_device->finish(m_wait);
                }
            });
        }
        m_processorSeconds << (platform::processSeconds() - before) / (repeats * tripsPerSample);
        if (meanwhile)
            meanwhile();
        return seconds;
    }

    double amount() const override { return tripsPerSample; }
    Pace pace() const override { return {.longestSeconds = 0.04}; }
    QString method() const override
    {
        return QString("means of %1 round trips, timed on the host").arg(tripsPerSample);
    }
    bool check() override { return m_device->download<quint32>(m_mark, 0, 1).front() == m_number; }

    void complete(Measurement& result, bool /*isFull*/, const ReportProgress& /*progress*/) override
    {
        result.series << BenchmarkCase{"CPU time", median(m_processorSeconds)} << waitsForALongKernel();
    }

private:
    /// Falling asleep costs as much CPU time as a short wait does, so only a longer kernel shows what blocking saves.
    QList<BenchmarkCase> waitsForALongKernel()
    {
        constexpr double kernelSeconds = 0.001;
        constexpr int trips = 10;
        quint32 steps = 1000;
        const auto launch = [&] { m_device->launch({"launch_busy"}, 1, {.groupSize = 1}, {m_mark, m_number, steps}); };
        for (int trial = 0; trial < 2; ++trial)
            scaleCount(steps, quickRate(kernelSeconds, m_device->time(1, launch, {})));

        const double before = platform::processSeconds();
        const double seconds = secondsOnHost([&] {
            for (int trip = 0; trip < trips; ++trip) {
                launch();
                m_device->finish(m_wait);
            }
        });
        return {{"with a 1 ms kernel", seconds / trips},
                {"CPU time with a 1 ms kernel", (platform::processSeconds() - before) / trips}};
    }

    static constexpr int tripsPerSample = 50;

    ComputeDevice* m_device;
    Wait m_wait;
    Buffer m_mark;
    quint32 m_number = randomSeed();
    QList<double> m_processorSeconds;
};

} // namespace

std::unique_ptr<Workload> launchWorkload(Testbed& testbed, const QString& kind)
{
    return std::make_unique<RoundTrips>(testbed.device, kind == "spin" ? Wait::Spin : Wait::Block);
}

} // namespace dieshot
