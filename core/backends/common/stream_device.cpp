#include "core/backends/common/stream_device.h"

#include <QVarLengthArray>

namespace dieshot {

void StreamDevice::describeNvidia(Capacity& capacity, int level)
{
    capacity.target = QString("sm_%1").arg(level);
    capacity.hasFp16 = level >= 53;
    capacity.canLimitOccupancy = true;
    capacity.canBypassL1 = true;
}

StreamDevice::Handle StreamDevice::moduleNamed(const char* name)
{
    Handle& module = m_modules[name];
    if (!module)
        module = loadModule(QString::fromLatin1(name));
    return module;
}

void StreamDevice::launch(Kernel kernel, size_t workItems, const LaunchShape& shape,
                          std::initializer_list<KernelArgument> arguments)
{
    Handle& function = m_functions[{kernel.module, kernel.name}];
    if (!function)
        function = findFunction(moduleNamed(kernel.module), kernel.name);
    QVarLengthArray<void*, 8> pointers;
    for (const KernelArgument& argument : arguments)
        pointers << const_cast<void*>(argument.data());
    launchFunction(function, static_cast<unsigned>(workItems / shape.groupSize), shape.groupSize, ballastFor(shape),
                   pointers.data());
}

void StreamDevice::finish(Wait wait)
{
    if (wait == Wait::Spin) {
        pollDefaultStream();
        return;
    }
    if (!m_blockingEvent)
        m_blockingEvent = createEvent(Wait::Block);
    record(m_blockingEvent, nullptr);
    waitFor(m_blockingEvent);
}

QList<double> StreamDevice::time(int repeats, const std::function<void()>& work, const Meanwhile& meanwhile)
{
    timingEvent(repeats);
    for (int i = 0; i <= repeats; ++i) {
        work();
        record(timingEvent(i), nullptr);
    }
    if (meanwhile)
        meanwhile();
    waitFor(timingEvent(repeats));
    QList<double> seconds;
    for (int i = 0; i < repeats; ++i)
        seconds << secondsBetween(timingEvent(i), timingEvent(i + 1));
    return seconds;
}

double StreamDevice::timeTogether(const Transfer& first, const Transfer& second)
{
    if (!m_sideStream)
        m_sideStream = createStream();
    Handle start = timingEvent(0);
    Handle sideDone = timingEvent(1);
    Handle end = timingEvent(2);
    record(start, nullptr);
    makeStreamWait(m_sideStream, start);
    transferOn(nullptr, first);
    transferOn(m_sideStream, second);
    record(sideDone, m_sideStream);
    makeStreamWait(nullptr, sideDone);
    record(end, nullptr);
    waitFor(end);
    return secondsBetween(start, end);
}

StreamDevice::Handle StreamDevice::timingEvent(qsizetype index)
{
    while (m_events.size() <= index)
        m_events << createEvent(Wait::Spin);
    return m_events[index];
}

/// Unused shared memory of such a size that only the wanted number of groups fits on a compute unit.
unsigned StreamDevice::ballastFor(const LaunchShape& shape) const
{
    constexpr unsigned granule = 1024;
    const auto groups = static_cast<unsigned>(shape.occupancy * m_limits.threads / shape.groupSize);
    if (shape.occupancy >= 1 || groups == 0 || m_limits.sharedBytes / groups <= m_limits.reservedBytesPerGroup)
        return 0;
    return std::min((m_limits.sharedBytes / groups - m_limits.reservedBytesPerGroup) / granule * granule,
                    m_limits.sharedBytesPerGroup);
}

} // namespace dieshot
