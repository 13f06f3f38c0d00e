#include "core/topology/topology.h"
#include "app/commands/commands.h"
#include "app/terminal/machine_command.h"
#include "core/model/json.h"
#include "core/present/renderers.h"
#include "core/present/topology_sections.h"

namespace dieshot::cli {
namespace {

void drawTree(TextOutput& out, const TopologyNode& node, const QString& prefix, const QString& childPrefix)
{
    QStringList parts{node.title, node.detail, node.link};
    parts.removeAll(QString());
    out.line(prefix + parts.join("  "));
    for (const TopologyNode& child : node.children) {
        const bool isLast = &child == &node.children.back();
        drawTree(out, child, childPrefix + (isLast ? QString("└─ ") : QString("├─ ")),
                 childPrefix + (isLast ? QString("   ") : QString("│  ")));
    }
}

TextOutput topologyAsText(const Snapshot& snapshot, const QList<RankPlace>& ranks)
{
    TextOutput out;
    for (const TopologyNode& root : topologyTree(snapshot))
        drawTree(out, root, {}, {});
    if (snapshot.devicesOf(DeviceKind::Gpu).isEmpty())
        out.line("There is no GPU.");
    renderText(out, directLinkSection(snapshot), {.showsHeadings = false});
    for (const Section& section : topologySections(snapshot))
        renderText(out, section);
    renderText(out, rankSection(ranks));
    return out;
}

QJsonArray treeToJson(const std::vector<TopologyNode>& nodes)
{
    QJsonArray array;
    for (const TopologyNode& node : nodes) {
        QJsonObject object{{"kind", nameOf(node.kind)}, {"title", node.title}};
        insertIfAny(object, "detail", node.detail);
        insertIfAny(object, "device", node.deviceId);
        insertIfAny(object, "children", treeToJson(node.children));
        array << object;
    }
    return array;
}

QJsonObject runtimeToJson(const RuntimeView& view)
{
    QJsonObject indices;
    QJsonArray access;
    for (const Device& from : view.devices) {
        indices.insert(from.id, view.indexOf(from));
        for (const Device& to : view.hasPeerAccess() ? view.devices : QList<Device>()) {
            const Maybe<bool> answer = view.canAccess(from, to);
            QJsonObject pair = answer ? QJsonObject{{"value", *answer}} : toJson(answer.error());
            pair.insert("from", from.id);
            pair.insert("to", to.id);
            if (from.id != to.id)
                access << pair;
        }
    }
    return {{"name", view.backend.name},
            {"default", view.defaultDeviceId().isEmpty() ? QJsonValue() : view.defaultDeviceId()},
            {"indices", indices},
            {"peer_access", access}};
}

QJsonObject topologyAsJson(const Snapshot& snapshot, const QList<RankPlace>& ranks)
{
    QJsonArray gpus;
    for (const Device& device : snapshot.devices) {
        if (device.kind != DeviceKind::Cpu)
            gpus << QJsonObject{{"id", device.id},
                                {"number", device.number},
                                {"name", device.displayName()},
                                {"numa_node", numberOrNull(numaNodeOf(snapshot, device))}};
    }
    QJsonArray links;
    for (const DirectLink& link : directLinks(snapshot))
        links << QJsonObject{
            {"technology", link.technology}, {"from", link.from}, {"to", link.to}, {"count", numberOrNull(link.count)}};
    QJsonArray runtimes;
    for (const RuntimeView& view : runtimeViews(snapshot))
        runtimes << runtimeToJson(view);
    QJsonArray places;
    for (const RankPlace& place : ranks) {
        QJsonObject object{{"rank", place.rank},
                           {"device", place.gpu.id},
                           {"number", place.gpu.number},
                           {"numa_node", numberOrNull(place.numaNode)},
                           {"cpus", place.cpus.isEmpty() ? QJsonValue() : formatCpuList(place.cpus)}};
        insertIfAny(object, "detail", place.remark);
        places << object;
    }
    return {{"devices", gpus},
            {"numa_nodes", toJsonArray(snapshot.numaNodes)},
            {"tree", treeToJson(topologyTree(snapshot))},
            {"links", links},
            {"runtimes", runtimes},
            {"ranks", places}};
}

class TopologyCommand : public MachineCommand
{
public:
    TopologyCommand()
        : MachineCommand("topology", "Show how the GPUs are connected: PCIe, NVLink, NUMA nodes and peer access",
                         "topology --ranks 8")
    {
        constexpr int mostRanks = 4096;
        options().count(
            "--ranks", mostRanks, [this](int ranks) { m_ranks = ranks; },
            "Suggest a GPU and CPU cores for each of N MPI ranks on this machine");
    }

private:
    ExitStatus run() override
    {
        const Snapshot machine = output().shown(readOneMachine());
        const QList<RankPlace> ranks = placeRanks(machine, m_ranks);
        if (m_ranks > 0 && ranks.isEmpty())
            throw Fatal(ExitStatus::WorkFailed, "--ranks: there is no GPU that programs can see to place the ranks on");
        if (output().isJson)
            output().deliver(topologyAsJson(machine, ranks));
        else
            output().deliver(topologyAsText(machine, ranks));
        return ExitStatus::Done;
    }

    /// The value of --ranks, or 0 without it.
    int m_ranks = 0;
};

} // namespace

std::unique_ptr<Command> makeTopologyCommand()
{
    return std::make_unique<TopologyCommand>();
}

} // namespace dieshot::cli
