#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include <functional>

namespace dieshot::platform {

/// A single-shot timer that counts only the time in which this process runs.
///
/// After Ctrl-Z or a scheduler's suspension a plain timer fires at once, before the answer that it guards has been
/// read. So this one counts in short steps, and a step that ends far too late does not count.
class RunningTimer
{
public:
    /// Each step wakes the process, so pass a long step where many timers run at once.
    explicit RunningTimer(std::function<void()> onTimeout,
                          std::chrono::milliseconds longestStep = std::chrono::milliseconds(200));

    void start(std::chrono::milliseconds interval);
    void stop() { m_step.stop(); }
    bool isActive() const { return m_step.isActive(); }
    std::chrono::milliseconds interval() const { return m_interval; }

private:
    void beginStep();
    void endStep();

    std::function<void()> m_onTimeout;
    std::chrono::milliseconds m_longestStep;
    std::chrono::milliseconds m_interval{};
    std::chrono::milliseconds m_remaining{};
    QTimer m_step;
    QElapsedTimer m_sinceStep;
};

} // namespace dieshot::platform
