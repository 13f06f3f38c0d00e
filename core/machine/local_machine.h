#pragma once

#include "core/bench/benchmark_run.h"
#include "core/cards/bottleneck.h"
#include "core/machine/machine.h"
#include "core/probe/limits_run.h"

namespace dieshot {

/// This machine, read through worker processes: probed once, then sampled at a steady pace, and probed again when its
/// bus changes.
class LocalMachine : public Machine
{
    Q_OBJECT

public:
    explicit LocalMachine(ProbeOptions options, std::chrono::milliseconds interval = std::chrono::seconds(1));

    void refresh(bool deep) override;
    bool isProbing() const override { return !m_prober || !m_prober->hasFinished() || m_successor; }
    const Snapshot& snapshot() const override { return m_snapshot; }

    void setSampleInterval(std::chrono::milliseconds interval) override;
    void sampleNow() override;
    void setWantedReadings(WantedReadings wanted) override { m_wantedReadings = wanted; }

    std::expected<void, QString> startBenchmarks(const QStringList& deviceIds,
                                                 const BenchmarkOptions& options) override;
    void cancelBenchmarks() override;
    bool isBenchmarking() const override { return m_benchmarks || m_afterWaking; }

    void tryLimits(const Device& device, const LimitRequests& requests, bool force) override;
    bool isTryingLimits() const override { return m_limits != nullptr; }

private:
    void probe();
    void adopt(std::unique_ptr<Prober> prober);
    void takeSample();
    void updateSnapshot();
    void publish();
    void publishSample();
    QStringList functionsOnBus() const;
    QList<BenchmarkJob> plan(const QStringList& deviceIds, const BenchmarkOptions& options) const;
    void startRun(const QList<BenchmarkJob>& jobs, bool hasWoken);
    void startRunAfterWaking();

    ProbeOptions m_options;
    WantedReadings m_wantedReadings;
    std::unique_ptr<Prober> m_prober;
    /// Takes over once it has finished.
    std::unique_ptr<Prober> m_successor;
    /// What remains of each card that a finished probe has seen.
    QMap<PciAddress, Device> m_cardsSeen;
    Snapshot m_snapshot;
    BottleneckWatch m_bottlenecks;
    QTimer m_pace;
    QTimer m_publishSoon;
    double m_sampleTime = 0;
    qint64 m_samples = 0;
    QStringList m_bus;

    std::unique_ptr<BenchmarkRun> m_benchmarks;
    /// The devices to measure once a deep scan has woken them, and how.
    std::optional<std::pair<QStringList, BenchmarkOptions>> m_afterWaking;
    std::unique_ptr<LimitsRun> m_limits;
};

} // namespace dieshot
