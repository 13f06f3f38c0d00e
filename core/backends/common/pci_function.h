#pragma once

#include "core/backends/common/sys_folder.h"
#include "core/model/pci_address.h"

namespace dieshot {

/// One PCI function as sysfs shows it. Nothing here touches the device, so nothing here wakes it.
class PciFunction
{
public:
    PciFunction(SysFolder folder, PciAddress address);

    const SysFolder& folder() const { return m_folder; }
    PciAddress address() const { return m_address; }

    Maybe<quint32> vendorId() const { return id("vendor", "PCI_ID", 0); }
    Maybe<quint32> deviceId() const { return id("device", "PCI_ID", 1); }
    Maybe<quint32> subsystemVendorId() const { return id("subsystem_vendor", "PCI_SUBSYS_ID", 0); }
    Maybe<quint32> subsystemId() const { return id("subsystem_device", "PCI_SUBSYS_ID", 1); }
    /// Base class, subclass and interface, a byte each.
    Maybe<quint32> classCode() const { return id("class", "PCI_CLASS", 0); }

    /// One of the names in `vendor`; unset for any other vendor.
    std::optional<QString> maker() const;
    /// The paths of its DRM render nodes, such as /dev/dri/renderD128.
    QStringList renderNodes() const;
    /// Empty if none is bound; unset if the tree does not tell.
    std::optional<QString> driver() const;
    bool isSuspended() const;
    /// The bridge above it; unset on a root bus, and in a copy of sysfs without its links.
    std::optional<PciFunction> bridge() const;

private:
    Maybe<quint32> id(const QString& file, const QString& ueventField, int part) const;

    SysFolder m_folder;
    PciAddress m_address;
    QMap<QString, QString> m_uevent;
};

/// Every display and accelerator function, in the order of their addresses.
QList<PciFunction> findGpuFunctions(const SysFolder& sysfs);
/// The GPU function at that address, if there is one.
std::optional<PciFunction> findGpuFunction(const SysFolder& sysfs, PciAddress address);

/// Returns the GPU functions of one vendor that are bound to one of `drivers`, or whose driver the tree does not tell.
QList<PciFunction> findGpuFunctions(const SysFolder& sysfs, const QString& maker, const QStringList& drivers);

/// Returns the cards of NVIDIA, AMD or Intel that are bound to a kernel driver of that vendor's own.
QList<PciFunction> boundCards(const SysFolder& sysfs, const QString& maker);

/// A driver that ships with the kernel has no version of its own.
Maybe<QString> moduleVersion(const SysFolder& sysfs, const QString& module);

} // namespace dieshot
