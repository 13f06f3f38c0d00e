#include "core/importers/tools.h"
#include "core/model/vendors.h"

namespace dieshot::importers {
namespace {

struct PciEntry
{
    PciAddress address;
    QString kind;
    /// The rest of its first line.
    QString title;
    /// The lines below that.
    QString details = {};
};

QList<PciEntry> entriesOfLspci(const QString& text)
{
    // With -PP the bridges' addresses come first.
    static const QRegularExpression first(
        R"(^\s*(?:[0-9a-f:.]++/)*+((?:[0-9a-f]{4,8}:)?[0-9a-f]{2}:[0-9a-f]{2}\.\d) ([^:]{2,60}): (.*))");
    QList<PciEntry> entries;
    for (const QString& line : text.split(u'\n')) {
        const auto match = first.match(line.left(1024));
        if (const auto address = match.hasMatch() ? PciAddress::parse(match.captured(1)) : std::nullopt)
            entries << PciEntry{*address, match.captured(2), match.captured(3)};
        else if (!entries.isEmpty() && entries.last().details.isEmpty()
                 && line.startsWith(u'[')) // Mail wraps long lines.
            entries.last().title += u' ' + line;
        else if (!entries.isEmpty())
            entries.last().details += line.simplified() + u'\n';
    }
    return entries;
}

QString makerOfEntry(const PciEntry& entry)
{
    static const QRegularExpression isGpu(
        R"(^(VGA compatible|3D controller|Display controller|Processing accelerators|03\d\d$|1200$))");
    static const QList<std::pair<QRegularExpression, QString>> makers{
        {QRegularExpression("^(n[Vv]idia|NVIDIA|(Device )?10de:)"), vendor::nvidia},
        {QRegularExpression(R"(^(Advanced Micro.*ATI|ATI |(Device )?1002:))"), vendor::amd},
        {QRegularExpression("^(Intel|(Device )?8086:)"), vendor::intel}};
    for (const auto& [name, maker] : makers) {
        // Intel's accelerators are NPUs and Gaudi.
        if (entry.kind.contains(isGpu) && entry.title.contains(name)
            && (maker != vendor::intel || !entry.kind.contains(u"accel")))
            return maker;
    }
    return {};
}

void takeIdentity(const Transcriber& out, const PciEntry& entry)
{
    static const QRegularExpression ids(R"((?:^|\[|Device )([0-9a-f]{4}):([0-9a-f]{4})\b|\bDevice ([0-9a-f]{4})\b)");
    static const QRegularExpression subsystem(R"(Subsystem: .*\[([0-9a-f]{4}):([0-9a-f]{4})\])");
    static const QRegularExpression revision(R"(\(rev ((?!ff)[0-9a-f]{2})\))");
    static const QRegularExpression name(
        R"((?:Corporation|\[AMD/ATI\]) (?!Device\b)(.+?)(?: \[[0-9a-f]{4}:| \((?:rev|prog-if) |\s*$))");
    const auto put = [&](const Key& key, const QString& text) {
        if (!text.isEmpty())
            out.put(key, text);
    };
    out.putAddress(entry.address);
    const auto own = ids.match(entry.title);
    put("pci.vendor_id"_key, own.captured(1));
    put("pci.device_id"_key, own.captured(2) + own.captured(3));
    put("pci.subsystem_vendor_id"_key, subsystem.match(entry.details).captured(1));
    put("pci.subsystem_id"_key, subsystem.match(entry.details).captured(2));
    put("pci.revision"_key, revision.match(entry.title).captured(1));
    put("pci.name"_key, name.match(entry.title).captured(1));
}

void takeDriverAndWindows(const Transcriber& out, const PciEntry& entry)
{
    static const QRegularExpression driver(R"(Kernel driver in use: (\S+))");
    static const QRegularExpression window(R"(Memory at [0-9a-f]+ .*\[size=(\d{1,6})([KMG])\])");
    static const QRegularExpression unassigned("Memory at <(unassigned|ignored)>");
    if (const auto match = driver.match(entry.details); match.hasMatch())
        out.put("driver.kernel"_key, match.captured(1));
    else if (entry.details.contains(u"Kernel modules:")) // That line comes last, so the other is not merely cut off.
        out.put("driver.kernel"_key, unsupported("No kernel driver is bound to it"));
    double largest = 0;
    for (const auto& match : window.globalMatch(entry.details))
        largest = std::max(
            largest, match.captured(1).toDouble() * std::pow(units::kibi, QString(" KMG").indexOf(match.captured(2))));
    if (entry.details.contains(unassigned))
        out.put("driver.events"_key, QStringList{nameOf(DriverEvent::NoBar) + " as lspci shows"});
    else if (largest > 0)
        out.put("pci.largest_bar"_key, largest);
}

struct PcieLink
{
    qsizetype generation;
    int width;
};

/// `line` is LnkCap for what the function can do, or LnkSta for what it does.
std::optional<PcieLink> linkOf(const PciEntry* entry, const QString& line)
{
    static const QRegularExpression link(R"((Lnk(?:Cap|Sta)): .*?Speed ([\d.]+)GT/s.*?Width x([1-9]\d?))");
    static const QList<double> gigatransfers{2.5, 5, 8, 16, 32, 64, 128};
    for (const auto& match : link.globalMatch(entry ? entry->details : QString())) {
        if (const qsizetype index = gigatransfers.indexOf(match.captured(2).toDouble());
            match.captured(1) == line && index >= 0)
            return PcieLink{index + 1, match.captured(3).toInt()};
    }
    return std::nullopt;
}

const PciEntry* bridgeAbove(const PciEntry* entry, const QList<PciEntry>& all)
{
    const QString leadsToIt = entry ? QString("secondary=%1,").arg(entry->address.bus, 2, 16, QChar(u'0')) : QString();
    const auto found = std::ranges::find_if(all, [&](const PciEntry& other) {
        return entry && other.address.domain == entry->address.domain && other.kind.contains(u"bridge")
            && other.details.contains(leadsToIt);
    });
    return found == all.end() ? nullptr : &*found;
}

/// Radeons from Vega on and Arc cards have a switch of their own, whose upper port has the link to the slot.
void takeLink(const Transcriber& out, const PciEntry& gpu, const QString& maker, const QList<PciEntry>& all)
{
    static const QRegularExpression switchedChip("Vega|Navi|Arcturus|Aldebaran|Aqua");
    const auto own = linkOf(&gpu, "LnkCap");
    if (!own)
        return;
    const auto id = pciIdIn(out.properties().text("pci.device_id"_key).value_or(QString()));
    const bool hasOwnSwitch = maker == vendor::intel
        ? own->generation == 1 && own->width == 1
        : maker == vendor::amd && (id ? vendor::amdChipHasOwnSwitch(*id) : gpu.title.contains(switchedChip));
    const PciEntry* edge = hasOwnSwitch ? bridgeAbove(bridgeAbove(&gpu, all), all) : &gpu;
    const auto card = linkOf(edge, "LnkCap");
    const auto slot = linkOf(bridgeAbove(edge, all), "LnkCap");
    const auto put = [&](const QString& prefix, std::optional<PcieLink> link) {
        if (link) {
            out.put(prefix + "generation", link->generation);
            out.put(prefix + "width", link->width);
        }
    };
    if (!card)
        out.put("pcie.max_width"_key, unsupported("Only the link to the card's own bridge is shown"));
    put("pcie.", linkOf(edge, "LnkSta"));
    put("pcie.card_", card);
    put("pcie.slot_", slot);
    put("pcie.max_",
        card && slot ? PcieLink{std::min(card->generation, slot->generation), std::min(card->width, slot->width)}
                     : card);
}

} // namespace

Attempt readLspci(const QString& text)
{
    const QList<PciEntry> entries = entriesOfLspci(text);
    if (entries.size() > mostDevices)
        return std::unexpected(QString("it lists more than %1 devices").arg(mostDevices));
    // People filter it with grep.
    Transcript transcript{.tool = "lspci", .isSelection = true};
    const Field none;
    for (const PciEntry& entry : entries) {
        const QString maker = makerOfEntry(entry);
        if (maker.isEmpty())
            continue;
        const Transcriber out = transcript.addUnreadCard(none, maker);
        takeIdentity(out, entry);
        takeDriverAndWindows(out, entry);
        takeLink(out, entry, maker, entries);
        // A laptop turns its GPU off, and so does vfio-pci, and then it looks the same.
        static const QRegularExpression mayBeOff(R"(Mobile|Max-Q|\dG?L?M\b|vfio-pci)");
        if ((entry.title.contains(u"(rev ff)") || entry.details.contains(u"Unknown header type 7f"))
            && !(entry.title + out.properties().text("driver.kernel"_key).value_or(QString())).contains(mayBeOff))
            out.putStatus(DeviceStatus::Lost,
                          "lspci reads only 0xff from the card, as from a card that has fallen off the bus or has been "
                          "turned off");
    }
    return transcript;
}

} // namespace dieshot::importers
