#include "core/probe/worker.h"

#include "core/platform/child_process.h"

#include <QCoreApplication>

namespace dieshot {
namespace {

QString programOf(const WorkerSettings& settings)
{
    return settings.program.isEmpty() ? QCoreApplication::applicationDirPath() + "/dieshot-cli" : settings.program;
}

} // namespace

void Worker::Dismiss::operator()(Worker* worker) const
{
    worker->disconnect();
    worker->stop();
    worker->deleteLater();
}

Worker::Handle Worker::start(const WorkerSettings& settings)
{
    return Handle(new Worker(settings));
}

/// The application is the parent, so that it deletes a dismissed worker even if no event loop runs any more.
Worker::Worker(const WorkerSettings& settings)
    : QObject(QCoreApplication::instance()),
      m_process(new platform::ChildProcess(programOf(settings), {"worker"}, this)),
      m_settings(settings),
      m_patience([this] { Q_EMIT stalled(describeSilence(m_settings.patience)); }),
      m_deadline([this] { fail(BackendState::Timeout, describeSilence(m_settings.timeout)); })
{
    connect(m_process, &platform::ChildProcess::lineReceived, this, &Worker::receive);
    connect(m_process, &platform::ChildProcess::gone, this, &Worker::gone);
    connect(m_process, &platform::ChildProcess::ended, this, [this](const QString& how, bool hadStarted) {
        fail(hadStarted ? BackendState::Crashed : BackendState::Failed, describeEnd(how));
    });
}

void Worker::request(const protocol::Request& request)
{
    m_process->writeLine(protocol::encode(request));
    awaitAnswer();
}

void Worker::stop()
{
    m_patience.stop();
    m_deadline.stop();
    m_process->kill();
}

void Worker::receive(const QByteArray& line)
{
    const auto answer = protocol::decodeAnswer(line);
    if (!answer) {
        fail(BackendState::Failed, "The worker cannot be understood: " + answer.error());
        return;
    }
    if (std::holds_alternative<protocol::Done>(*answer)) {
        m_patience.stop();
        m_deadline.stop();
    } else {
        awaitAnswer();
    }
    Q_EMIT answered(*answer);
}

void Worker::awaitAnswer()
{
    m_patience.start(m_settings.patience);
    m_deadline.start(m_settings.timeout);
}

void Worker::fail(BackendState state, const QString& cause)
{
    stop();
    Q_EMIT failed(state, cause);
}

QString Worker::describeSilence(std::chrono::milliseconds length) const
{
    const QString call = m_process->currentCall();
    return QString("%1 gave no answer for %2")
        .arg(call.isEmpty() ? QString("The worker") : call,
             formatNumber(std::chrono::duration<double>(length).count(), Unit::Seconds));
}

QString Worker::describeEnd(const QString& how) const
{
    QString text = "The worker " + how;
    if (const QString call = m_process->currentCall(); !call.isEmpty())
        text += " in " + call;
    if (const QString output = m_process->lastOutput(); !output.isEmpty())
        text += "; its last output: " + output;
    return text;
}

} // namespace dieshot
