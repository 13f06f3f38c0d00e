// The card's way to the host and to other cards.
//
// pcie.link follows nvidia-smi's manual, and pcie.replays follows DCGM's health watch and PCIe plugin. pcie.small_bar
// follows Intel's compute runtime. pcie.iommu follows the CUDA Programming Guide and ROCm's FAQ, and pcie.acs follows
// NCCL's troubleshooting guide.
#include "core/cards/condition.h"
#include "core/cards/derived.h"
#include "core/cards/driver_log.h"
#include "core/cards/reachability.h"
#include "core/health/rule.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

using enum Severity;

const QString reseat = QStringLiteral("Reseat the card and any riser, and check the slot's settings in the BIOS");

QString linkText(double generation, double width)
{
    return QString("PCIe %1 ×%2").arg(generation).arg(width);
}

/// The latest readings from while the link was needed.
std::optional<Properties> busyLook(const CheckedDevice& checked)
{
    // Only NVIDIA's cards tell whether they are in a state in which they want their link at full speed.
    const auto showsTheLink
        = [](const Properties& look) { return isUnderLoad(look) && look.text("performance.state"_key); };
    const Properties* earlier = checked.earlierBusyLook();
    if (earlier && showsTheLink(*earlier))
        return *earlier;
    for (const BenchmarkResult& result : checked.results()) {
        if (result.id.startsWith(u"transfer.") && result.outcome && result.outcome->conditions.number("pcie.width"_key))
            return result.outcome->conditions;
    }
    return showsTheLink(checked.facts()) ? std::optional(checked.facts()) : std::nullopt;
}

/// A link that is busy, and below what its two ends claim. They claim their connectors' lanes, whatever is wired.
Outcome judgeNarrowLink(const CheckedDevice& checked, const QString& evidence, bool isOnlyNarrower)
{
    if (isMobile(checked.facts()))
        return {Info, evidence, "Laptops wire fewer lanes than their GPU has, and slow the link on battery"};
    if (isInAGuest(checked.card))
        return {Info, evidence, "A virtual machine cannot see its slot, and many hosts wire eight lanes"};
    if (isOnlyNarrower && checked.isOf(vendor::nvidia) && !checked.number("pcie.wired_width"_key))
        return {Info, evidence, "Many boards have only that many lanes wired; check this card's data sheet"};
    return {Warning, evidence,
            isOnlyNarrower
                ? "A long slot may be wired for fewer lanes, or share them; then acknowledge this. Otherwise: " + reseat
                : reseat};
}

Judgement link(const CheckedDevice& checked)
{
    if (checked.isIntegrated())
        return std::nullopt;
    const auto mostGeneration = linkLimit(checked.facts(), "generation");
    const auto mostWidth = linkLimit(checked.facts(), "width");
    if (!mostGeneration || !mostWidth)
        return unknown(checked, mostWidth ? "pcie.max_generation"_key : "pcie.max_width"_key);
    const bool isAtItsBest
        = checked.number("pcie.generation"_key) >= mostGeneration && checked.number("pcie.width"_key) >= mostWidth;
    const auto busy = isAtItsBest && checked.earlierBusyLook() ? std::nullopt : busyLook(checked);
    const Properties& look = busy ? *busy : checked.facts();
    const auto generation = look.number("pcie.generation"_key);
    const auto width = look.number("pcie.width"_key);
    if (!generation || !width)
        return unknown(checked, width ? "pcie.generation"_key : "pcie.width"_key);

    const QString now = linkText(*generation, *width);
    const QString most = linkText(*mostGeneration, *mostWidth);
    if (generation >= mostGeneration && width >= mostWidth)
        return ok("The link runs at " + now + ", the maximum for this card and slot");
    if (!busy) {
        const QString evidence = QString("The link runs at %1, and its maximum is %2").arg(now, most);
        const QString advice = "The test under load (`doctor --load`) checks the link while it is busy";
        if (generation >= mostGeneration && generation > 1)
            return Outcome{Info, evidence, "The slot or the board may have fewer lanes wired. " + advice};
        return skipped(evidence + "; an idle link may slow down to save power", advice);
    }
    constexpr double fewestWiredLanes = 4;
    return judgeNarrowLink(checked, QString("Under load the link runs at %1, where %2 is possible").arg(now, most),
                           generation >= mostGeneration && width >= fewestWiredLanes);
}

Judgement slot(const CheckedDevice& checked)
{
    if (checked.isIntegrated())
        return std::nullopt;
    QStringList shortfalls;
    bool isKnown = false;
    for (const auto& [quantity, form] : {std::pair<QString, QString>{"generation", "PCIe %1"}, {"width", "×%1"}}) {
        const auto wired = checked.number("pcie.wired_" + quantity);
        const auto reported = checked.number("pcie.card_" + quantity);
        const auto card = wired && reported ? std::min(wired, reported) : reported;
        const auto allowed = linkLimit(checked.facts(), quantity);
        isKnown = isKnown || (card && allowed && (checked.number("pcie.slot_" + quantity) || allowed < card));
        if (card && allowed && allowed < card)
            shortfalls << QString("%1 where the card supports %2").arg(form.arg(*allowed), form.arg(*card));
    }
    if (!shortfalls.isEmpty())
        return Outcome{Info, "The slot allows " + shortfalls.join(", and "),
                       "Only transfers are slower; another slot may allow more"};
    return isKnown ? ok("The slot does not limit the card") : unknown(checked, "pcie.slot_generation"_key);
}

QString adviceOnReplays(const CheckedDevice& checked)
{
    if (isInAGuest(checked.card))
        return "Tell the host's administrator, or move to another host";
    return isMobile(checked.facts()) ? QString("Try pcie_aspm=off on the kernel command line, and newer firmware")
                                     : reseat;
}

Judgement replays(const CheckedDevice& checked)
{
    if (checked.isIntegrated())
        return std::nullopt;
    QList<double> counts;
    for (const Properties& look : checked.looks()) {
        if (const auto count = look.number("pcie.replays"_key))
            counts << *count;
    }
    if (counts.isEmpty())
        return unknown(checked, "pcie.replays"_key);
    const auto [fewest, most] = std::ranges::minmax(counts);
    constexpr double allowedInATest = 80;
    if (most - fewest > allowedInATest)
        return Outcome{
            Warning,
            QString("The link had to resend %1 packets during the test").arg(formatNumber(most - fewest, Unit::Count)),
            adviceOnReplays(checked)};
    if (most == 0)
        return ok("The link has had no replays");

    // PCIe allows one wrong bit in 10^12, which gives the number of replays allowed per minute.
    const QString evidence = QString("The link has resent %1 packets").arg(formatNumber(most, Unit::Count));
    const auto generation = linkLimit(checked.facts(), "generation");
    const auto lanes = linkLimit(checked.facts(), "width");
    const auto uptime = checked.snapshot.host.number("host.uptime"_key);
    if (!generation || !lanes || uptime <= 0)
        return Outcome{Info, evidence + " over an unknown period",
                       "The test under load (`doctor --load`) shows whether the count is still rising"};
    const double gigabits = *generation < 3 ? 2.5 * *generation : std::exp2(*generation);
    const double allowed = std::ceil(*lanes * gigabits * 0.06);
    const double perMinute = most / (*uptime / 60);
    const QString rate
        = QString(", %1 a minute, where %2 are allowed").arg(formatNumber(perMinute, Unit::Count)).arg(allowed);
    return perMinute > allowed && most > allowedInATest ? Outcome{Warning, evidence + rate, adviceOnReplays(checked)}
                                                        : ok(evidence + rate);
}

Judgement smallBar(const CheckedDevice& checked)
{
    const bool isIntels = checked.isOf(vendor::intel);
    // Intel's integrated GPUs are on the first bus, and not all of them say what they are.
    if (checked.isIntegrated() || (isIntels && checked.card.pciAddress().value_or(PciAddress()).bus == 0)
        || isTimeShared(checked.card))
        return std::nullopt;
    const Key key = barSizeKey(checked.card);
    const auto isSmall = hasSmallBar(checked.card);
    const QString advice = "Turn on Above 4G Decoding and Resizable BAR in the BIOS";
    if (!isSmall && loggedEvent(checked.facts(), DriverEvent::SmallBar))
        return Outcome{Warning,
                       "The kernel log says that the CPU can address only part of the card's memory at once, which "
                       "slows Intel's cards greatly",
                       advice};
    if (!isSmall)
        return unknown(checked, key);
    const QString evidence = "The CPU can address " + checked.shown(key) + " of the card's memory at once";
    if (!*isSmall)
        return ok(evidence);
    if (isLeftOutForItsSmallBar(checked.card))
        return Outcome{Failure, evidence + ", so Level Zero does not list the card", advice};
    return isIntels
        ? Outcome{Warning, evidence + ", which slows Intel's cards greatly", advice}
        : Outcome{Info, evidence,
                  advice + ", if the card and the motherboard support them; it helps peer and network transfers"};
}

/// The other cards that it may exchange data with directly.
QList<const Device*> possiblePeersOf(const CheckedDevice& checked)
{
    QList<const Device*> cards = checked.snapshot.devicesOf(DeviceKind::Gpu);
    cards.removeIf([&](const Device* other) {
        return other == &checked.card || isHeldForAGuest(*other) || isHeldForAGuest(checked.card)
            || checked.isIntegrated() || other->isIntegrated()
            || other->properties.text("vendor"_key) != checked.facts().text("vendor"_key);
    });
    return cards;
}

/// Cards without peer access, and those with links of their own, do not go through PCIe to reach each other.
Severity harmToPeerTraffic(const CheckedDevice& checked)
{
    const auto isEmpty = [&](const Key& key) { return checked.facts().texts(key) == QStringList(); };
    const auto hasSome = [&](const Key& key) { return !checked.facts().texts(key).value_or(QStringList()).isEmpty(); };
    const QStringList linked = checked.facts().texts("nvlink.peers"_key).value_or(QStringList());
    const bool linksToAll = linked.contains("switch") || hasSome("xgmi.peers"_key)
        || std::ranges::all_of(possiblePeersOf(checked), [&](const Device* other) {
                                return other->pciAddress() && linked.contains(other->pciAddress()->toString());
                            });
    return isEmpty("cuda.peers"_key) || isEmpty("hip.peers"_key) || linksToAll || checked.isOf(vendor::intel) ? Info
                                                                                                              : Warning;
}

Outcome hiddenFromAGuest()
{
    return skipped("In a virtual machine the host's setting is not visible");
}

Judgement iommu(const CheckedDevice& checked)
{
    if (possiblePeersOf(checked).isEmpty())
        return std::nullopt;
    if (isInAGuest(checked.card))
        return hiddenFromAGuest();
    const QString mode = checked.text("pci.iommu"_key);
    if (mode.isEmpty())
        return unknown(checked, "pci.iommu"_key);
    if (mode != "translated")
        return ok("The IOMMU does not translate the card's memory accesses: " + mode);
    const bool isAmds = checked.isOf(vendor::amd);
    return Outcome{isAmds ? Warning : harmToPeerTraffic(checked),
                   QString("The IOMMU translates the card's memory accesses, so ")
                       + (isAmds ? QString("work on several cards may hang")
                                 : QString("transfers between cards over PCIe may hang or corrupt data")),
                   "Add iommu=pt to the kernel command line, or turn the IOMMU off"};
}

Judgement accessControl(const CheckedDevice& checked)
{
    const QList<const Device*> peers = possiblePeersOf(checked);
    if (peers.isEmpty())
        return std::nullopt;
    if (isInAGuest(checked.card))
        return hiddenFromAGuest();
    const auto bridges = checked.facts().texts("pci.bridges"_key);
    if (!bridges)
        return unknown(checked, "pci.bridges"_key);
    // Only the ports from the fork down matter: below separate root ports, traffic passes the processor anyway.
    qsizetype fork = 0;
    for (const Device* other : peers) {
        const QStringList others = other->properties.texts("pci.bridges"_key).value_or(QStringList());
        fork = std::max(fork, std::ranges::mismatch(*bridges, others).in1 - bridges->begin());
    }
    if (fork == 0)
        return ok("The card shares no PCIe switch with another card");
    const auto redirecting = checked.facts().texts("pci.acs_bridges"_key);
    if (!redirecting)
        return unknown(checked, "pci.acs_bridges"_key);
    QStringList ports = bridges->mid(fork);
    ports.removeIf([&](const QString& port) { return !redirecting->contains(port); });
    if (ports.isEmpty())
        return ok("The PCIe switch passes traffic between cards directly");
    return Outcome{harmToPeerTraffic(checked),
                   "ACS on " + ports.join(", ") + " sends traffic between cards through the CPU",
                   "Turn ACS off in the BIOS, unless these cards are passed through to virtual machines"};
}

} // namespace

std::span<const Rule> linkRules()
{
    static constexpr std::array all{
        Rule{"pcie.link", "PCIe link", link, "The PCIe link is below its maximum"},
        Rule{"pcie.slot", "PCIe slot", slot},
        Rule{"pcie.replays", "PCIe replays", replays, "Too many PCIe replays"},
        Rule{"pcie.small_bar", "Resizable BAR", smallBar, "The BAR is too small"},
        Rule{"pcie.iommu", "IOMMU mode", iommu, "IOMMU translation is on"},
        Rule{"pcie.acs", "PCIe ACS", accessControl, "ACS redirects peer-to-peer traffic"},
    };
    return all;
}

} // namespace dieshot::health
