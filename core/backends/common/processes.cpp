#include "core/backends/common/processes.h"

#include "core/platform/process_table.h"

namespace dieshot {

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
