#pragma once

#include "core/probe/cadence.h"
#include "core/probe/worker.h"

#include <map>
#include <vector>

namespace dieshot {

class BackendRunner;

struct ProbeOptions
{
    /// Empty for the default: all, or with `sysfs` those that load no vendor library.
    QStringList backends = {};
    /// Read in place of /sys; empty for /sys itself.
    QString sysfs = {};
    bool deep = false;
    /// Whether the default includes `stack` and the check of the boards' firmware, which are slow and not always shown.
    bool listsSoftware = true;
    /// Leaves out the backends that have no live readings, and so starts no compute runtime that it can do without.
    bool isOnlyLive = false;
    /// Starts a compute runtime only where a summary of the devices needs it. Naming `backends`, or `deep`, overrides
    /// this.
    bool isSummary = false;
    /// Whether `stack` loads libraries to ask for their versions; see BackendOptions.
    bool triesLibraries = false;
    /// Reads the processes with their loads, and skips most other readings.
    bool isForProcesses = false;
    protocol::CounterUse counterUse = protocol::CounterUse::UnlessInUse;
    WorkerSettings workers = {};

    /// The absolute path of the folder that is read as /sys.
    QString sysfsFolder() const;
};

/// Idle workers whose runtime has started, by backend.
using StartedWorkers = std::map<QString, Worker::Handle>;

/// What a monitor shows or records, beyond the GPUs' cheap readings.
struct WantedReadings
{
    /// The activity counters, traffic and energy.
    bool expensive = false;
    bool cpu = true;
};

/// Looks at this machine through all backends at once. Nothing here blocks.
class Prober : public QObject
{
    Q_OBJECT

public:
    enum class Mode {
        Once,
        BeforeMeasuring, ///< Once, and it keeps the workers that can go on to measure.
        Live,
    };

    Prober(const ProbeOptions& options, Mode mode);
    ~Prober() override;

    /// The counters that `wanted` needs get their first reading, so that the first sample can tell their rates.
    void start(WantedReadings wanted = {});
    /// In live mode, asks again for what changes. `sampled` follows once all have answered or stalled, or else
    /// shortly before the next sample is due. Readings older than two intervals count as missing.
    void sample(std::chrono::milliseconds interval, WantedReadings wanted);

    bool isSampling() const { return m_sampleDeadline.isActive(); }
    bool hasFinished() const { return m_hasFinished; }
    /// What is known so far.
    Snapshot snapshot() const;
    /// Hands over the workers that were kept. Call it after a probe in the mode BeforeMeasuring has finished.
    StartedWorkers takeWorkers();

Q_SIGNALS:
    void changed();
    void stalled(const QString& backend, const QString& cause);
    /// Every backend has answered or failed for the first time.
    void finished();
    void sampled();

private:
    void advance();
    void dropUnneededRuntimes();
    void endSample();
    const BackendRunner* runner(const QString& name) const;

    protocol::BackendOptions m_options;
    Periods m_firstPeriods;
    std::vector<std::unique_ptr<BackendRunner>> m_runners;
    QList<const BackendRunner*> m_inFirstRound;
    /// The runtimes that wait for the other backends to show whether they are needed.
    QList<const BackendRunner*> m_deferred;
    platform::RunningTimer m_sampleDeadline{[this] { endSample(); }};
    std::chrono::milliseconds m_staleAfter{};
    bool m_hasFinished = false;
    qint64 m_samples = 0;
};

} // namespace dieshot
