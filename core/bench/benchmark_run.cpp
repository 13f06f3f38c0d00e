#include "core/bench/benchmark_run.h"

#include "core/bench/device_run.h"

#include <QDir>

namespace dieshot {

BenchmarkRun::BenchmarkRun(const QList<BenchmarkJob>& jobs, const ProbeOptions& options)
{
    const QString sysfs
        = options.sysfs.isEmpty() ? protocol::BackendOptions().sysfs : QDir(options.sysfs).absolutePath();
    for (const BenchmarkJob& job : jobs) {
        m_isTogether = job.options.burnInSeconds > 0;
        const DeviceRun* run = m_runs.emplace_back(std::make_unique<DeviceRun>(job, options.workers, sysfs)).get();
        connect(run, &DeviceRun::measured, this, &BenchmarkRun::measured);
        connect(run, &DeviceRun::progressed, this, [this](const QString& activity) {
            double done = 0;
            for (const auto& each : m_runs)
                done += each->fractionDone();
            Q_EMIT progressed(done / static_cast<double>(m_runs.size()),
                              m_isTogether && m_runs.size() > 1 ? QString("Burn-in on %1 devices").arg(m_runs.size())
                                                                : activity);
        });
        connect(run, &DeviceRun::finished, this, [this] {
            ++m_finished;
            advance();
        });
    }
}

BenchmarkRun::~BenchmarkRun() = default;

void BenchmarkRun::start()
{
    QTimer::singleShot(0, this, &BenchmarkRun::advance);
}

void BenchmarkRun::cancel()
{
    for (const auto& run : m_runs)
        run->cancel();
}

void BenchmarkRun::advance()
{
    while (m_started < m_runs.size() && (m_isTogether || m_started <= m_finished))
        m_runs[m_started++]->start();
    if (m_finished == m_runs.size())
        Q_EMIT finished();
}

} // namespace dieshot
