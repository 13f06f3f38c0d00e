#include "core/topology/topology.h"

#include "core/model/catalog.h"
#include "core/model/words.h"

namespace dieshot {
namespace {

using Kind = TopologyNode::Kind;
using Nodes = std::vector<TopologyNode>;

TopologyNode& childFor(Nodes& nodes, const TopologyNode& wanted)
{
    const auto found = std::ranges::find_if(nodes, [&](const TopologyNode& node) {
        return node.kind == wanted.kind && node.title == wanted.title && node.detail == wanted.detail;
    });
    return found == nodes.end() ? nodes.emplace_back(wanted) : *found;
}

TopologyNode& placeOfNode(Nodes& roots, const Snapshot& snapshot, int index)
{
    TopologyNode wanted{Kind::NumaNode, Words::tr("NUMA node %1").arg(index)};
    const auto node = std::ranges::find(snapshot.numaNodes, index, &NumaNode::index);
    if (node == snapshot.numaNodes.end())
        return childFor(roots, wanted);
    wanted.detail = node->cores.isEmpty() ? Words::tr("no CPUs") : "CPUs " + formatCpuList(node->cpus());
    if (node->memoryBytes)
        wanted.detail += " · " + formatNumber(static_cast<double>(*node->memoryBytes), Unit::Bytes);
    if (!node->socket)
        return childFor(roots, wanted);
    const TopologyNode socket{Kind::Socket, QString("CPU %1").arg(*node->socket),
                              snapshot.host.text("host.cpu"_key).value_or(QString())};
    return childFor(childFor(roots, socket).children, wanted);
}

/// Merges each chain of bridges into one node. Before this, every bridge is a node with its address as the detail.
void joinRunsOfBridges(TopologyNode& node)
{
    if (node.kind == Kind::Bridges) {
        QStringList addresses{node.detail};
        while (node.children.size() == 1 && node.children.front().kind == Kind::Bridges) {
            addresses << node.children.front().detail;
            node.children = Nodes(std::move(node.children.front().children));
        }
        node.detail = addresses.join(" › ");
        node.lastBridge = addresses.last();
        if (node.children.size() > 1)
            node.title = Words::tr("PCIe switch");
        else if (addresses.size() > 1)
            node.title = QString("%1 bridges").arg(addresses.size());
    }
    // A switch has a port for each thing below it, which is part of the switch.
    for (TopologyNode& port : node.children) {
        if (node.kind == Kind::Bridges && port.kind == Kind::Bridges && port.children.size() == 1)
            port = TopologyNode(port.children.front());
    }
    std::ranges::for_each(node.children, joinRunsOfBridges);
}

/// The card's own width, whatever its slot has. A link that runs wider than our table says proves the table wrong.
std::optional<double> fullWidthOf(const Properties& card)
{
    const auto wired = card.number("pcie.wired_width"_key);
    return card.number("pcie.max_width"_key).transform([&](double most) {
        return card.number("pcie.width"_key) > wired ? most : std::min(most, wired.value_or(most));
    });
}

} // namespace

bool runsBelowFullWidth(const Properties& card)
{
    const auto width = card.number("pcie.width"_key);
    return width && width < fullWidthOf(card);
}

QString pcieLinkOf(const Properties& card)
{
    const auto generation = card.number("pcie.max_generation"_key); // An idle link drops to a lower one.
    const auto fullWidth = fullWidthOf(card);
    if (!generation || !fullWidth)
        return {};
    const QString link
        = QString("PCIe %1 ×%2").arg(*generation).arg(card.number("pcie.width"_key).value_or(*fullWidth));
    return runsBelowFullWidth(card) ? Words::tr("%1 (max ×%2)").arg(link).arg(*fullWidth) : link;
}

std::vector<TopologyNode> topologyTree(const Snapshot& snapshot)
{
    Nodes roots;
    for (const NumaNode& node : snapshot.numaNodes) {
        if (!node.cores.isEmpty() || node.memoryBytes > 0) // Grace has dozens of empty ones.
            placeOfNode(roots, snapshot, node.index);
    }
    for (const Device& device : snapshot.devices) {
        if (device.kind != DeviceKind::Gpu)
            continue;
        const Properties& properties = device.properties;
        const auto node = numaNodeOf(snapshot, device);
        TopologyNode* above = node ? &placeOfNode(roots, snapshot, *node)
                                   : &childFor(roots, {Kind::Unplaced, Words::tr("NUMA node unknown")});
        if (const auto bridge = properties.text("pci.host_bridge"_key))
            above = &childFor(above->children, {Kind::HostBridge, Words::tr("Host bridge"), *bridge});
        for (const QString& address : properties.texts("pci.bridges"_key).value_or(QStringList()))
            above = &childFor(above->children, {Kind::Bridges, Words::tr("Bridge"), address});
        above->children.push_back({Kind::Card, device.title(), properties.text("pci.address"_key).value_or(QString()),
                                   device.id, pcieLinkOf(properties)});
    }
    std::ranges::for_each(roots, joinRunsOfBridges);
    return roots;
}

} // namespace dieshot
