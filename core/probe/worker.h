#pragma once

#include "core/platform/running_timer.h"
#include "core/probe/protocol.h"

#include <chrono>
#include <memory>

namespace dieshot {

namespace platform {
class ChildProcess;
}

struct WorkerSettings
{
    /// How long a worker may stay silent before it is killed. Sound drivers take many seconds to start
    /// several cards without persistence mode.
    std::chrono::milliseconds timeout = std::chrono::seconds(30);
    /// The silence after which a worker counts as stalled: others stop waiting for it.
    std::chrono::milliseconds patience = std::chrono::seconds(2);
    /// dieshot-cli, which hosts the worker; by default the one beside this program.
    QString program = {};
};

/// One supervised worker process: typed messages under a deadline.
class Worker : public QObject
{
    Q_OBJECT

public:
    /// Kills the process at once. Safe inside the worker's own signals.
    struct Dismiss
    {
        void operator()(Worker* worker) const;
    };
    using Handle = std::unique_ptr<Worker, Dismiss>;

    static Handle start(const WorkerSettings& settings);

    void request(const protocol::Request& request);
    /// Kills the process; only `gone` follows.
    void stop();

Q_SIGNALS:
    void answered(const dieshot::protocol::Answer& answer);
    /// The worker has been silent for longer than `patience`, and is still running.
    void stalled(const QString& cause);
    /// The worker timed out, crashed or sent an invalid message. The process has been killed.
    void failed(dieshot::BackendState state, const QString& cause);
    void gone();

private:
    explicit Worker(const WorkerSettings& settings);

    void receive(const QByteArray& line);
    void awaitAnswer();
    void fail(BackendState state, const QString& cause);
    QString describeSilence(std::chrono::milliseconds length) const;
    QString describeEnd(const QString& how) const;

    platform::ChildProcess* m_process;
    WorkerSettings m_settings;
    platform::RunningTimer m_patience;
    platform::RunningTimer m_deadline;
};

} // namespace dieshot
