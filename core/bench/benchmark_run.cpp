#include "core/bench/benchmark_run.h"

namespace dieshot {

using namespace std::chrono_literals;

BenchmarkRun::BenchmarkRun(const QList<BenchmarkJob>& jobs, WorkerSettings settings) : m_settings(std::move(settings))
{
    for (const BenchmarkJob& job : jobs) {
        for (const QString& id : job.ids)
            m_steps << Step{job, id};
    }
    m_nextStep.setSingleShot(true);
    connect(&m_nextStep, &QTimer::timeout, this, &BenchmarkRun::runStep);
}

void BenchmarkRun::start()
{
    m_nextStep.start(0ms);
}

void BenchmarkRun::cancel()
{
    if (m_current >= m_steps.size())
        return;
    m_current = m_steps.size();
    retireWorker();
}

void BenchmarkRun::runStep()
{
    m_worker.reset();
    if (m_current >= m_steps.size()) {
        Q_EMIT finished();
        return;
    }
    const Step& step = m_steps[m_current];
    if (!step.job.identity) {
        conclude(std::unexpected(step.job.identity.error()));
        return;
    }
    m_worker = Worker::start(m_settings);
    connect(m_worker.get(), &Worker::answered, this, &BenchmarkRun::handle);
    connect(m_worker.get(), &Worker::failed, this,
            [this](BackendState, const QString& cause) { conclude(failed(cause)); });
    connect(m_worker.get(), &Worker::gone, this, [this] { m_nextStep.start(0ms); });
    request();
}

void BenchmarkRun::request()
{
    const Step& step = m_steps[m_current];
    m_outcome = failed("The worker gave no result");
    m_worker->request(protocol::Measure{step.job.via, step.job.identity.value_or(QString()), step.id});
    reportProgress(0);
}

void BenchmarkRun::handle(const protocol::Answer& answer)
{
    if (const auto* progress = std::get_if<protocol::Progress>(&answer))
        reportProgress(progress->fraction);
    else if (const auto* result = std::get_if<protocol::Measured>(&answer))
        m_outcome = result->outcome;
    else if (std::holds_alternative<protocol::Done>(answer))
        conclude(m_outcome);
}

void BenchmarkRun::conclude(const Maybe<Measurement>& outcome)
{
    const Step& step = m_steps[m_current++];
    const BenchmarkResult result = step.job.result(step.id, outcome);
    // After some errors a context is unusable until its process ends, so only success keeps the worker.
    if (outcome && m_current < m_steps.size() && m_steps[m_current].job.device.id == step.job.device.id)
        request();
    else
        retireWorker();
    Q_EMIT measured(result);
}

void BenchmarkRun::retireWorker()
{
    m_nextStep.start(m_worker ? 1s : 0s); // Sooner if the worker is gone sooner.
    if (m_worker)
        m_worker->stop();
}

void BenchmarkRun::reportProgress(double ofStep)
{
    const Step& step = m_steps[m_current];
    Q_EMIT progressed((static_cast<double>(m_current) + ofStep) / static_cast<double>(m_steps.size()),
                      QString("%1 on %2").arg(benchmarkLabel(step.id), step.job.device.displayName()));
}

} // namespace dieshot
