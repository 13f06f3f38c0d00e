#include "core/monitor/history.h"

namespace dieshot {

void History::record(const Snapshot& snapshot, double time)
{
    for (const Device& device : snapshot.devices) {
        Samples& samples = m_samples[device.id];
        while (!samples.empty() && samples.back().time >= time) // The clock was set back.
            samples.pop_back();
        if (!samples.empty() && time - samples.back().time > longestStepSeconds)
            samples.push_back({(samples.back().time + time) / 2, {}, {}, {}});
        const Properties& now = device.properties;
        samples.push_back(
            {time, now.number("memory.used"_key), now.number("memory.reserved"_key), now.number("memory.total"_key)});
        while (samples.size() > capacity)
            samples.pop_front();
    }
    // A device may drop out for a moment while the machine is probed anew.
    m_samples.removeIf([&](const auto& entry) { return time - entry.value().back().time > capacity; });
}

const History::Samples& History::of(const QString& deviceId) const
{
    static const Samples none;
    const auto found = m_samples.constFind(deviceId);
    return found == m_samples.cend() ? none : *found;
}

} // namespace dieshot
