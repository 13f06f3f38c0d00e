#include "core/backends/amdgpu/amd_cards.h"

#include "core/model/vendors.h"

#include <map>

namespace dieshot {
namespace {

/// No chip so far has more compute dies.
constexpr quint64 mostDies = 8;

QString partitionMode(const AmdCard& card)
{
    return card.function && !card.isSuspended()
        ? card.function->folder().text("current_compute_partition").value_or(QString())
        : QString();
}

} // namespace

bool AmdCard::isPartitioned() const
{
    if (nodes.size() != 1)
        return nodes.size() > 1;
    // A container may have been given a single partition.
    const kfd::Node& only = nodes.first();
    const QString target = only.target().value_or(QString());
    const bool isOneDieOfSeveral = (target == "gfx942" || target == "gfx950") && only.positive("num_xcc") == 1U;
    const QString mode = partitionMode(*this);
    return only.location() != address || isOneDieOfSeveral || (mode.endsWith(u"PX") && mode != "SPX");
}

Maybe<quint64> AmdCard::computeUnits() const
{
    if (nodes.isEmpty())
        return unsupported("The compute driver (KFD) does not list the card");
    quint64 units = 0;
    quint64 dies = 0;
    for (const kfd::Node& node : nodes) {
        Maybe<quint64> own = node.computeUnits();
        if (!own)
            return own;
        units += *own;
        dies += node.positive("num_xcc").value_or(0);
    }
    static const QMap<QString, qsizetype> partitionsInMode{{"DPX", 2}, {"TPX", 3}, {"QPX", 4}};
    if (!isPartitioned() || dies == mostDies || partitionsInMode.value(partitionMode(*this)) == nodes.size())
        return units;
    return unsupported(QString("The %1 visible partitions have %2, and the card may have more partitions")
                           .arg(nodes.size())
                           .arg(units));
}

QList<AmdCard> findAmdCards(const SysFolder& sysfs)
{
    std::map<PciAddress, AmdCard> found;
    for (const PciFunction& function : boundCards(sysfs, vendor::amd))
        found[function.address()] = {function.address(), function, {}};
    for (const kfd::Node& node : kfd::gpuNodes(sysfs)) {
        PciAddress address = node.location();
        if (!found.contains(address)) // Only virtual functions really have a function number.
            address.function = 0;
        found[address].address = address;
        found[address].nodes << node;
    }

    QList<AmdCard> cards;
    for (const auto& [address, card] : found)
        cards << card;
    return cards;
}

AmdPlace placeOf(PciAddress stated, bool statedTwice, const QList<AmdCard>& cards)
{
    for (const AmdCard& card : cards) {
        if (!card.isPartitioned())
            continue;
        if (!statedTwice
            && std::ranges::any_of(card.nodes, [&](const kfd::Node& node) { return node.location() == stated; }))
            return {card.address, stated.function};
        if (card.address == stated)
            return {card.address, std::nullopt, true};
    }
    return {stated, std::nullopt};
}

} // namespace dieshot
