#pragma once

#include "core/bench/plan.h"
#include "core/model/context_limits.h"
#include "core/probe/prober.h"
#include <QTimer>

namespace dieshot {

/// How a machine is reached just now.
struct Link
{
    enum class State {
        Connecting,
        Live,
        Stale, ///< It is connected, but its samples are overdue.
        Failed,
    };

    State state = State::Live;
    /// What is wrong and what to do, in sentences without the host's name.
    QString detail = {};

    bool isLive() const { return state == State::Live; }
    bool operator==(const Link&) const = default;
};

template<>
struct Names<Link::State>
{
    static constexpr std::array all{"connecting", "live", "stale", "failed"};
};

/// A machine that can be watched and measured. It keeps its snapshot up to date by itself once it has been refreshed.
class Machine : public QObject
{
    Q_OBJECT

public:
    /// Probes from scratch, and forgets the cards that have gone. Sampling goes on meanwhile.
    virtual void refresh(bool deep) = 0;
    virtual bool isProbing() const = 0;
    /// A card that has left the bus keeps its place in the snapshot, as lost.
    virtual const Snapshot& snapshot() const = 0;

    /// While it is not live, the snapshot has no live reading.
    virtual Link link() const { return {}; }
    /// Why it can only be watched, and neither be measured nor list its software; empty if it can do all.
    virtual QString whyOnlyWatched() const { return {}; }

    virtual void setSampleInterval(std::chrono::milliseconds interval) = 0;
    /// Takes a sample at once. The next one follows a whole interval later.
    virtual void sampleNow() = 0;
    /// Takes the first sample after a probe. Some readings are the difference between two looks, and need a moment.
    void sampleSoon() { QTimer::singleShot(std::chrono::milliseconds(120), this, &Machine::sampleNow); }
    virtual void setWantedReadings(WantedReadings wanted) = 0;

    /// Measures those devices, and wakes them first if they sleep. The error says why none of them can be measured.
    virtual std::expected<void, QString> startBenchmarks(const QStringList& deviceIds, const BenchmarkOptions& options)
        = 0;
    virtual void cancelBenchmarks() = 0;
    virtual bool isBenchmarking() const = 0;

    /// Reads a new context's limits and tries the requested ones. It ends in `limitsTried`.
    virtual void tryLimits(const Device& device, const LimitRequests& requests, bool force) = 0;
    virtual bool isTryingLimits() const = 0;

Q_SIGNALS:
    /// The snapshot, or what the machine is busy with, has changed.
    void changed();
    /// The snapshot is that of a sample that began at `time`, in seconds since 1970. `changed` follows.
    void sampled(double time);
    void probed();
    void stalled(const QString& backend, const QString& cause);
    void benchmarkProgressed(double fraction, const QString& activity);
    void measured(const dieshot::BenchmarkResult& result);
    void limitsTried(const QString& deviceId, const dieshot::LimitFindings& findings);
};

} // namespace dieshot
