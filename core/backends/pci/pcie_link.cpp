#include "core/backends/pci/pcie_link.h"

#include "core/model/vendors.h"

namespace dieshot {
namespace {

Maybe<qint64> generation(const SysFolder& port, const QString& file)
{
    const Maybe<QString> speed = port.text(file); // "16.0 GT/s PCIe", "8 GT/s" or "Unknown"
    if (!speed)
        return std::unexpected(speed.error());
    static const QList<double> gigatransfers{2.5, 5, 8, 16, 32, 64, 128};
    const qsizetype index = gigatransfers.indexOf(speed->section(u' ', 0, 0).toDouble());
    if (index < 0)
        return unsupported(QString("%1 says \"%2\"").arg((port / file).path(), *speed));
    return index + 1;
}

Maybe<qint64> width(const SysFolder& port, const QString& file)
{
    Maybe<qint64> lanes = port.integer(file);
    if (lanes && (*lanes < 1 || *lanes > 32)) // 0 without a link; 63 or 255 from a device that does not answer
        return unsupported(QString("%1 says %2, which is not a link width").arg((port / file).path()).arg(*lanes));
    return lanes;
}

/// Radeon and Instinct cards from Vega on, and Arc cards, have a switch of their own. The GPU's link to that
/// switch says nothing about the slot.
bool hasOwnSwitch(const PciFunction& gpu)
{
    const auto maker = gpu.maker();
    if (maker == vendor::intel)
        return generation(gpu.folder(), "max_link_speed") == 1 && width(gpu.folder(), "max_link_width") == 1;
    return maker == vendor::amd && vendor::amdChipHasOwnSwitch(gpu.deviceId().value_or(0));
}

/// The function whose link goes to the slot; unset where the card's own switch is out of sight.
std::optional<PciFunction> cardEdge(const PciFunction& gpu)
{
    if (!hasOwnSwitch(gpu))
        return gpu;
    const auto downstream = gpu.bridge();
    auto upstream = downstream ? downstream->bridge() : std::nullopt;
    // Some of AMD's switches carry the vendor id of its processors.
    const auto isOwn
        = [&](const PciFunction& port) { return port.vendorId() == gpu.vendorId() || port.vendorId() == 0x1022U; };
    return upstream && upstream->bridge() && isOwn(*downstream) && isOwn(*upstream) ? upstream : std::nullopt;
}

void recordLimits(const Recorder& out, const QString& quantity, const Maybe<qint64>& card, const Maybe<qint64>& slot)
{
    out.put("pcie.card_" + quantity, card);
    out.put("pcie.slot_" + quantity, slot);
    if (card && slot)
        out.value("pcie.max_" + quantity, std::min(*card, *slot));
    else if (card)
        out.value("pcie.max_" + quantity, *card, "The card's own limit; its slot is not visible");
    else
        out.put("pcie.max_" + quantity, card);
}

void recordNoLink(const Recorder& out, const Missing& why)
{
    out.missing("pcie.generation"_key, why);
    out.missing("pcie.width"_key, why);
}

} // namespace

void readPcieLink(const Recorder& out, const PciFunction& gpu, bool mayWake)
{
    if (gpu.isSuspended() && !mayWake) {
        recordNoLink(out, {Absence::Asleep, "In runtime suspend"});
        return;
    }
    const auto edge = cardEdge(gpu);
    if (!edge) {
        const Missing why{Absence::Unsupported, "Only the link to the card's own bridge is visible"};
        recordNoLink(out, why);
        out.missing("pcie.max_generation"_key, why);
        out.missing("pcie.max_width"_key, why);
        return;
    }

    const SysFolder& card = edge->folder();
    out.put("pcie.generation"_key, generation(card, "current_link_speed"));
    out.put("pcie.width"_key, width(card, "current_link_width"));
    const auto slot = edge->bridge();
    const auto noSlot = unsupported("No port is visible above the card, as is usual in a virtual machine");
    recordLimits(out, "generation", generation(card, "max_link_speed"),
                 slot ? generation(slot->folder(), "max_link_speed") : noSlot);
    recordLimits(out, "width", width(card, "max_link_width"), slot ? width(slot->folder(), "max_link_width") : noSlot);
}

} // namespace dieshot
