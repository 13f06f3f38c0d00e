#include "ui/workspace.h"

#include <QFileInfo>

namespace dieshot {

Workspace::Workspace(const ProbeOptions& options, std::chrono::milliseconds sampleInterval)
    : m_workers(options.workers), m_live(options, sampleInterval), m_documents{Document{}}
{
    connect(&m_live, &LiveMachine::changed, this, &Workspace::updateLiveDocument);
}

const Document* Workspace::document(const QString& path) const
{
    const auto found = std::ranges::find(m_documents, path, &Document::path);
    return found == m_documents.end() ? nullptr : &*found;
}

QString Workspace::add(const QString& file, const Snapshot& snapshot)
{
    const QString path = QFileInfo(file).absoluteFilePath();
    const auto known = std::ranges::find(m_documents, path, &Document::path);
    if (known == m_documents.end())
        m_documents << Document{path, snapshot};
    else
        known->snapshot = snapshot;
    Q_EMIT changed();
    return path;
}

void Workspace::close(const QString& path)
{
    if (m_documents.removeIf([&](const Document& each) { return !each.isLive() && each.path == path; }) > 0)
        Q_EMIT changed();
}

void Workspace::runBenchmarks(const QString& deviceId, bool force)
{
    const Device* device = m_live.snapshot().device(deviceId);
    if (!device || m_run)
        return;
    m_run = std::make_unique<BenchmarkRun>(QList{planBenchmarks(*device, benchmarkIds(), force)}, m_workers);
    connect(m_run.get(), &BenchmarkRun::progressed, this, &Workspace::benchmarkProgressed);
    connect(m_run.get(), &BenchmarkRun::measured, this, [this](const BenchmarkResult& result) {
        m_results << result;
        updateLiveDocument();
    });
    connect(m_run.get(), &BenchmarkRun::finished, this, [this] {
        m_run.release()->deleteLater();
        m_live.sampleNow(); // Or our own finished worker would still count as the card's user.
        Q_EMIT changed();
    });
    m_run->start();
    Q_EMIT changed();
}

void Workspace::cancelBenchmarks()
{
    if (m_run)
        m_run->cancel();
}

void Workspace::updateLiveDocument()
{
    Snapshot& snapshot = m_documents.first().snapshot;
    snapshot = m_live.snapshot();
    for (const BenchmarkResult& result : std::as_const(m_results)) {
        if (snapshot.device(result.device))
            snapshot.setBenchmark(result);
    }
    Q_EMIT changed();
}

} // namespace dieshot
