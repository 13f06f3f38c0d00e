#include "core/backends/common/drm_clients.h"

#include "core/backends/common/processes.h"
#include "core/model/units.h"
#include "core/platform/process_table.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace dieshot {
namespace {

qint64 amountOf(const QString& text)
{
    const qint64 multiple = text.endsWith(u"KiB") ? units::kibi : 1;
    return text.section(u' ', 0, 0).toLongLong() * (text.endsWith(u"MiB") ? units::mebi : multiple);
}

/// The card's own memory is "vram" to amdgpu, "vram0" to xe and "local0" to i915.
std::optional<qint64> localBytes(const QMap<QString, QString>& fields)
{
    // A kernel may give one amount under several of these names.
    static const std::array spellings{QRegularExpression(R"(^drm-resident-(vram|local)\d*$)"),
                                      QRegularExpression(R"(^drm-memory-(vram|local)\d*$)"),
                                      QRegularExpression(R"(^drm-total-(vram|local)\d*$)")};
    for (const QRegularExpression& spelling : spellings) {
        const QStringList regions = fields.keys().filter(spelling);
        if (regions.isEmpty())
            continue;
        qint64 bytes = 0;
        for (const QString& region : regions)
            bytes += amountOf(fields[region]);
        return bytes;
    }
    return std::nullopt;
}

bool hasUsed(const QMap<QString, QString>& fields, std::initializer_list<const char*> engines)
{
    return std::ranges::any_of(
        engines, [&](const char* engine) { return amountOf(fields.value(QLatin1StringView(engine))) > 0; });
}

} // namespace

void DrmClients::record(Device& device, PciAddress card, const QString& source, const QMap<qint64, DrmUse>& alsoKnown)
{
    const Recorder out(device.properties, source);
    if (!m_proc.exists()) {
        out.missing("processes.count"_key, {Absence::Unsupported, "There is no proc folder beside this sysfs"});
        return;
    }
    if (m_freshness.hasExpired() || m_served.contains(card))
        scan();
    m_served << card;

    QMap<qint64, DrmUse> uses = m_uses.value(card);
    for (const auto& [pid, other] : alsoKnown.asKeyValueRange()) {
        DrmUse& use = uses[pid]; // Both lists may count the same buffers.
        use = {std::max(use.localBytes, other.localBytes), use.computes || other.computes, use.draws || other.draws};
    }
    for (const auto& [pid, use] : uses.asKeyValueRange()) {
        const Maybe<qint64> bytes = use.localBytes
            ? Maybe<qint64>(*use.localBytes)
            : unsupported("The driver counts no memory of the card's own for it");
        device.processes << describeProcess({pid, bytes, use.computes, use.draws || !use.computes}, source, "/dev/dri/",
                                            m_proc.path());
    }
    out.value("processes.count"_key, uses.size(),
              m_someAreHidden ? QString("Other users' processes are hidden from this user") : QString());
}

void DrmClients::scan()
{
    m_uses.clear();
    m_served.clear();
    m_someAreHidden = false;
    QSet<QString> clientsSeen;
    for (const SysFolder& process : m_proc.numbered())
        scanProcess(process, clientsSeen);
    m_freshness.setRemainingTime(std::chrono::milliseconds(500));
}

void DrmClients::scanProcess(const SysFolder& process, QSet<QString>& clientsSeen)
{
    const SysFolder descriptors = process / "fd";
    const auto parentOf = [](const SysFolder& any) { return any.fields("status", u':').value("PPid"); };
    const QStringList open = platform::descriptorsOpenOn(process.path(), "/dev/dri/");
    // Our sibling workers open cards just to ask about them.
    if (const QString parent = open.isEmpty() ? QString() : parentOf(process);
        !parent.isEmpty() && parent == parentOf(m_proc / "self"))
        return;
    m_someAreHidden = m_someAreHidden || (descriptors.exists() && !QFileInfo(descriptors.path()).isReadable());
    for (const QString& descriptor : open) {
        const auto fields = (process / "fdinfo").fields(descriptor, u':');
        const auto card = PciAddress::parse(fields.value("drm-pdev"));
        // Duplicated and inherited descriptors repeat one client.
        const QString client = fields.value("drm-pdev") + u' ' + fields.value("drm-client-id", process.name());
        if (!card || clientsSeen.contains(client))
            continue;
        clientsSeen << client;
        DrmUse& use = m_uses[*card][process.name().toLongLong()];
        if (const auto bytes = localBytes(fields))
            use.localBytes = use.localBytes.value_or(0) + *bytes;
        use.computes = use.computes || hasUsed(fields, {"drm-engine-compute", "drm-cycles-ccs"});
        use.draws = use.draws || hasUsed(fields, {"drm-engine-gfx", "drm-engine-render", "drm-cycles-rcs"});
    }
}

} // namespace dieshot
