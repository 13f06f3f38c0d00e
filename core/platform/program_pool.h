#pragma once

#include <QStringList>

#include <chrono>
#include <deque>
#include <expected>
#include <functional>
#include <memory>

class QProcess;

namespace dieshot::platform {

/// Runs short programs side by side, each under a deadline. `run` has an event loop of its own, so it needs a
/// QCoreApplication.
class ProgramPool
{
public:
    struct Command
    {
        QString program;
        QStringList arguments;
        /// Searched for libraries before all others.
        QString libraryFolder = {};
        /// A program that is given input is a client of another machine. Its messages are kept apart from its output,
        /// and it gets a moment to end its job there before it is killed.
        QByteArray input = {};
        QStringList unsetVariables = {};
    };

    struct Failure
    {
        /// Completes "it …", as in "died of SIGSEGV".
        QString how;
        QString output;
        /// It ended by itself, with a status other than 0.
        bool hasExited = false;
    };

    /// All that the program printed, if it ended with status 0.
    using Outcome = std::expected<QString, Failure>;
    using Then = std::function<void(const Outcome&)>;

    struct Limits
    {
        size_t atOnce;
        qint64 longestOutput;
    };

    explicit ProgramPool(Limits limits = {.atOnce = 12, .longestOutput = 4 << 20}) : m_limits(limits) {}

    /// `then` may add further commands.
    void add(Command command, Then then) { m_waiting.emplace_back(std::move(command), std::move(then)); }
    /// Like `add`, but for a command that must not wait behind others, because it acts on what the last one has just
    /// told.
    void addNext(Command command, Then then) { m_waiting.emplace_front(std::move(command), std::move(then)); }

    /// Returns when all have ended or been killed. Meanwhile `heartbeat` is called several times per deadline.
    void run(std::chrono::milliseconds deadline, const std::function<void()>& heartbeat);

    /// Call it from a callback. `run` then kills what runs and returns, and calls no further `then`.
    void cancel() { m_isCancelled = true; }

    /// Starts the command as the pool would, but leaves a client's input open.
    static std::unique_ptr<QProcess> start(const Command& command);

private:
    std::deque<std::pair<Command, Then>> m_waiting;
    Limits m_limits;
    bool m_isCancelled = false;
};

} // namespace dieshot::platform
