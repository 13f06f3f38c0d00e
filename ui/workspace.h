#pragma once

#include "core/bench/benchmark_run.h"
#include "core/monitor/live_machine.h"

namespace dieshot {

/// This machine or an opened file.
struct Document
{
    /// The file's absolute path; empty for this machine.
    QString path;
    Snapshot snapshot;

    bool isLive() const { return path.isEmpty(); }
};

/// A document's machine, or one of its devices.
struct Selection
{
    QString path = {};
    /// Empty for the machine itself.
    QString deviceId = {};

    bool operator==(const Selection&) const = default;
};

/// Everything that the window can show, and the work that changes it.
class Workspace : public QObject
{
    Q_OBJECT

public:
    explicit Workspace(const ProbeOptions& options, std::chrono::milliseconds sampleInterval = std::chrono::seconds(1));

    /// This machine first.
    const QList<Document>& documents() const { return m_documents; }
    const Document* document(const QString& path) const;
    const LiveMachine& live() const { return m_live; }
    const WorkerSettings& workerSettings() const { return m_workers; }

    void refresh(bool deep);
    /// Adds the snapshot that was read from a file, in place of an earlier reading. Returns the document's path.
    QString add(const QString& file, const Snapshot& snapshot);
    void close(const QString& path);

    /// Runs every benchmark on one of this machine's devices, waking it first if it sleeps. The error says why not.
    std::expected<void, QString> runBenchmarks(const QString& deviceId, bool force);
    void cancelBenchmarks();
    bool isBenchmarking() const { return m_run || m_afterWaking; }

Q_SIGNALS:
    void changed();
    void benchmarkProgressed(double fraction, const QString& activity);

private:
    void startRun(const BenchmarkJob& job);
    void keep(const BenchmarkResult& result);
    void updateLiveDocument();

    WorkerSettings m_workers;
    LiveMachine m_live;
    QList<Document> m_documents;
    QList<BenchmarkResult> m_results;
    std::unique_ptr<BenchmarkRun> m_run;
    /// The device to measure once a deep look has woken it, and whether by force.
    std::optional<std::pair<QString, bool>> m_afterWaking;
    bool m_hasWoken = false;
};

} // namespace dieshot
