#include "core/backends/common/processes.h"

#include "core/model/units.h"
#include "core/platform/process_table.h"

namespace dieshot {

bool ProcessListAge::isDue(bool isAskedFor, const Device& device)
{
    constexpr double notable = 16 * units::mebi;
    const double used = device.properties.number("memory.used"_key).value_or(0);
    const auto before = m_usedWhenListed.constFind(device.id);
    if (!isAskedFor && before != m_usedWhenListed.cend() && std::abs(used - *before) < notable)
        return false;
    m_usedWhenListed.insert(device.id, used);
    return true;
}

Process describeProcess(const ProcessUse& use, const QString& source, const QString& deviceFilePrefix,
                        const QString& procRoot)
{
    QStringList kinds;
    if (use.computes)
        kinds << "compute";
    if (use.draws)
        kinds << "graphics";
    Process process{use.pid, {}};
    const Recorder out(process.properties, source);
    out.value("process.kind"_key, kinds.join(" and "));
    out.put("process.memory"_key, use.bytes);

    const auto identity = platform::identifyProcess(use.pid, deviceFilePrefix, procRoot);
    const Recorder fromHost(process.properties, "host");
    fromHost.put("process.name"_key, identity, &platform::ProcessIdentity::name);
    fromHost.put("process.user"_key, identity, &platform::ProcessIdentity::user);
    return process;
}

} // namespace dieshot
