#pragma once

#include "core/bench/plan.h"
#include "core/probe/worker.h"

namespace dieshot {

/// Runs jobs one after another, each device in a disposable worker. Every benchmark that is not
/// cancelled gets a result: a measurement or a reason.
class BenchmarkRun : public QObject
{
    Q_OBJECT

public:
    BenchmarkRun(const QList<BenchmarkJob>& jobs, WorkerSettings settings);

    /// Returns before the first signal.
    void start();
    /// Kills the worker, which frees the card's memory.
    void cancel();

Q_SIGNALS:
    void progressed(double fraction, const QString& activity);
    void measured(const dieshot::BenchmarkResult& result);
    /// The last worker has let go of its card, or is stuck beyond waiting for.
    void finished();

private:
    struct Step
    {
        BenchmarkJob job;
        QString id;
    };

    void runStep();
    void request();
    void handle(const protocol::Answer& answer);
    void conclude(const Maybe<Measurement>& outcome);
    void retireWorker();
    void reportProgress(double ofStep);

    QList<Step> m_steps;
    qsizetype m_current = 0;
    WorkerSettings m_settings;
    Worker::Handle m_worker;
    Maybe<Measurement> m_outcome;
    QTimer m_nextStep;
};

} // namespace dieshot
