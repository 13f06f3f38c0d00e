#include "core/cards/reachability.h"

#include "core/model/backend_list.h"
#include "core/model/vendors.h"
#include "core/model/words.h"

namespace dieshot {
namespace {

QList<BackendStatus> backendsFor(const Snapshot& snapshot, const QString& vendor)
{
    QList<BackendStatus> statuses = snapshot.backends;
    statuses.removeIf([&](const BackendStatus& status) {
        const BackendInfo* info = findBackend(status.name);
        return !info || info->vendor.isEmpty() || info->vendor != vendor;
    });
    return statuses;
}

QString complaints(const QList<BackendStatus>& statuses)
{
    QStringList details;
    for (const BackendStatus& status : statuses) {
        if (!status.detail.isEmpty())
            details << status.detail;
    }
    details.removeDuplicates();
    return details.join("; ");
}

void recordWhyUnreachable(const Recorder& out, const Snapshot& snapshot, const Device& card)
{
    const QList<BackendStatus> asked = backendsFor(snapshot, card.vendor());
    const auto troubled
        = std::ranges::find_if(asked, [](const BackendStatus& status) { return status.state != BackendState::Ok; });
    if (const auto broken = firstBrokenKernelLayer(card))
        recordStatus(out, DeviceStatus::Unreachable, *broken);
    else if (asked.isEmpty())
        recordStatus(out, DeviceStatus::Unread, "Listed from the PCI bus; no backend for its vendor has answered");
    else if (troubled != asked.end())
        recordStatus(out, DeviceStatus::Unreachable, troubled->detail, troubled->cause);
    else
        recordStatus(out, DeviceStatus::Unreachable,
                     "The driver does not list this card; a container or a job scheduler may be withholding it",
                     Cause::Withheld);
}

} // namespace

bool isSuspended(const Device& device)
{
    return device.properties.text("power.runtime_state"_key) == "suspended";
}

bool isHeldForAGuest(const Device& device)
{
    const auto driver = device.properties.text("driver.kernel"_key);
    return driver == "vfio-pci" || driver == "pci-stub" || driver == "pciback";
}

std::optional<QString> firstBrokenKernelLayer(const Device& device)
{
    const Reading* reading = device.properties.find("driver.kernel"_key);
    if (!reading)
        return std::nullopt;
    const auto driver = device.properties.text("driver.kernel"_key);
    if (!driver)
        return reading->detail();
    if (isHeldForAGuest(device))
        return QString("It is bound to %1, which holds it for a virtual machine").arg(*driver);
    if (device.vendor() == vendor::nvidia && !driver->startsWith(u"nvidia"))
        return QString("It is bound to %1; NVML and CUDA need NVIDIA's own driver").arg(*driver);
    return std::nullopt;
}

void explainUnreachableDevices(Snapshot& snapshot)
{
    for (Device& device : snapshot.devices) {
        const Recorder out(device.properties, derivedSource);
        if (!device.status() && isSuspended(device))
            recordAsleep(out);
        else if (device.kind == DeviceKind::Gpu && !device.status())
            recordWhyUnreachable(out, snapshot, device);
    }
}

QStringList vendorsNotFound(const Snapshot& snapshot)
{
    const QList<const Device*> gpus = snapshot.devicesOf(DeviceKind::Gpu);
    // Beside a working GPU, the other vendors' absence is no news. A server's console does not count as one.
    if (std::ranges::any_of(gpus, [](const Device* gpu) { return gpu->status() != DeviceStatus::Unread; }))
        return {};
    QStringList names = vendor::all();
    names.removeIf([&](const QString& name) {
        return backendsFor(snapshot, name).isEmpty()
            || std::ranges::any_of(gpus, [&](const Device* gpu) { return gpu->vendor() == name; });
    });
    return names;
}

QStringList whyVendorsWereNotFound(const Snapshot& snapshot)
{
    QStringList lines;
    const BackendStatus* bus = snapshot.backend(BackendRole::Bus);
    for (const QString& name : vendorsNotFound(snapshot)) {
        QStringList causes;
        if (bus && bus->state == BackendState::Ok)
            causes << Words::tr("none is on the PCI bus");
        if (const QString said = complaints(backendsFor(snapshot, name)); !said.isEmpty())
            causes << said;
        lines << Words::tr("No %1 GPU was found: %2")
                     .arg(name, causes.isEmpty() ? Words::tr("the driver lists none") : causes.join("; "));
    }
    return lines;
}

} // namespace dieshot
