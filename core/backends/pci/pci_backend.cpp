#include "core/backends/pci/pci_backend.h"

#include "core/backends/pci/live_driver_log.h"
#include "core/backends/pci/pci_health.h"
#include "core/backends/pci/pci_names.h"
#include "core/backends/pci/pcie_link.h"
#include "core/model/vendors.h"

#include <QRegularExpression>
#include <QSet>

namespace dieshot {
namespace {

QString hexText(qint64 number, int digits)
{
    return QString::number(number, 16).rightJustified(digits, u'0');
}

/// Each line of `resource` holds a window's first address, last address and flags.
Maybe<double> largestWindow(const QString& resources)
{
    double largest = 0;
    for (const QString& line : resources.split(u'\n').mid(0, 6)) {
        const quint64 first = line.section(u' ', 0, 0).toULongLong(nullptr, 16);
        const quint64 last = line.section(u' ', 1, 1).toULongLong(nullptr, 16);
        if (last > first)
            largest = std::max(largest, static_cast<double>(last - first + 1));
    }
    return largest > 0 ? Maybe<double>(largest) : unsupported("The device has been assigned no BAR");
}

void readIdentity(const Recorder& out, const PciFunction& gpu)
{
    out.value("pci.address"_key, gpu.address().toString());
    out.put("pci.vendor_id"_key, gpu.vendorId(), pciIdText);
    out.put("pci.device_id"_key, gpu.deviceId(), pciIdText);
    out.put("pci.subsystem_vendor_id"_key, gpu.subsystemVendorId(), pciIdText);
    out.put("pci.subsystem_id"_key, gpu.subsystemId(), pciIdText);
    out.put("pci.class"_key, gpu.classCode(), [](quint32 code) { return hexText(code, 6); });
    out.put("pci.revision"_key, gpu.folder().integer("revision"), [](qint64 revision) { return hexText(revision, 2); });
    out.put("pci.largest_bar"_key, gpu.folder().text("resource"), largestWindow);
    out.put("numa.node"_key, gpu.folder().integer("numa_node"), [](qint64 node) {
        return node < 0 ? Maybe<qint64>(unsupported("The firmware assigns the device to no NUMA node")) : node;
    });
    if (const auto maker = gpu.maker())
        out.value("vendor"_key, *maker);
    if (const auto driver = gpu.driver())
        out.put("driver.kernel"_key,
                driver->isEmpty() ? Maybe<QString>(unsupported("No kernel driver is bound to it")) : *driver);
    for (const QString& node : gpu.renderNodes())
        out.value("driver.render_node"_key, node);
}

/// The folders above the device's own tell its way to the processor. A copy of sysfs without its links has none.
void readPlace(const Recorder& out, const PciFunction& gpu)
{
    QStringList bridges;
    SysFolder above = gpu.folder().resolved().parent();
    for (; PciAddress::parse(above.name()); above = above.parent())
        bridges.prepend(above.name());
    static const QRegularExpression hostBridge("^pci([0-9a-f]+:[0-9a-f]+)$");
    if (const auto match = hostBridge.match(above.name()); match.hasMatch()) {
        out.value("pci.host_bridge"_key, match.captured(1));
        out.value("pci.bridges"_key, bridges);
    }
}

class PciBackend : public Backend
{
public:
    explicit PciBackend(BackendOptions options) : m_options(std::move(options)) {}

    std::expected<CardCount, Unavailable> open() override
    {
        const SysFolder sysfs(m_options.sysfs);
        m_gpus = findGpuFunctions(sysfs);
        if (m_gpus.isEmpty() && !sysfs.has("bus/pci"))
            return std::unexpected(Unavailable{BackendState::Absent, m_options.sysfs + " shows no PCI bus"});
        return CardCount{static_cast<int>(m_gpus.size())};
    }

    void read(const protocol::Read& request, const Send& send) override
    {
        const int ordinal = request.ordinal;
        if (ordinal >= m_gpus.size())
            return;
        const PciFunction& gpu = m_gpus[ordinal];
        Device device{.id = protocol::cardId};
        const Recorder out(device.properties, "pci");
        protocol::Report report;
        const bool isFirstTime = !m_described.contains(ordinal);
        if (isFirstTime) {
            m_described << ordinal;
            readIdentity(out, gpu);
            readNames(out, gpu);
            readPlace(out, gpu);
            send({{device}});
            readNodeAccess(out, gpu, SysFolder(m_options.sysfs));
            readIsolation(out, gpu, SysFolder(m_options.sysfs));
            readSurroundings(out, gpu, SysFolder(m_options.sysfs));
            readRestrictions(Recorder(report.host, "pci"), SysFolder(m_options.sysfs));
        }
        if (isFirstTime || request.extras.slow)
            m_log.read(out, gpu);
        if (const auto state = gpu.folder().text("power/runtime_status"))
            out.value("power.runtime_state"_key, gpu.isSuspended() ? QString("suspended") : *state);
        readPcieLink(out, gpu, m_options.deep);
        report.devices << device;
        send(report);
    }

private:
    void readNames(const Recorder& out, const PciFunction& gpu) const
    {
        const auto vendorId = gpu.vendorId();
        const auto deviceId = gpu.deviceId();
        if (!vendorId || !deviceId)
            return;
        if (!vendor::withPciId(*vendorId))
            out.value("vendor"_key, m_names.vendor(*vendorId).value_or("PCI vendor " + pciIdText(*vendorId)));
        const auto name = m_names.device(*vendorId, *deviceId);
        out.put("pci.name"_key,
                name ? Maybe<QString>(*name)
                     : unsupported("This machine's pci.ids does not list the chip, or libpci is not installed"));
    }

    BackendOptions m_options;
    QList<PciFunction> m_gpus;
    QSet<int> m_described;
    PciNames m_names;
    LiveDriverLog m_log{SysFolder(m_options.sysfs)};
};

} // namespace

std::unique_ptr<Backend> makePciBackend(const BackendOptions& options)
{
    return std::make_unique<PciBackend>(options);
}

} // namespace dieshot
