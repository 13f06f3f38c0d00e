#include "core/bench/plan.h"

#include "core/analysis/runtime_notices.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

Maybe<QString> cudaIdentity(const Device& device)
{
    const Reading* index = device.properties.find("cuda.index"_key);
    if (!index) {
        return unsupported(device.properties.text("vendor"_key) == vendor::nvidia
                               ? QString("The cuda backend has not answered for this device")
                               : QString("Benchmarks run only on NVIDIA GPUs, through CUDA"));
    }
    if (!index->outcome && !needsWaking(device))
        return std::unexpected(index->outcome.error());
    // CUDA's own UUID where it gave one: on Jetson it is not NVML's.
    if (const Reading* uuid = device.properties.find("uuid"_key, "cuda"); uuid && uuid->outcome)
        return bareUuid(formatReading(*uuid, Unit::Text));
    if (const auto address = device.pciAddress())
        return address->toString();
    return unsupported("CUDA gives the device neither a UUID nor an address");
}

QStringList computingProcesses(const Device& device)
{
    constexpr double workingLoad = 0.2;
    const auto load = device.properties.number("load.core"_key);
    if (!device.properties.number("processes.count"_key) && load >= workingLoad)
        return {"a process that cannot be seen from here"};
    const bool isWorking = !load || load >= workingLoad;
    QStringList names;
    for (const Process& process : device.processes) {
        // Desktops and browsers show up as both kinds while doing next to nothing.
        const auto kind = process.properties.text("process.kind"_key);

        if (kind == "compute" || (kind != "graphics" && isWorking))
            names << QString("%1 (pid %2)")
                         .arg(process.properties.text("process.name"_key).value_or("a process"))
                         .arg(process.pid);
    }
    return names;
}

} // namespace

BenchmarkResult BenchmarkJob::result(const QString& id, const Maybe<Measurement>& outcome) const
{
    BenchmarkResult result{.device = device.id, .id = id, .via = via, .outcome = outcome};
    if (const BenchmarkInfo* info = findBenchmark(id)) {
        result.unit = info->unit;
        result.peak = device.properties.number(info->peakKey);
    }
    if (!outcome)
        return result;
    result.warnings = warnings;
    if (!outcome->verified)
        result.warnings << "The kernel's output was wrong, so the figure means nothing";
    if (result.shareOfPeak().value_or(0) > 1)
        result.warnings << "Above the theoretical limit, so the figure or the limit is wrong";
    return result;
}

bool canRunKernels(const Device& device)
{
    return cudaIdentity(device).has_value();
}

BenchmarkJob planBenchmarks(const Device& device, const QStringList& ids, bool force)
{
    BenchmarkJob job{device, ids, "cuda", cudaIdentity(device), {}};
    const QString users = computingProcesses(device).join(", ");
    if (users.isEmpty() || !job.identity)
        return job;
    if (force)
        job.warnings << "Measured while in use by " + users;
    else
        job.identity = std::unexpected(
            Missing{Absence::Denied, QString("In use by %1; force the run (--force) to measure it anyway").arg(users)});
    return job;
}

} // namespace dieshot
