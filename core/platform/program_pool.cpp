#include "core/platform/program_pool.h"

#include "core/model/units.h"
#include "core/platform/child_setup.h"

#include <QDeadlineTimer>
#include <QFileInfo>

#include <list>
#include <thread>

namespace dieshot::platform {
namespace {

using namespace std::chrono_literals;

constexpr size_t mostAtOnce = 12;
constexpr qint64 longestOutput = 4 * units::mebi;

struct Running
{
    std::unique_ptr<QProcess> process;
    ProgramPool::Then then;
    QDeadlineTimer deadline;
};

std::unique_ptr<QProcess> start(const ProgramPool::Command& command)
{
    auto process = std::make_unique<QProcess>();
    confine(*process);
    process->setWorkingDirectory("/"); // An empty entry of a search path would mean the user's folder.
    if (!command.libraryFolder.isEmpty()) {
        QProcessEnvironment environment = process->processEnvironment();
        const QString others = environment.value("LD_LIBRARY_PATH");
        environment.insert("LD_LIBRARY_PATH",
                           others.isEmpty() ? command.libraryFolder : command.libraryFolder + u':' + others);
        process->setProcessEnvironment(environment);
    }
    process->start(command.program, command.arguments);
    return process;
}

/// Unset while the program runs and may go on.
std::optional<ProgramPool::Outcome> outcomeOf(Running& running, std::chrono::milliseconds deadline)
{
    QProcess& process = *running.process;
    process.waitForFinished(0);
    const auto failure = [&](const QString& how) {
        return std::unexpected(ProgramPool::Failure{how, QString::fromUtf8(process.read(longestOutput))});
    };
    if (process.state() == QProcess::NotRunning) {
        if (process.error() == QProcess::FailedToStart)
            return std::unexpected(ProgramPool::Failure{"could not start: " + process.errorString(), {}});
        if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
            return failure(describeExit(process.exitCode(), process.exitStatus()));
        return QString::fromUtf8(process.readAll());
    }
    if (!running.deadline.hasExpired() && process.bytesAvailable() < longestOutput)
        return std::nullopt;

    auto outcome = failure(running.deadline.hasExpired() ? "hung: no answer for "
                                   + formatNumber(std::chrono::duration<double>(deadline).count(), Unit::Seconds)
                                                         : QString("printed without end"));
    killWithOffspring(process);
    if (!process.waitForFinished(20))
        std::ignore = running.process.release(); // It is stuck in the kernel, and its destructor would wait for it.
    return outcome;
}

} // namespace

void ProgramPool::run(std::chrono::milliseconds deadline, const std::function<void()>& heartbeat)
{
    const auto pace = std::min<std::chrono::milliseconds>(deadline / 4, 500ms);
    QDeadlineTimer nextBeat(pace);
    std::list<Running> running;
    while (!m_waiting.empty() || !running.empty()) {
        if (!m_waiting.empty() && running.size() < mostAtOnce) {
            running.push_back({start(m_waiting.front().first), m_waiting.front().second, QDeadlineTimer(deadline)});
            m_waiting.pop_front();
        } else {
            std::this_thread::sleep_for(2ms);
        }
        running.remove_if([&](Running& each) {
            const auto outcome = outcomeOf(each, deadline);
            if (outcome)
                each.then(*outcome);
            return outcome.has_value();
        });
        if (nextBeat.hasExpired()) {
            heartbeat();
            nextBeat.setRemainingTime(pace);
        }
    }
}

QString ProgramPool::self()
{
    return QFileInfo("/proc/self/exe").symLinkTarget();
}

} // namespace dieshot::platform
