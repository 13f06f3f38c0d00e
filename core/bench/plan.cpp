#include "core/bench/plan.h"

#include "core/cards/activity.h"
#include "core/cards/condition.h"
#include "core/cards/verdicts.h"

#include <QRegularExpression>

namespace dieshot {
namespace {

/// Equal for AMD's targets that run each other's code. Of gfx90x, only these two have matrix instructions.
QString instructionSetOf(const QString& target)
{
    if (target == "gfx908" || target == "gfx90a")
        return target;
    return target.chopped(target.startsWith(u"gfx11") ? 2 : std::min<qsizetype>(1, target.size()));
}

/// `via` is empty, or one of `computeBackends`.
const BackendInfo& chosenBackend(const Device& device, const QString& via)
{
    const BackendInfo* named = findBackend(via);
    return named ? *named : nativeBackendOf(device);
}

Maybe<QList<Route>> routesTo(const Device& device, const QString& via)
{
    const QString real = device.properties.text("compute.target"_key).value_or(QString());
    if (const auto named = device.properties.text("hip.target"_key);
        named && instructionSetOf(*named) != instructionSetOf(real))
        return unsupported(
            QString("ROCm treats the card as a %1, whose instructions it may lack; unset HSA_OVERRIDE_GFX_VERSION")
                .arg(*named));
    const Maybe<Route> first = routeVia(device, chosenBackend(device, via));
    // A user who hides a card from its own runtime does not want it used through another.
    const bool mayFallBack
        = via.isEmpty() && device.kind != DeviceKind::Cpu && (first || first.error().cause != Cause::HiddenByVariable);
    const Maybe<Route> second = mayFallBack ? routeVia(device, backendWith(BackendRole::PortableRuntime)) : first;
    QList<Route> routes;
    for (const Maybe<Route>& route : {first, second}) {
        if (route && !routes.contains(*route))
            routes << *route;
    }
    return routes.isEmpty() ? std::unexpected(first.error()) : Maybe<QList<Route>>(routes);
}

Properties factsFor(const Snapshot& snapshot, const Device& device)
{
    Properties facts;
    const auto take = [&](const Device& from, std::initializer_list<Key> keys) {
        for (const Key& key : keys) {
            if (const Reading* reading = from.properties.find(key); reading && reading->outcome)
                facts.set(key, *reading);
        }
    };
    const Device* card = snapshot.device(device.parent);
    take(device, {"memory.free"_key, "cache.l2"_key, "cpu.threads"_key});
    take(card ? *card : device, {"vendor"_key, "pci.address"_key, "numa.node"_key, "cache.l3"_key});
    // Buffers must outgrow AMD's Infinity Cache also where the kernel does not describe it.
    static const QRegularExpression hasInfinityCache("^gfx(9[45].|103.|1[12]0.)$");
    const QString target = device.properties.text("compute.target"_key).value_or(QString());
    if (!facts.contains("cache.l3"_key) && hasInfinityCache.match(target).hasMatch()
        && device.properties.flag("integrated"_key) != true)
        Recorder(facts, derivedSource)
            .value("cache.l3"_key, (target.startsWith(u"gfx9") ? 256 : 128) * units::mebi, "the largest of its family");
    return facts;
}

/// Partitions and tiles of one card share its memory or its link, so only whole cards are peers.
void addPeers(BenchmarkJob& job, const Snapshot& snapshot, const BackendInfo& backend)
{
    const Device& device = job.device;
    for (const Device& other : snapshot.devices) {
        const Maybe<Route> route = routeVia(other, backend);
        const bool areCards = other.kind == DeviceKind::Gpu && device.kind == DeviceKind::Gpu;
        if (route && areCards && other.id != device.id && other.status() == DeviceStatus::Ok) {
            const QString name = "GPU " + other.number;
            job.peers.insert(name, route->identity);
            job.peerNames.insert(other.id, name);
        }
    }
}

QStringList idsFor(const Device& device, const BackendInfo& backend, const BenchmarkOptions& options)
{
    if (options.burnInSeconds > 0) {
        const bool hasMatrixUnits
            = device.properties.flag("matrix.present"_key) == true && backend.role != BackendRole::PortableRuntime;
        return {burnInPrefix + options.ids.value(0, hasMatrixUnits ? QString("matrix.fp16") : QString("compute.fp32"))};
    }
    if (!options.ids.isEmpty())
        return options.ids;
    return backend.role == BackendRole::Host
        ? benchmarkIds().filter(QRegularExpression(R"(^memory\.|^cache\.l2|^latency\.|^compute\.(?!fp16))"))
        : benchmarkIds();
}

QStringList troubleIn(const QList<TimelinePoint>& timeline)
{
    QStringList warnings;
    QStringList alarms;
    QList<double> rates;
    for (const TimelinePoint& point : timeline) {
        std::ranges::copy_if(point.throttleReasons, std::back_inserter(alarms), isAlarming);
        rates << point.rate;
    }
    alarms.removeDuplicates();
    if (!alarms.isEmpty())
        warnings << "Throttled by " + alarms.join(", ");
    constexpr double notableFall = 0.15;
    if (const qsizetype tenth = rates.size() / 10; tenth > 0) {
        if (const double fall = 1 - median(rates.last(tenth)) / median(rates.first(tenth)); fall > notableFall)
            warnings << QString("The rate fell by %1 from the first tenth of the run to the last")
                            .arg(formatNumber(fall, Unit::Ratio));
    }
    return warnings;
}

} // namespace

BenchmarkOptions BenchmarkOptions::forCheckup(bool force)
{
    return {.ids = {"memory.read", "memory.write", "memory.copy", "transfer.to_device", "transfer.to_host",
                    "transfer.peer", "compute.fp32", "matrix.fp16", memoryCheckId},
            .force = force};
}

bool BenchmarkOptions::hasOneLoad() const
{
    const BenchmarkInfo* load = findBenchmark(ids.value(0));
    return burnInSeconds <= 0 || ids.isEmpty() || (ids.size() == 1 && load && load->canBeSustained());
}

BenchmarkResult BenchmarkJob::result(const QString& id, const QString& backend, const Maybe<Measurement>& outcome,
                                     const QList<TimelinePoint>& timeline) const
{
    BenchmarkResult result{.device = device.id,
                           .id = id,
                           .via = backend,
                           .outcome = outcome,
                           .warnings = troubleIn(timeline),
                           .timeline = timeline};
    if (const BenchmarkInfo* info = findBenchmark(id))
        result.unit = info->unit;
    else if (id == memoryCheckId)
        result.unit = Unit::Bytes;
    if (outcome) {
        result.wasInUse = !users.isEmpty();
        if (result.wasInUse)
            result.warnings << "Measured while in use by " + users;
        result.warnings << warnings;
        if (!outcome->verified && id != memoryCheckId)
            result.warnings << "The kernel's output was wrong, so the result is invalid";
    }
    judge(result, device, card);
    return result;
}

void BenchmarkJob::refuseIfInUse(const Snapshot& snapshot)
{
    for (const Device& other : snapshot.devices) {
        if (peerNames.contains(other.id) && !computingProcesses(other).isEmpty())
            peers.remove(peerNames.take(other.id));
    }

    const Device* now = snapshot.device(device.id);
    if (!now || !routes)
        return;
    const Device* parent = snapshot.device(now->parent); // A tile has no processes of its own.
    const QString computing
        = computingProcesses(parent && !now->properties.contains("processes.count"_key) ? *parent : *now);
    if (computing.isEmpty())
        return;
    if (options.force)
        users = computing;
    else
        routes = std::unexpected(inUseBy(computing));
}

bool canRunKernels(const Device& device, const QString& via)
{
    return routesTo(device, via).has_value();
}

BenchmarkJob planBenchmarks(const Snapshot& snapshot, const Device& device, const BenchmarkOptions& options)
{
    const Maybe<QList<Route>> routes = routesTo(device, options.via);
    const BackendInfo& via = chosenBackend(device, routes ? routes->first().backend : options.via);
    const Device* card = snapshot.device(device.parent);
    BenchmarkJob job{device,  card ? *card : device,     idsFor(device, via, options), via.name, routes,
                     options, factsFor(snapshot, device)};
    addPeers(job, snapshot, via);
    job.refuseIfInUse(snapshot);
    return job;
}

} // namespace dieshot
