#include "core/probe/merge.h"

#include "core/cards/derived.h"
#include "core/cards/reachability.h"
#include "core/cards/runtime_notices.h"
#include "core/model/backend_list.h"

#include <list>

namespace dieshot {
namespace {

/// One backend's view of a card, or several backends' joined.
struct Card
{
    Device device;
    QList<Device> partitions;
    QStringList backends;

    bool hasIdentity() const { return device.pciAddress() || !device.bareUuid().isEmpty(); }
    bool sharesBackendWith(const Card& other) const
    {
        return std::ranges::any_of(backends, [&](const QString& name) { return other.backends.contains(name); });
    }
};

using Cards = std::list<Card>;

Cards viewsOf(const BackendFindings& findings)
{
    Cards views;
    for (const protocol::Report& report : findings.cards) {
        for (const Device& device : report.devices) {
            if (!device.parent.isEmpty())
                continue;
            QList<Device> partitions = report.devices;
            partitions.removeIf([&](const Device& other) { return other.parent != device.id; });
            views.push_back({device, partitions, {findings.status.name}});
        }
    }
    return views;
}

void absorb(Device& into, const Device& view)
{
    if (!into.properties.number("processes.count"_key) && view.properties.contains("processes.count"_key))
        into.processes = view.processes;
    into.properties.update(view.properties);
}

void absorb(Card& into, const Card& view)
{
    absorb(into.device, view.device);
    into.backends << view.backends;
    const bool oneEach = into.partitions.size() == 1 && view.partitions.size() == 1;
    for (const Device& partition : view.partitions) {
        // Drivers before CUDA 11.4 give a slice no UUID; then only a single slice is beyond doubt.
        const auto same = std::ranges::find_if(into.partitions, [&](const Device& known) {
            if (const auto index = partition.properties.number("partition.index"_key))
                return known.properties.number("partition.index"_key) == index;
            return partition.bareUuid().isEmpty() ? oneEach : known.bareUuid() == partition.bareUuid();
        });
        if (same == into.partitions.end())
            into.partitions << partition;
        else
            absorb(*same, partition);
    }
}

Card* findByIdentity(Cards& cards, const Card& view)
{
    const auto first = [&](const auto& matches) {
        const auto found = std::ranges::find_if(
            cards, [&](const Card& card) { return card.device.kind == view.device.kind && matches(card); });
        return found == cards.end() ? nullptr : &*found;
    };
    if (view.device.kind == DeviceKind::Cpu)
        return first([](const Card&) { return true; });

    const QString uuid = view.device.bareUuid();
    const auto address = view.device.pciAddress();
    const auto hasAddress = [&](const Card& card) { return address && card.device.pciAddress() == address; };
    const auto hasUuid = [&](const Card& card) { return !uuid.isEmpty() && card.device.bareUuid() == uuid; };
    if (Card* card = first([&](const Card& each) { return hasUuid(each) && hasAddress(each); }))
        return card;
    // Two addresses from one backend are two cards, even if their UUIDs are equal.
    if (Card* card
        = first([&](const Card& each) { return hasUuid(each) && !(address && each.sharesBackendWith(view)); }))
        return card;
    return first(hasAddress);
}

/// The cards that an unplaced view could be: its vendor's, awake, and not listed by its backend.
QList<Card*> candidatesFor(Cards& cards, const Card& view)
{
    const auto vendor = view.device.properties.text("vendor"_key);
    QList<Card*> candidates;
    for (Card& card : cards) {
        const Properties& known = card.device.properties;
        const bool isOnOtherDriver = firstBrokenKernelLayer(card.device).has_value();
        // On Jetson, NVML and CUDA give one GPU different UUIDs. A card on the bus with memory of its own is not that
        // GPU.
        const bool isAnotherCard = !view.device.bareUuid().isEmpty() && !card.device.bareUuid().isEmpty()
            && card.device.pciAddress() && known.number("memory.total"_key);
        if (vendor && card.device.kind == view.device.kind && known.text("vendor"_key) == vendor
            && !card.sharesBackendWith(view) && !isSuspended(card.device) && !isOnOtherDriver && !isAnotherCard)
            candidates << &card;
    }
    return candidates;
}

/// Places one backend's views that have no address and no known UUID, by elimination.
void placeByElimination(Cards& cards, const Cards& unplaced)
{
    Cards nameless;
    for (const Card& view : unplaced) {
        const QList<Card*> candidates = candidatesFor(cards, view);
        if (unplaced.size() == 1 && candidates.size() == 1)
            absorb(*candidates.first(), view);
        else
            (view.hasIdentity() || view.device.status() == DeviceStatus::Ok ? cards : nameless).push_back(view);
    }
    if (nameless.empty())
        return;

    // Cards that failed before they said who they are. Which is which cannot be told, so only the failure carries over.
    const QList<Card*> candidates = candidatesFor(cards, nameless.front());
    const QString backend = nameless.front().backends.first();
    const bool allAreAffected = std::cmp_less_equal(candidates.size(), nameless.size());
    QStringList details;
    Cause cause;
    DeviceStatus status = nameless.front().device.status().value_or(DeviceStatus::Unreachable);
    for (const Card& view : nameless) {
        const Missing why = view.device.whySilent();
        details << why.detail;
        if (cause == Cause::Unspecified)
            cause = why.cause;
        if (view.device.status() != status)
            status = DeviceStatus::Unreachable;
    }
    details.removeDuplicates();
    const QString detail = (details.size() > 1 ? QString("One of: ") : QString()) + details.join("; or ");
    for (Card* card : candidates) {
        const Recorder out(card->device.properties, backend);
        if (allAreAffected)
            recordStatus(out, status, detail, cause);
        else if (!card->device.status())
            recordStatus(out, DeviceStatus::Unreachable,
                         QString("%1 does not list this card, or it is the one that failed: %2").arg(backend, detail),
                         cause);
        if (!nameless.empty())
            nameless.pop_front();
    }
    cards.splice(cards.end(), nameless);
}

Cards join(const QList<BackendFindings>& byRank)
{
    Cards cards;
    QList<Cards> withoutAddress;
    for (const BackendFindings& findings : byRank) {
        Cards& later = withoutAddress.emplace_back();
        for (const Card& view : viewsOf(findings)) {
            if (Card* known = findByIdentity(cards, view))
                absorb(*known, view);
            else
                (view.device.kind == DeviceKind::Cpu || view.device.pciAddress() ? cards : later).push_back(view);
        }
    }
    for (Cards& views : withoutAddress) {
        views.remove_if([&](const Card& view) {
            Card* known = findByIdentity(cards, view);
            if (known)
                absorb(*known, view);
            return known != nullptr;
        });
        placeByElimination(cards, views);
    }
    return cards;
}

/// The PCI address is preferred because it is known first, so the id stays the same as further backends answer.
QString idFor(const Device& device, const QString& fallback)
{
    if (device.kind == DeviceKind::Cpu)
        return "cpu";
    if (const auto address = device.pciAddress(); address && device.kind == DeviceKind::Gpu)
        return address->toString();
    return device.properties.text("uuid"_key).value_or(fallback);
}

void append(Snapshot& snapshot, Device device, const QString& fallbackId)
{
    device.id = idFor(device, fallbackId);
    for (int twin = 0; device.id.isEmpty() || snapshot.device(device.id); ++twin)
        device.id = fallbackId + QString(twin, u'+');
    snapshot.devices << device;
}

} // namespace

Snapshot mergeFindings(QList<BackendFindings> findings)
{
    Snapshot snapshot;
    std::ranges::sort(findings, {},
                      [](const BackendFindings& each) { return backendNames().indexOf(each.status.name); });
    for (const BackendFindings& each : findings) {
        snapshot.backends << each.status;
        for (const protocol::Report& report : each.cards) {
            snapshot.host.update(report.host);
            snapshot.environment.insert(report.environment);
            snapshot.numaNodes << report.numaNodes;
            snapshot.stack << report.stack;
        }
    }

    std::ranges::sort(findings, {}, [](const BackendFindings& each) {
        return std::pair(sourceRank(each.status.name), each.status.name);
    });
    Cards cards = join(findings);
    const auto place = [](const Card& card) {
        return std::tuple(card.device.kind == DeviceKind::Cpu, !card.device.pciAddress(), card.device.pciAddress());
    };
    cards.sort([&](const Card& a, const Card& b) { return place(a) < place(b); });

    int number = 0;
    for (Card& card : cards) {
        append(snapshot, card.device, QString("gpu-%1").arg(number++));
        const QString cardId = snapshot.devices.last().id;
        for (qsizetype i = 0; i < card.partitions.size(); ++i) {
            card.partitions[i].parent = cardId;
            append(snapshot, card.partitions[i], cardId + u'/' + QString::number(i));
        }
    }
    snapshot.numberDevices();
    explainUnreachableDevices(snapshot);
    explainRuntimeViews(snapshot);
    addDerivedProperties(snapshot);
    return snapshot;
}

} // namespace dieshot
