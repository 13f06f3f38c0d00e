#include "core/topology/ranks.h"

#include "core/model/device_list.h"
#include "core/topology/topology.h"

namespace dieshot {
namespace {

using Cores = QList<CpuList>;

QMap<int, Cores> allowedCores(const Snapshot& snapshot)
{
    const auto allowed = parseCpuList(snapshot.host.text("host.allowed_cpus"_key).value_or("unknown"));
    QMap<int, Cores> byNode;
    for (const NumaNode& node : snapshot.numaNodes) {
        for (CpuList core : node.cores) {
            core.removeIf([&](int cpu) { return allowed && !allowed->contains(cpu); });
            if (!core.isEmpty())
                byNode[node.index] << core;
        }
    }
    return byNode;
}

void addRemark(RankPlace& place, const QString& remark)
{
    place.remark += place.remark.isEmpty() ? remark : "; " + remark;
}

void divide(const Cores& cores, const QList<RankPlace*>& ranks)
{
    for (qsizetype i = 0; i < ranks.size() && !cores.isEmpty(); ++i) {
        const qsizetype first = i * cores.size() / ranks.size();
        const qsizetype end = std::max(first + 1, (i + 1) * cores.size() / ranks.size());
        for (qsizetype core = first; core < end; ++core)
            ranks[i]->cpus << cores[core];
        if (ranks.size() > cores.size())
            addRemark(*ranks[i], "more ranks than cores, so some share one");
    }
}

} // namespace

QList<RankPlace> placeRanks(const Snapshot& snapshot, int ranks)
{
    const QList<Device> gpus = gpusForRanks(snapshot.devices);
    QList<RankPlace> places;
    for (int rank = 0; rank < ranks && !gpus.isEmpty(); ++rank)
        places << RankPlace{rank, gpus[rank % gpus.size()], numaNodeOf(snapshot, gpus[rank % gpus.size()])};

    const QMap<int, Cores> cores = allowedCores(snapshot);
    QMap<int, QList<RankPlace*>> ranksByNode;
    QList<RankPlace*> unplaced;
    for (RankPlace& place : places)
        (place.numaNode && cores.contains(*place.numaNode) ? ranksByNode[*place.numaNode] : unplaced) << &place;

    for (RankPlace* place : std::as_const(unplaced)) {
        if (cores.isEmpty()) {
            place->remark = "the processors are not described";
            continue;
        }
        place->remark = place->numaNode ? QString("no core of the GPU's NUMA node is allowed")
                                        : QString("the GPU's NUMA node is unknown");
        const auto crowding = [&](int node) {
            return static_cast<double>(ranksByNode.value(node).size() + 1) / static_cast<double>(cores[node].size());
        };
        ranksByNode[std::ranges::min(cores.keys(), {}, crowding)] << place;
    }
    for (const auto& [node, sharers] : ranksByNode.asKeyValueRange())
        divide(cores[node], sharers);
    for (RankPlace& place : places) {
        if (const Missing why = place.gpu.whySilent(); why.reason != Absence::Unsupported)
            addRemark(place, "the GPU did not answer: " + why.detail);
    }
    return places;
}

} // namespace dieshot
