#include "core/bench/benchmark_run.h"

#include "core/bench/device_run.h"

namespace dieshot {

BenchmarkRun::BenchmarkRun(const QList<BenchmarkJob>& jobs, const ProbeOptions& options, StartedWorkers started)
    : m_look(options)
{
    m_look.deep = false;
    m_look.isOnlyLive = true;
    const QString sysfs = options.sysfsFolder();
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
    if (!jobs.isEmpty() && jobs.first().routes)
        m_runs.front()->adopt(std::move(started[jobs.first().routes->first().backend]));
}

BenchmarkRun::~BenchmarkRun() = default;

void BenchmarkRun::start()
{
    QTimer::singleShot(0, this, &BenchmarkRun::advance);
}

void BenchmarkRun::cancel()
{
    m_prober.reset();
    for (const auto& run : m_runs)
        run->cancel();
}

/// Someone may have begun to use the card while those before it were measured.
void BenchmarkRun::startAfterALook(DeviceRun& run)
{
    m_prober = std::make_unique<Prober>(m_look, Prober::Mode::Once);
    connect(m_prober.get(), &Prober::finished, this, [this, &run] {
        run.refuseIfInUse(m_prober->snapshot());
        run.start();
    });
    m_prober->start();
}

void BenchmarkRun::advance()
{
    while (m_started < m_runs.size() && (m_isTogether || m_started <= m_finished)) {
        DeviceRun& run = *m_runs[m_started++];
        if (m_finished > 0 && run.hasWorkLeft())
            startAfterALook(run);
        else
            run.start();
    }
    if (m_finished == m_runs.size())
        Q_EMIT finished();
}

} // namespace dieshot
