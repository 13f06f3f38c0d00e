#pragma once

#include "core/bench/benchmark_run.h"
#include "core/monitor/live_machine.h"
#include "ui/watch.h"

namespace dieshot {

/// This machine, an opened file, an example or a pasted snapshot.
struct Document
{
    /// A file's absolute path; empty for this machine.
    QString path;
    Snapshot snapshot;

    bool isLive() const { return path.isEmpty(); }
    bool isFile() const { return path.startsWith(u'/'); }
    QString name() const;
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
    Watch& watch() { return m_watch; }
    const Watch& watch() const { return m_watch; }
    const WorkerSettings& workerSettings() const { return m_options.workers; }

    void refresh(bool deep);
    /// Adds the snapshot that was read from a file, in place of an earlier reading. Returns the document's path.
    QString add(const QString& file, const Snapshot& snapshot);
    /// Each reads on another thread, and ends in `opened` or `failed`.
    void open(const QString& file);
    void openPasted(const QByteArray& text);
    void close(const QString& path);

    /// Measures devices of this machine, waking them first if they sleep. The error says why none of them can be.
    std::expected<void, QString> runBenchmarks(const QStringList& deviceIds, const BenchmarkOptions& options);
    void cancelBenchmarks();
    bool isBenchmarking() const { return m_run || m_afterWaking; }

Q_SIGNALS:
    void changed();
    void opened(const QString& path);
    void failed(const QString& message);
    void benchmarkProgressed(double fraction, const QString& activity);

private:
    QList<BenchmarkJob> plan(const QStringList& deviceIds, const BenchmarkOptions& options) const;
    void startRun(const QList<BenchmarkJob>& jobs);
    QString keepDocument(const Document& document);
    void keep(const BenchmarkResult& result);
    void updateLiveDocument();

    ProbeOptions m_options;
    LiveMachine m_live;
    Watch m_watch;
    int m_pastes = 0;
    QList<Document> m_documents;
    QList<BenchmarkResult> m_results;
    std::unique_ptr<BenchmarkRun> m_run;
    /// The devices to measure once a deep look has woken them, and how.
    std::optional<std::pair<QStringList, BenchmarkOptions>> m_afterWaking;
    bool m_hasWoken = false;
};

} // namespace dieshot
