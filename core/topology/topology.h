#pragma once

#include "core/model/snapshot.h"

#include <vector>

/// How a machine's cards are wired to its processors and to each other.
namespace dieshot {

/// A partition has its card's node. On a machine with one node the firmware often names none, so that node is used.
std::optional<int> numaNodeOf(const Snapshot& snapshot, const Device& device);

struct TopologyNode
{
    enum class Kind { Socket, NumaNode, HostBridge, Bridges, Card, Unplaced };

    Kind kind;
    QString title;
    QString detail = {};
    /// For a card: its device, and its PCIe link in words.
    QString deviceId = {};
    QString link = {};
    std::vector<TopologyNode> children = {};
    /// For a run of bridges: the address of the one nearest to the cards.
    QString lastBridge = {};

    bool operator==(const TopologyNode&) const = default;
};

template<>
struct Names<TopologyNode::Kind>
{
    static constexpr std::array all{"socket", "numa_node", "host_bridge", "bridges", "card", "unplaced"};
};

/// The tree from the sockets down to the cards. A run of bridges at which nothing branches off is one node.
std::vector<TopologyNode> topologyTree(const Snapshot& snapshot);

/// The links of one kind from a card to one other end.
struct DirectLink
{
    /// "NVLink", "XGMI" or "Xe Link".
    QString technology;
    QString from;
    /// A device's id; or "switch", "cpu", "unseen" or an address for what is no card of the snapshot.
    QString to;
    /// Unset where the driver tells only that there is a way.
    std::optional<int> count;

    QString label() const;

    bool operator==(const DirectLink&) const = default;
};

/// Such as "PCIe 4 ×4 (max ×16)", with the width that the link has now; empty where that is not known.
QString pcieLinkOf(const Properties& card);
bool runsBelowFullWidth(const Properties& card);

/// The label for a link's `to` where that is not a card.
QString nameOfFarEnd(const QString& end);

/// Links between two cards are listed once.
QList<DirectLink> directLinks(const Snapshot& snapshot);

/// The shortest way between two devices in a few words, such as "NVLink ×4" or "same switch".
QString wayBetween(const Snapshot& snapshot, const QList<DirectLink>& links, const Device& from, const Device& to);

/// The same as a number, from 0 for the same card or a direct link to 5 for a way that is not known.
int distanceBetween(const Snapshot& snapshot, const QList<DirectLink>& links, const Device& from, const Device& to);

/// One runtime's view of the machine.
struct RuntimeView
{
    BackendInfo backend;
    /// The devices that it lists, in the runtime's order.
    QList<Device> devices;

    QString indexOf(const Device& device) const;
    /// The id of the device that a program gets unless it chooses; empty where that is no GPU that answered.
    QString defaultDeviceId() const;
    bool hasPeerAccess() const { return backend.knowsPeers && devices.size() > 1; }
    Maybe<bool> canAccess(const Device& from, const Device& to) const;
};

/// The runtimes that see a GPU.
QList<RuntimeView> runtimeViews(const Snapshot& snapshot);

} // namespace dieshot
