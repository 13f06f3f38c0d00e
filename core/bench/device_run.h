#pragma once

#include "core/bench/plan.h"
#include "core/probe/worker.h"

namespace dieshot {

/// Runs one job in a disposable worker. Every benchmark that is not cancelled gets a result: a measurement or a reason.
class DeviceRun : public QObject
{
    Q_OBJECT

public:
    DeviceRun(BenchmarkJob job, WorkerSettings settings, QString sysfs);

    /// Before the start: uses that idle worker of the first route's backend, if it is not null, in place of a new one.
    void adopt(Worker::Handle worker);
    /// Returns before the first signal.
    void start();
    /// Call it before the start; see BenchmarkJob.
    void refuseIfInUse(const Snapshot& snapshot) { m_job.refuseIfInUse(snapshot); }
    bool hasWorkLeft() const { return m_current < m_job.ids.size() && m_job.routes; }
    /// Kills the worker, which frees the card's memory.
    void cancel();

    double fractionDone() const;

Q_SIGNALS:
    void progressed(const QString& activity);
    /// A burn-in emits this repeatedly, with the result so far.
    void measured(const dieshot::BenchmarkResult& result);
    /// The last worker has let go of the card, or has not ended within a second of being killed.
    void finished();

private:
    void runStep();
    void request();
    void handle(const protocol::Answer& answer);
    void extendTimeline(const TimelinePoint& point);
    void handleMissingContext(const Missing& why);
    void conclude(const Maybe<Measurement>& outcome);
    void retireWorker();

    BenchmarkJob m_job;
    WorkerSettings m_settings;
    QString m_sysfs;
    qsizetype m_current = 0;
    double m_ofCurrent = 0;
    Worker::Handle m_worker;
    Worker::Handle m_adopted;
    protocol::Measured m_answer;
    QList<TimelinePoint> m_timeline;
    QTimer m_nextStep;
    bool m_hasFinished = false;
};

} // namespace dieshot
