#include "core/cards/activity.h"

#include "core/model/units.h"

namespace dieshot {

bool isJobOn(const Device& device, const Process& process)
{
    const double total = device.properties.number("memory.total"_key).value_or(0);
    return process.onlyComputes()
        || (process.properties.text("process.kind"_key) == "compute and graphics" && total > 0
            && process.properties.number("process.memory"_key) > total / 4);
}

bool hasJob(const Device& device)
{
    return std::ranges::any_of(device.processes, [&](const Process& process) { return isJobOn(device, process); });
}

bool holdsMuchMemory(const Device& device)
{
    const double total = device.properties.number("memory.total"_key).value_or(0);
    double ofTheDesktop = 0;
    for (const Process& process : device.processes)
        ofTheDesktop += isJobOn(device, process) ? 0 : process.properties.number("process.memory"_key).value_or(0);
    return device.kind != DeviceKind::Cpu && total > 0
        && device.properties.number("memory.used"_key) > total / 10 + std::min(ofTheDesktop, total / 10);
}

Activity activityOf(const Device& device)
{
    constexpr double leastLoad = 0.05;
    const auto used = device.properties.number("memory.used"_key);
    const auto total = device.properties.number("memory.total"_key);
    if (device.properties.number("load.core"_key) >= leastLoad)
        return Activity::Working;
    if (hasJob(device) || holdsMuchMemory(device))
        return Activity::Held;
    return (used && total) || device.status() == DeviceStatus::Asleep ? Activity::Free : Activity::Unknown;
}

QString computingProcesses(const Device& device)
{
    constexpr double workingLoad = 0.2;
    const auto load = device.properties.number("load.core"_key);
    if (device.kind == DeviceKind::Cpu)
        return {};
    const Reading* count = device.properties.find("processes.count"_key);
    // The load lingers for a moment after a program has ended, but its memory does not.
    constexpr double smallestProgram = 64 * units::mebi;
    const bool holdsMemory = device.properties.number("memory.used"_key) >= smallestProgram;
    const bool mayHideOne
        = !count || !count->outcome || (holdsMemory && (device.processes.isEmpty() || !count->note.isEmpty()));

    const bool isWorking = !load || load >= workingLoad;
    QStringList names;
    for (const Process& process : device.processes) {
        if (isJobOn(device, process) || (process.properties.text("process.kind"_key) != "graphics" && isWorking))
            names << QString("%1 (pid %2)")
                         .arg(process.job().isEmpty() ? QString("a process") : process.job(),
                              QString::number(process.pid));
    }
    if (names.isEmpty() && mayHideOne && load >= workingLoad)
        return "a process that cannot be seen from here";
    return names.join(", ");
}

Missing inUseBy(const QString& users)
{
    return {Absence::Denied, QString("In use by %1").arg(users), Cause::InUse};
}

} // namespace dieshot
