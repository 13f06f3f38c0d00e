#include "core/bench/suite/suite.h"

#include "core/bench/cpu/cpu_workloads.h"
#include "core/bench/kernels/pattern.h"
#include "core/bench/suite/burn_in.h"
#include "core/bench/suite/memory_check.h"
#include "core/bench/suite/sampler.h"
#include "core/bench/suite/workloads.h"

namespace dieshot {
namespace {

/// Runtimes do not know AMD's last cache, and some cannot tell what is free.
Capacity withFacts(Capacity capacity, const Properties& facts)
{
    const auto bytes
        = [&](const Key& key) { return static_cast<size_t>(std::max(0.0, facts.number(key).value_or(0))); };
    if (facts.number("memory.free"_key))
        capacity.freeBytes = std::min(capacity.freeBytes, bytes("memory.free"_key));
    if (bytes("cache.l2"_key) > 0) {
        capacity.l2Bytes = bytes("cache.l2"_key);
        capacity.largestCacheBytes = std::max(capacity.l2Bytes, bytes("cache.l3"_key));
    }
    return capacity;
}

/// How long a load must last before the power reading tells of it, and not of the test before. Most cards renew that
/// reading about ten times a second.
double powerRenewalSeconds(const Properties& sensors)
{
    constexpr double usual = 0.11;
    constexpr double intervals = 2.5; // The newest reading may be one interval old, and covers another.
    const double interval = sensors.number("power.reading_interval"_key).value_or(0);
    return interval > 0 ? std::min(usual, intervals * interval) : usual;
}

void holdForSensors(Workload& workload, const Measurement& sampled, Unit unit, double renewalSeconds)
{
    constexpr double mostLaunches = 100;
    const double launch = unit == Unit::Seconds ? sampled.value * workload.amount() : workload.amount() / sampled.value;
    const double lacking = std::min((renewalSeconds - workload.busySeconds()) / launch, mostLaunches);
    if (lacking >= 1)
        timeChecked(workload, static_cast<int>(lacking));
}

} // namespace

Suite::Suite(std::unique_ptr<ComputeDevice> device, const Properties& facts, ReadSensors readSensors)
    : m_device(std::move(device)), m_readSensors(std::move(readSensors))
{
    if (!m_device) {
        const Capacity host{.freeBytes = facts.number("memory.free"_key) ? std::numeric_limits<size_t>::max() : 0,
                            .sharesHostMemory = true};
        m_cpu = std::make_unique<CpuTeam>(withFacts(host, facts), facts.number("cpu.threads"_key).value_or(1));
        return;
    }
    m_powerRenewalSeconds = powerRenewalSeconds(m_readSensors());
    Capacity capacity = withFacts(m_device->capacity(), facts);
    if (capacity.largestGroup < groupItems)
        throw ComputeError({Absence::Unsupported, "The device cannot run groups of 256 threads"});
    capacity.workItemsToFill = std::max<size_t>(capacity.workItemsToFill / groupItems, 1) * groupItems;
    m_testbed.emplace(Testbed{*m_device, capacity, facts.text("vendor"_key).value_or(QString())});
}

Suite::~Suite() = default;

Measurement Suite::run(const protocol::Measure& request, const Report& report)
{
    const ReportProgress progress = [&](double fraction) { report({fraction}); };
    m_pinsAhead = request.hasTransfers && m_testbed && !m_isWarm;
    if (request.benchmark == memoryCheckId && m_testbed)
        return checkMemory(*m_testbed, progress);
    const BenchmarkInfo* info = findBenchmark(request.benchmark);
    if (!info)
        throw ComputeError({Absence::Unsupported, "This dieshot-cli has no benchmark " + request.benchmark});
    if (request.benchmark.startsWith(burnInPrefix))
        return burnIn(*workloadFor(info->id), request.seconds, m_readSensors, report);
    if (info->id == "latency.ladder")
        return measureLatency(request.isFull, progress);
    if (info->id == "transfer.peer" && m_testbed)
        return measurePeers(request.peers, progress);
    return measure(*workloadFor(info->id), info->unit, request.isFull, progress);
}

std::unique_ptr<Workload> Suite::workloadFor(const QString& id)
{
    static const QMap<QString, decltype(&memoryWorkload)> families{
        {"memory", memoryWorkload}, {"cache", cacheWorkload},        {"transfer", transferWorkload},
        {"launch", launchWorkload}, {"compute", arithmeticWorkload}, {"matrix", matrixWorkload}};
    return m_cpu ? cpuWorkload(*m_cpu, id) : families.value(id.section(u'.', 0, 0))(*m_testbed, id.section(u'.', 1));
}

/// An idle card needs about 0.1 s of work to reach its clocks, and keeps them through the pauses between benchmarks.
double Suite::takeWarmUpSeconds()
{
    return std::exchange(m_isWarm, true) ? 0.01 : 0.1;
}

void Suite::pinAhead()
{
    try {
        if (std::exchange(m_pinsAhead, false))
            pinnedMemory(*m_testbed);
    } catch (const ComputeError&) {
        return; // The transfers try again, and give the reason.
    }
}

Measurement Suite::measure(Workload& workload, Unit unit, bool isFull, const ReportProgress& progress)
{
    const double launch = prepare(workload, takeWarmUpSeconds(), progress, [this] { pinAhead(); });
    Measurement result = sample(workload, launch, unit, progress);
    holdForSensors(workload, result, unit, m_powerRenewalSeconds);
    // The sensors are read in a separate launch, since asking the driver could disturb the samples.
    timeChecked(workload, 1, [&] { result.conditions = m_readSensors(); });
    result.verified = workload.check();
    progress(0.8);
    workload.complete(result, isFull, progress);
    return result;
}

Measurement Suite::measureLatency(bool isFull, const ReportProgress& progress)
{
    if (!m_isWarm) // One thread is too little load to raise the clocks.
        prepare(*workloadFor("compute.fp32"), takeWarmUpSeconds(), [](double) {});
    Properties conditions;
    const MakeChase makeChase
        = [this](size_t bytes) { return m_cpu ? chaseOnCpu(*m_cpu, bytes) : chaseOnDevice(*m_device, bytes); };
    Measurement result = measureLadder(
        makeChase, m_cpu ? m_cpu->capacity() : m_testbed->capacity, isFull, [&] { conditions = m_readSensors(); },
        progress);
    if (conditions.number("power.draw"_key))
        Recorder(conditions, conditions.find("power.draw"_key)->source)
            .missing("power.draw"_key, {Absence::Unsupported, "The latency test ends before the sensor updates"});
    result.conditions = conditions;
    return result;
}

Measurement Suite::measurePeers(const QMap<QString, QString>& peers, const ReportProgress& progress)
{
    Maybe<Measurement> slowest = unsupported("This backend has no other idle card to copy to");
    QList<BenchmarkCase> cases;
    QStringList remarks;
    bool areAllRight = true;
    bool hasFailed = false;
    for (const auto& [name, identity] : peers.asKeyValueRange()) {
        try {
            const auto ofThisPeer = [&](double fraction) {
                progress((static_cast<double>(cases.size()) + fraction) / static_cast<double>(peers.size()));
            };
            Measurement pair = measure(*peerWorkload(*m_testbed, identity), Unit::BytesPerSecond, false, ofThisPeer);
            cases << BenchmarkCase{"to " + name, pair.value};
            for (const QString& remark : std::as_const(pair.remarks))
                remarks << QString("to %1: %2").arg(name, remark);
            if (!pair.verified)
                remarks << QString("to %1: the data arrived wrong").arg(name);
            areAllRight = areAllRight && pair.verified;
            pair.method = QString("to %1, the slowest: %2").arg(name, pair.method);
            if (!slowest || pair.value < slowest->value)
                slowest = pair;
        } catch (const ComputeError& error) {
            remarks << QString("to %1: %2").arg(name, error.why().detail);
            hasFailed = hasFailed || error.why().reason == Absence::Failed;
            if (!slowest)
                slowest = std::unexpected(Missing{error.why().reason, remarks.join("; "), error.why().cause});
        }
    }
    if (hasFailed) { // The slowest pair is then unknown.
        for (const BenchmarkCase& pair : std::as_const(cases))
            remarks << pair.name + ": " + formatNumber(pair.value, Unit::BytesPerSecond);
        throw ComputeError({Absence::Failed, remarks.join("; ")});
    }
    Measurement result = orThrow(slowest);
    result.series = cases;
    result.remarks = remarks;
    result.verified = areAllRight;
    return result;
}

} // namespace dieshot
