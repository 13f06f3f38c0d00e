#include "core/backends/common/nvidia.h"

#include <QRegularExpression>

namespace dieshot::nvidia {
namespace {

/// Finds a release such as 580.178.04 or 550.120; the leading "13." of NVML's own version is not part of it.
std::optional<QString> releaseIn(const QString& text)
{
    static const QRegularExpression release(R"(\b\d{3,}\.\d+(\.\d+)?)");
    const auto match = release.match(text);
    return match.hasMatch() ? std::optional(match.captured()) : std::nullopt;
}

} // namespace

QString cudaVersionText(int encoded)
{
    return QString("%1.%2").arg(encoded / 1000).arg(encoded % 1000 / 10);
}

std::optional<PciAddress> realAddress(const QString& busId)
{
    const auto address = PciAddress::parse(busId);
    return address == PciAddress{} ? std::nullopt : address;
}

bool isSliceName(const QString& name)
{
    return name.contains(" MIG ");
}

Device sliceView()
{
    return {.id = "slice", .kind = DeviceKind::Partition, .parent = protocol::cardId};
}

void recordPciIds(const Recorder& out, quint32 deviceAndVendor, quint32 subsystemAndVendor)
{
    if (deviceAndVendor != 0) {
        out.value("pci.vendor_id"_key, pciIdText(deviceAndVendor));
        out.value("pci.device_id"_key, pciIdText(deviceAndVendor >> 16U));
    }
    if (subsystemAndVendor != 0) {
        out.value("pci.subsystem_vendor_id"_key, pciIdText(subsystemAndVendor));
        out.value("pci.subsystem_id"_key, pciIdText(subsystemAndVendor >> 16U));
    }
}

std::optional<QString> releaseInProc(const SysFolder& sysfs)
{
    if (sysfs.path() != protocol::realSysfs)
        return std::nullopt;
    return releaseIn(SysFolder("/proc/driver/nvidia").text("version").value_or(QString()));
}

Unavailable stubFound(const VendorLibrary& library, const Missing& error)
{
    return {BackendState::Failed,
            QString("%1 is the CUDA Toolkit's stub, not the driver's library; take its folder off the library path. %2")
                .arg(library.path(), error.detail),
            {Cause::StubLibrary, error.cause.code}};
}

Unavailable versionMismatch(const VendorLibrary& library, const Missing& error, const SysFolder& sysfs,
                            const Maybe<QString>& statedVersion)
{
    auto module = releaseIn(moduleVersion(sysfs, "nvidia").value_or(QString()));
    if (!module)
        module = releaseInProc(sysfs);
    auto installed = releaseIn(library.path().section(u'/', -1));
    if (!installed)
        installed = releaseIn(statedVersion.value_or(QString()));
    const QString unknown = "of an unknown version";
    return {BackendState::Failed,
            QString("Driver and library mismatch: the loaded kernel module is %1 and the library is %2; reboot to "
                    "finish the driver's update. %3")
                .arg(module.value_or(unknown), installed.value_or(unknown), error.detail),
            error.cause};
}

} // namespace dieshot::nvidia
