#include "core/backends/common/drm_clients.h"

#include "core/backends/common/pci_function.h"
#include "core/backends/common/rate_meter.h"
#include "core/model/units.h"
#include "core/platform/process_table.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <thread>

namespace dieshot {
namespace {

qint64 amountOf(const QString& text)
{
    const qint64 multiple = text.endsWith(u"KiB") ? units::kibi : 1;
    return text.section(u' ', 0, 0).toLongLong() * (text.endsWith(u"MiB") ? units::mebi : multiple);
}

/// The card's own memory is "vram" to amdgpu, "vram0" to xe and "local0" to i915.
std::optional<qint64> bytesIn(DrmClients::Pool pool, const QMap<QString, QString>& fields)
{
    static const QRegularExpression own(R"(^drm-\w+-(vram|local)\d*$)");
    static const QRegularExpression gtt(R"(^drm-\w+-gtt$)");
    const QStringList ofPool = fields.keys().filter(pool == DrmClients::Pool::Own ? own : gtt);
    // A kernel may give one amount under several of these names.
    for (const char* spelling : {"drm-resident-", "drm-memory-", "drm-total-"}) {
        const QStringList regions = ofPool.filter(QString::fromLatin1(spelling));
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

DrmClients::DrmClients(const protocol::BackendOptions& options)
    : m_sysfs(options.sysfs),
      m_proc(m_sysfs / "../proc"),
      m_mayWake(options.deep),
      m_readsLoads(options.readsProcessLoads()),
      m_needsFirstCounts(options.isForProcesses),
      m_describer("/dev/dri/", m_proc)
{
}

void DrmClients::record(Device& device, PciAddress card, const QString& source, const QMap<qint64, DrmUse>& alsoKnown,
                        Pool pool)
{
    const Recorder out(device.properties, source);
    if (!m_proc.exists()) {
        out.missing("processes.count"_key, {Absence::Unsupported, "There is no proc folder beside this sysfs"});
        return;
    }
    if (m_freshness.hasExpired() || m_served.contains(card))
        refresh();
    m_served << card;

    QMap<qint64, DrmUse> uses;
    for (const Client& client : std::as_const(m_clients[card])) {
        DrmUse& use = uses[client.process.name().toLongLong()];
        if (const auto bytes = bytesIn(pool, client.fields))
            use.localBytes = use.localBytes.value_or(0) + *bytes;
        use.computes = use.computes || hasUsed(client.fields, {"drm-engine-compute", "drm-cycles-ccs"});
        use.draws = use.draws || hasUsed(client.fields, {"drm-engine-gfx", "drm-engine-render", "drm-cycles-rcs"});
    }
    for (const auto& [pid, other] : alsoKnown.asKeyValueRange()) {
        DrmUse& use = uses[pid]; // Both lists may count the same buffers.
        use = {std::max(use.localBytes, other.localBytes), use.computes || other.computes, use.draws || other.draws};
    }
    if (std::exchange(m_needsFirstCounts, false))
        takeFirstCounts();
    const QMap<qint64, double> loads = m_readsLoads ? loadsOn(card) : QMap<qint64, double>();
    const auto loadOf = [&](qint64 pid) -> Maybe<double> {
        if (alsoKnown.contains(pid)) // ROCm's programs fill their queues without the kernel.
            return unsupported("The kernel does not count the time of its compute queues");
        if (loads.contains(pid))
            return loads[pid];
        return m_meters[card].value(pid).isCounting()
            ? unsupported("Available after the next refresh")
            : unsupported("The driver reports no engine time for this process");
    };
    for (const auto& [pid, use] : uses.asKeyValueRange()) {
        const Maybe<qint64> bytes = use.localBytes ? Maybe<qint64>(*use.localBytes)
                                                   : unsupported("The driver reports no VRAM use for this process");
        device.processes << m_describer.describe({pid, bytes, use.computes, use.draws || !use.computes,
                                                  m_readsLoads ? std::optional(loadOf(pid)) : std::nullopt},
                                                 source);
    }
    out.value("processes.count"_key, uses.size(),
              m_someAreHidden ? QString("Other users' processes are hidden from this user") : QString());
}

QMap<QString, QString> DrmClients::freshFieldsOf(const Client& client)
{
    // The process may have ended, or have opened another file under that number.
    const auto fields = (client.process / "fdinfo").fields(client.descriptor, u':');
    return fields.value("drm-client-id") == client.fields.value("drm-client-id") ? fields : QMap<QString, QString>();
}

QMap<qint64, double> DrmClients::loadsOn(PciAddress card)
{
    QMap<qint64, DrmStatistics> byProcess;
    for (const auto& [id, client] : std::as_const(m_clients[card]).asKeyValueRange())
        byProcess[client.process.name().toLongLong()].insert(id, freshFieldsOf(client));
    QMap<qint64, EngineMeter>& meters = m_meters[card];
    meters.removeIf([&](const auto& meter) { return !byProcess.contains(meter.key()); });
    QMap<qint64, double> loads;
    for (const auto& [pid, statistics] : byProcess.asKeyValueRange()) {
        if (const auto load = meters[pid].advance(statistics))
            loads.insert(pid, *load);
    }
    return loads;
}

/// A load needs two counts, even in a probe that runs only once. One wait serves all cards.
void DrmClients::takeFirstCounts()
{
    bool isCounting = false;
    for (const PciAddress card : m_clients.keys()) {
        loadsOn(card);
        isCounting = isCounting || std::ranges::any_of(std::as_const(m_meters[card]), &EngineMeter::isCounting);
    }
    if (isCounting)
        std::this_thread::sleep_for(RateMeter::shortestSpan);
}

DrmStatistics DrmClients::statisticsOf(PciAddress card)
{
    if (!m_hasScanned)
        refresh();
    DrmStatistics statistics;
    for (const auto& [id, client] : std::as_const(m_clients[card]).asKeyValueRange()) {
        if (const auto fields = freshFieldsOf(client); !fields.isEmpty())
            statistics.insert(id, fields);
    }
    return statistics;
}

void DrmClients::refresh()
{
    m_clients.clear();
    m_served.clear();
    m_hasScanned = true;
    m_someAreHidden = false;
    // A container, or a proc that hides other users, does not show the kernel's threads.
    m_seesAll = m_proc.text("2/comm") == "kthreadd";
    for (const SysFolder& process : m_proc.numbered())
        scanProcess(process);
    m_seesAll = m_seesAll && !m_someAreHidden;
    m_freshness.setRemainingTime(std::chrono::milliseconds(500));
}

void DrmClients::scanProcess(const SysFolder& process)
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
        if (!m_mayWake && isAsleep(descriptors.linkName(descriptor)))
            continue;
        const auto fields = (process / "fdinfo").fields(descriptor, u':');
        const auto card = PciAddress::parse(fields.value("drm-pdev"));
        m_seesAll = m_seesAll && card;
        // Duplicated and inherited descriptors repeat one client.
        const QString id = fields.value("drm-client-id", process.name());
        if (card && !m_clients[*card].contains(id))
            m_clients[*card].insert(id, {process, descriptor, fields});
    }
}

bool DrmClients::isAsleep(const QString& node) const
{
    return PciFunction(m_sysfs / "class/drm" / node / "device", {}).isSuspended();
}

} // namespace dieshot
