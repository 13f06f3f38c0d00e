#include "core/topology/topology.h"

#include "core/model/catalog.h"
#include "core/model/vendors.h"

#include <QVersionNumber>

namespace dieshot {
namespace {

Device cardOf(const Snapshot& snapshot, const Device& device)
{
    const Device* card = snapshot.device(device.parent);
    return card ? *card : device;
}

QString idOfCardAt(const Snapshot& snapshot, const QString& end)
{
    const auto address = PciAddress::parse(end);
    if (!address)
        return end;
    for (const Device* card : snapshot.devicesOf(DeviceKind::Gpu)) {
        if (card->pciAddress() == address)
            return card->id;
    }
    return end;
}

bool hasUnreadLinks(const Device& card)
{
    static const QMap<QString, Key> keys{
        {vendor::nvidia, "nvlink.peers"_key}, {vendor::amd, "xgmi.peers"_key}, {vendor::intel, "xelink.peers"_key}};
    const Key key = keys.value(card.vendor());
    const Reading* links = card.properties.find(key);
    return !key.isEmpty() && (!links || (!links->outcome && links->outcome.error().reason != Absence::Unsupported));
}

/// The nearest comes first.
enum class BusWay { Switch, HostBridge, SameNode, AcrossNodes, Unknown };

BusWay wayOverTheBus(const Snapshot& snapshot, const Device& from, const Device& to)
{
    const auto bridge = from.properties.text("pci.host_bridge"_key);
    if (bridge && bridge == to.properties.text("pci.host_bridge"_key)) {
        const QString top = from.properties.texts("pci.bridges"_key).value_or(QStringList()).value(0);
        const bool shareAPort
            = !top.isEmpty() && top == to.properties.texts("pci.bridges"_key).value_or(QStringList()).value(0);
        return shareAPort ? BusWay::Switch : BusWay::HostBridge;
    }
    const auto node = numaNodeOf(snapshot, from);
    const auto otherNode = numaNodeOf(snapshot, to);
    if (!node || !otherNode || (node == otherNode && (!bridge || !to.properties.text("pci.host_bridge"_key))))
        return BusWay::Unknown;
    return node == otherNode ? BusWay::SameNode : BusWay::AcrossNodes;
}

/// Such as "NVLink ×4"; empty where the two cards have only the bus between them.
QString directWay(const QList<DirectLink>& links, const Device& a, const Device& b)
{
    QList<int> linksToSwitch;
    for (const DirectLink& link : links) {
        if ((link.from == a.id && link.to == b.id) || (link.from == b.id && link.to == a.id))
            return link.label();
        if (link.to == "switch" && (link.from == a.id || link.from == b.id))
            linksToSwitch << link.count.value_or(0);
    }
    return linksToSwitch.size() == 2 ? QString("NVSwitch ×%1").arg(std::ranges::min(linksToSwitch)) : QString();
}

} // namespace

std::optional<int> numaNodeOf(const Snapshot& snapshot, const Device& device)
{
    if (const auto node = cardOf(snapshot, device).properties.number("numa.node"_key); node >= 0 && node < 65536)
        return static_cast<int>(*node);
    return snapshot.numaNodes.size() == 1 ? std::optional(snapshot.numaNodes.first().index) : std::nullopt;
}

QString DirectLink::label() const
{
    return count ? QString("%1 ×%2").arg(technology).arg(*count) : technology;
}

QString nameOfFarEnd(const QString& end)
{
    return QMap<QString, QString>{{"switch", "NVSwitch"}, {"cpu", "CPU"}, {"unseen", "out of sight"}}.value(end, end);
}

QList<DirectLink> directLinks(const Snapshot& snapshot)
{
    QList<DirectLink> links;
    for (const Device* card : snapshot.devicesOf(DeviceKind::Gpu)) {
        for (const auto& [key, technology] : {std::pair{"nvlink.peers"_key, QString("NVLink")},
                                              {"xgmi.peers"_key, "XGMI"},
                                              {"xelink.peers"_key, "Xe Link"}}) {
            const QStringList ends = card->properties.texts(key).value_or(QStringList());
            for (const QString& end : ends) {
                const DirectLink link{technology, card->id, idOfCardAt(snapshot, end),
                                      technology == "XGMI" ? std::nullopt
                                                           : std::optional(static_cast<int>(ends.count(end)))};
                const auto isKnown = [&](const DirectLink& other) {
                    return other == link
                        || (other.technology == link.technology && other.from == link.to && other.to == link.from);
                };
                if (link.to != link.from && std::ranges::none_of(links, isKnown))
                    links << link;
            }
        }
    }
    return links;
}

QString wayBetween(const Snapshot& snapshot, const QList<DirectLink>& links, const Device& from, const Device& to)
{
    const Device a = cardOf(snapshot, from);
    const Device b = cardOf(snapshot, to);
    if (a.id == b.id)
        return "same card";
    if (QString direct = directWay(links, a, b); !direct.isEmpty())
        return direct;
    const bool mayBeLinked = a.properties.text("vendor"_key) == b.properties.text("vendor"_key)
        && (hasUnreadLinks(a) || hasUnreadLinks(b));
    static const QStringList words{"PCIe switch", "host bridge", "same node", "across nodes", "unknown"};
    const BusWay way = wayOverTheBus(snapshot, a, b);
    return words[std::to_underlying(way)]
        + (mayBeLinked && way != BusWay::Unknown ? QString(" (links unread)") : QString());
}

int distanceBetween(const Snapshot& snapshot, const QList<DirectLink>& links, const Device& from, const Device& to)
{
    const Device a = cardOf(snapshot, from);
    const Device b = cardOf(snapshot, to);
    if (a.id == b.id || !directWay(links, a, b).isEmpty())
        return 0;
    return 1 + std::to_underlying(wayOverTheBus(snapshot, a, b));
}

QString RuntimeView::indexOf(const Device& device) const
{
    const Reading* index = device.properties.find(backend.indexKey);
    return index && index->outcome ? formatReading(*index, Unit::Text) : QString();
}

QString RuntimeView::defaultDeviceId() const
{
    const QString lowestIndex = indexOf(devices.first());
    return backend.isRuntime() && (lowestIndex == "0" || lowestIndex == "0:0") ? devices.first().id : QString();
}

Maybe<bool> RuntimeView::canAccess(const Device& from, const Device& to) const
{
    const Key key = backend.name + ".peers";
    if (const auto peers = from.properties.texts(key))
        return peers->contains(indexOf(to));
    const Reading* reading = from.properties.find(key);
    return reading && !reading->outcome
        ? std::unexpected(reading->outcome.error())
        : unsupported("Peer access was not read, since " + backend.title + " failed on this or another card");
}

QList<RuntimeView> runtimeViews(const Snapshot& snapshot)
{
    QList<RuntimeView> views;
    for (const BackendInfo& backend : allBackends()) {
        RuntimeView view{backend, snapshot.devices};
        view.devices.removeIf(
            [&](const Device& device) { return device.kind == DeviceKind::Cpu || view.indexOf(device).isEmpty(); });
        std::ranges::sort(view.devices, {}, [&](const Device& device) {
            return QVersionNumber::fromString(view.indexOf(device).replace(u':', u'.'));
        });
        if (!view.devices.isEmpty())
            views << view;
    }
    return views;
}

} // namespace dieshot
