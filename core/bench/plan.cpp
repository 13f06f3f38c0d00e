#include "core/bench/plan.h"

#include "core/probe/route.h"

namespace dieshot {
namespace {

Maybe<QString> cudaIdentity(const Device& device)
{
    const Maybe<Route> route = routeVia(device, "cuda");
    return route ? Maybe<QString>(route->identity) : std::unexpected(route.error());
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
    const QString users = computingProcesses(device);
    if (users.isEmpty() || !job.identity)
        return job;
    if (force)
        job.warnings << "Measured while in use by " + users;
    else
        job.identity = std::unexpected(inUseBy(users));
    return job;
}

} // namespace dieshot
