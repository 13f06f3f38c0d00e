#include "core/backends/common/stamped_device.h"

namespace dieshot {

void StampedDevice::finish(Wait wait)
{
    flush();
    if (commandCount() > 0)
        waitFor(commandCount() - 1, wait);
    forgetCommands();
}

QList<double> StampedDevice::time(int repeats, const std::function<void()>& work, const Meanwhile& meanwhile)
{
    QList<size_t> ends;
    for (int i = 0; i <= repeats; ++i) {
        work();
        ends << commandCount();
    }
    flush();
    if (meanwhile)
        meanwhile();
    waitFor(commandCount() - 1, Wait::Block);
    QList<double> seconds;
    for (int i = 0; i < repeats; ++i)
        seconds << secondsOf(ends[i], ends[i + 1]);
    forgetCommands();
    return seconds;
}

double StampedDevice::timeTogether(const Transfer& first, const Transfer& second)
{
    finish(Wait::Block);
    queueTransfer(first, false);
    queueTransfer(second, true);
    flush();
    waitFor(0, Wait::Block);
    waitFor(1, Wait::Block);
    const double seconds = secondsOf(0, 2);
    forgetCommands();
    return seconds;
}

} // namespace dieshot
