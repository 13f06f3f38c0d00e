#include "core/backends/pci/pci_health.h"

#include "core/backends/common/trace.h"
#include "core/model/host_ids.h"
#include "core/model/vendors.h"
#include "core/platform/device_files.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QtEndian>

namespace dieshot {
namespace {

using platform::NodeAccess;

QString besideSysfs(const SysFolder& sysfs, const QString& path)
{
    return rootOf(sysfs).path() + path;
}

/// The device nodes that computing needs.
QStringList nodesOf(const PciFunction& gpu, const SysFolder& sysfs)
{
    const QString driver = gpu.driver().value_or(QString());
    QStringList nodes;
    if (driver == "nvidia") {
        nodes << "/dev/nvidiactl";
        if (const QString unified = "/dev/nvidia-uvm"; SysFolder(besideSysfs(sysfs, unified)).exists())
            nodes << unified; // It is made on first use.
        return nodes;
    }
    if (driver == "amdgpu")
        nodes << "/dev/kfd";
    return nodes + gpu.renderNodes();
}

/// Whether the port sends its peers' requests upstream. Users see only the first 64 bytes of its configuration.
Maybe<bool> redirects(const PciFunction& port)
{
    QFile config((port.folder() / "config").path());
    if (!config.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return unsupported("The bridge's configuration is not visible");
    const auto wordAt = [&](qint64 offset) -> std::optional<quint32> {
        const QByteArray bytes = config.seek(offset) ? config.read(4) : QByteArray();
        return bytes.size() == 4 ? std::optional(qFromLittleEndian<quint32>(bytes.constData())) : std::nullopt;
    };
    constexpr qint64 firstExtended = 0x100;
    if (!wordAt(firstExtended - 4))
        return std::unexpected(Missing{Absence::Denied, "Only root may read the bridges' ACS settings"});

    constexpr quint32 acsCapability = 0xd;
    constexpr quint32 redirectBits = 0xcU << 16U;
    constexpr int mostCapabilities = 64; // The list may run in a circle.
    qint64 offset = firstExtended;
    for (int i = 0; i < mostCapabilities && offset >= firstExtended; ++i) {
        const quint32 header = wordAt(offset).value_or(0);
        if ((header & 0xffffU) == acsCapability)
            return (wordAt(offset + 4).value_or(0) & redirectBits) != 0;
        offset = header >> 20U & 0xffcU;
    }
    return false;
}

Maybe<QStringList> redirectingBridges(const PciFunction& gpu)
{
    if (gpu.isSuspended()) // Reading a bridge wakes it.
        return std::unexpected(Missing{Absence::Asleep, "In runtime suspend"});
    QStringList bridges;
    for (auto port = gpu.bridge(); port; port = port->bridge()) {
        const Maybe<bool> isOn = redirects(*port);
        if (!isOn)
            return std::unexpected(isOn.error());
        if (*isOn)
            bridges.prepend(port->address().toString());
    }
    return bridges;
}

} // namespace

void readNodeAccess(const Recorder& out, const PciFunction& gpu, const SysFolder& sysfs)
{
    const QStringList nodes = nodesOf(gpu, sysfs);
    if (nodes.isEmpty() || !SysFolder(besideSysfs(sysfs, "/dev")).exists())
        return;
    for (const QString& node : nodes) {
        const NodeAccess access = platform::accessTo(besideSysfs(sysfs, node));
        trace::notePath(besideSysfs(sysfs, node));
        if (access == NodeAccess::Granted)
            continue;
        if (access != NodeAccess::Absent)
            trace::noteError(besideSysfs(sysfs, node), access == NodeAccess::Denied ? EACCES : EPERM);
        out.value("driver.access"_key, nameOf(access), node);
        if (const QFileInfo file(besideSysfs(sysfs, node)); access == NodeAccess::Denied)
            out.value("driver.access_group"_key,
                      file.group().isEmpty() ? QString::number(file.groupId()) : file.group());
        return;
    }
    out.value("driver.access"_key, nameOf(NodeAccess::Granted), nodes.join(", "));
}

void readIsolation(const Recorder& out, const PciFunction& gpu, const SysFolder& sysfs)
{
    if (gpu.folder().has("iommu_group")) {
        out.put("pci.iommu"_key, gpu.folder().text("iommu_group/type"), [](const QString& type) {
            if (type.startsWith(u"DMA"))
                return QString("translated");
            return type == "identity" ? QString("passed through") : type;
        });
    } else if (sysfs.has("kernel/iommu_groups")) { // Otherwise a copy of sysfs may only lack the link.
        out.value("pci.iommu"_key, QString("off"));
    }
    if (gpu.bridge())
        out.put("pci.acs_bridges"_key, redirectingBridges(gpu));
}

void readSurroundings(const Recorder& out, const PciFunction& gpu, const SysFolder& sysfs)
{
    // These are SMBIOS's numbers for portables, laptops, notebooks, tablets and convertibles.
    if (const auto chassis = sysfs.integer("class/dmi/id/chassis_type"))
        out.value("laptop"_key, QList<qint64>{8, 9, 10, 14, 30, 31, 32}.contains(*chassis));
    const SysFolder root = rootOf(sysfs);
    if (gpu.driver() == "nvidia" && root.has("dev"))
        out.value("driver.uvm_node"_key, root.has("dev/nvidia-uvm"));
    if (gpu.maker() != vendor::nvidia || gpu.driver() != QString())
        return;
    const QString kernel = root.text("proc/sys/kernel/osrelease").value_or(QString());
    QFile modules((root / "lib/modules" / kernel / "modules.dep").path());
    // Debian names the module after its package, as in nvidia-current.ko.
    static const QRegularExpression module(R"(/nvidia(-(current|open|tesla|legacy|\d)[\w-]*)?\.ko)");
    if (modules.open(QIODevice::ReadOnly))
        out.value("driver.module_installed"_key, QString::fromUtf8(modules.readAll()).contains(module));
}

void readRestrictions(const Recorder& host, const SysFolder& sysfs)
{
    const SysFolder root = rootOf(sysfs);
    if (std::ranges::any_of(containerMarks(), [&](const QString& mark) { return root.has(mark); }))
        host.value("host.container"_key, true);
    // Four bytes of attributes come before the value.
    if (const auto variable = sysfs.bytes("firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c");
        variable && variable->size() == 5)
        host.value("host.secure_boot"_key, variable->back() == 1);
    // Either of the two makes the kernel refuse unsigned modules.
    const Maybe<QString> lockdown = sysfs.text("kernel/security/lockdown");
    const bool isEnforced = sysfs.text("module/module/parameters/sig_enforce") == "Y";
    if (lockdown || isEnforced)
        host.value("host.signed_modules_only"_key, isEnforced || !lockdown->contains(u"[none]"));
}

} // namespace dieshot
