#include "core/platform/program_pool.h"

#include "core/model/units.h"
#include "core/platform/child_setup.h"
#include "core/platform/environment.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QScopeGuard>
#include <QStandardPaths>
#include <QTimer>

#include <list>

namespace dieshot::platform {
namespace {

using namespace std::chrono_literals;

struct Running
{
    std::unique_ptr<QProcess> process;
    ProgramPool::Then then;
    QDeadlineTimer deadline;
};

/// Qt would also search the PATH's relative entries. A program that is not found gets a path that fails to start.
QString located(const QString& program)
{
    if (program.isEmpty() || program.contains(u'/'))
        return program;
    const QStringList folders = foldersOf("PATH");
    const QString found = folders.isEmpty() ? QString() : QStandardPaths::findExecutable(program, folders);
    return found.isEmpty() ? "/nonexistent/" + program : found;
}

} // namespace

std::unique_ptr<QProcess> ProgramPool::start(const Command& command)
{
    auto process = std::make_unique<QProcess>();
    confine(*process);

    QProcessEnvironment environment = process->processEnvironment();
    for (const QString& name : command.unsetVariables)
        environment.remove(name);
    if (!command.libraryFolder.isEmpty()) {
        const QString others = environment.value("LD_LIBRARY_PATH");
        environment.insert("LD_LIBRARY_PATH",
                           others.isEmpty() ? command.libraryFolder : command.libraryFolder + u':' + others);
    }
    process->setProcessEnvironment(environment);
    if (!command.input.isEmpty()) {
        process->setStandardInputFile({});
        process->setProcessChannelMode(QProcess::SeparateChannels);
    }
    process->start(located(command.program), command.arguments);
    if (!command.input.isEmpty())
        process->write(command.input);
    return process;
}

namespace {

bool isClient(const QProcess& process)
{
    return process.processChannelMode() == QProcess::SeparateChannels;
}

void stop(Running& running)
{
    QProcess& process = *running.process;
    if (isClient(process)) {
        process.terminate();
        process.waitForFinished(500);
    }
    killWithOffspring(process);
    if (!process.waitForFinished(20) && process.state() != QProcess::NotRunning)
        std::ignore = running.process.release(); // It is stuck in the kernel, and its destructor would wait for it.
}

/// Unset while the program runs and may go on.
std::optional<ProgramPool::Outcome> outcomeOf(Running& running, std::chrono::milliseconds deadline,
                                              qint64 longestOutput)
{
    QProcess& process = *running.process;
    process.setReadChannel(QProcess::StandardError);
    const qint64 messages = process.bytesAvailable();
    process.setReadChannel(QProcess::StandardOutput);
    const auto failure = [&](const QString& how) {
        process.setReadChannel(isClient(process) ? QProcess::StandardError : QProcess::StandardOutput);
        return std::unexpected(ProgramPool::Failure{how, QString::fromUtf8(process.read(longestOutput)),
                                                    process.state() == QProcess::NotRunning
                                                        && process.exitStatus() == QProcess::NormalExit});
    };
    if (process.state() == QProcess::NotRunning) {
        if (process.error() == QProcess::FailedToStart)
            return std::unexpected(ProgramPool::Failure{"could not start: " + process.errorString(), {}});
        if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
            return failure(describeExit(process.exitCode(), process.exitStatus()));
        return QString::fromUtf8(process.readAll());
    }
    if (!running.deadline.hasExpired() && process.bytesAvailable() + messages < longestOutput)
        return std::nullopt;

    auto outcome = failure(running.deadline.hasExpired() ? "hung: no answer for "
                                   + formatNumber(std::chrono::duration<double>(deadline).count(), Unit::Seconds)
                                                         : QString("printed without end"));
    stop(running);
    return outcome;
}

/// Sleeps until one of the programs ends or prints, or until the earliest deadline.
void awaitNews(const std::list<Running>& running, QDeadlineTimer latest)
{
    QEventLoop loop;
    for (const Running& each : running) {
        const QProcess* process = each.process.get();
        QObject::connect(process, &QProcess::stateChanged, &loop, &QEventLoop::quit);
        QObject::connect(process, &QProcess::channelReadyRead, &loop, &QEventLoop::quit);
        latest = std::min(latest, each.deadline);
    }
    QTimer::singleShot(static_cast<int>(latest.remainingTime()), Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

/// Keeps the time that this process spends suspended, or in a callback, off the programs' deadlines: nobody reads
/// their output meanwhile.
void extendDeadlines(std::list<Running>& running, std::chrono::milliseconds away, std::chrono::milliseconds deadline)
{
    for (Running& each : running)
        each.deadline = std::min(each.deadline + away, QDeadlineTimer(deadline));
}

} // namespace

void ProgramPool::run(std::chrono::milliseconds deadline, const std::function<void()>& heartbeat)
{
    const auto pace = std::min<std::chrono::milliseconds>(deadline / 4, 500ms);
    QDeadlineTimer nextBeat(pace);
    std::list<Running> running;
    const auto stopTheRest = qScopeGuard([&] { std::ranges::for_each(running, stop); }); // Also if a callback throws.
    QElapsedTimer sinceLastLook;
    sinceLastLook.start();
    std::chrono::milliseconds plannedSleep = 0ms;
    while (!m_isCancelled && (!m_waiting.empty() || !running.empty())) {
        const std::chrono::milliseconds elapsed(sinceLastLook.restart());
        if (const auto away = elapsed - std::exchange(plannedSleep, 0ms); away > 100ms)
            extendDeadlines(running, away, deadline);

        std::optional<Outcome> outcome;
        const auto ended = std::ranges::find_if(running, [&](Running& each) {
            outcome = outcomeOf(each, deadline, m_limits.longestOutput);
            return outcome.has_value();
        });
        if (outcome) {
            const Then then = ended->then;
            running.erase(ended);
            then(*outcome);
        } else if (!m_waiting.empty() && running.size() < m_limits.atOnce) {
            running.push_back({start(m_waiting.front().first), m_waiting.front().second, QDeadlineTimer(deadline)});
            running.back().process->closeWriteChannel();
            m_waiting.pop_front();
        } else {
            plannedSleep = std::chrono::milliseconds(nextBeat.remainingTime());
            awaitNews(running, nextBeat);
        }
        if (nextBeat.hasExpired()) {
            heartbeat();
            nextBeat.setRemainingTime(pace);
        }
    }
}

} // namespace dieshot::platform
