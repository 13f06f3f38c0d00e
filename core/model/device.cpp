#include "core/model/device.h"

#include "core/model/backend_list.h"
#include "core/model/vendors.h"

namespace dieshot {

QString Process::job() const
{
    return properties.text("process.job"_key).value_or(properties.text("process.name"_key).value_or(QString()));
}

QString Process::user() const
{
    return properties.text("process.user"_key).value_or(QString());
}

bool Process::onlyComputes() const
{
    return properties.text("process.kind"_key) == "compute";
}

QString Device::displayName() const
{
    if (const auto name = properties.text("name"_key))
        return *name;
    QString what = kind == DeviceKind::Partition ? nameOf(kind) : nameOf(kind).toUpper();
    if (properties.text("pci.class"_key).value_or(QString()).startsWith(u"12"))
        what = "accelerator"; // Such as a processor's NPU.
    const QString maker = properties.text("vendor"_key).value_or("Unknown");
    if (const auto index = properties.number("partition.index"_key))
        return QString("Partition %1").arg(*index);
    if (const auto deviceId = properties.text("pci.device_id"_key))
        return QString("%1 %2 (device %3)").arg(maker, what, *deviceId);
    return maker + u' ' + what;
}

QString Device::vendor() const
{
    return properties.text("vendor"_key).value_or(QString());
}

bool Device::isIntegrated() const
{
    return properties.flag("integrated"_key) == true;
}

bool Device::hasCutName() const
{
    const Reading* name = properties.find("name"_key);
    return name && name->outcome && name->cause() == Cause::CutShort;
}

QString Device::title() const
{
    return (kind == DeviceKind::Cpu ? QString("CPU") : "GPU " + number) + ": " + displayName();
}

std::optional<PciAddress> Device::pciAddress() const
{
    return PciAddress::parse(properties.text("pci.address"_key).value_or(QString()));
}

QString Device::bareUuid() const
{
    return dieshot::bareUuid(properties.text("uuid"_key).value_or(QString()));
}

std::optional<DeviceStatus> Device::status() const
{
    return enumNamed<DeviceStatus>(properties.text("status"_key).value_or(QString()));
}

Missing Device::whySilent() const
{
    // One backend may have trouble with a card that is fine for another.
    DeviceStatus trouble = DeviceStatus::Ok;
    Missing why;
    for (const Reading& reading : properties.readings("status"_key)) {
        if (trouble == DeviceStatus::Ok && reading.outcome) {
            trouble = enumNamed<DeviceStatus>(reading.outcome->text().value_or(QString())).value_or(trouble);
            why = {Absence::Failed, reading.note, reading.noteCause};
        }
    }
    switch (trouble) {
    case DeviceStatus::Ok:
        return {Absence::Unsupported, "No available backend reports this"};
    case DeviceStatus::Unread:
        why.reason = Absence::Unsupported;
        break;
    case DeviceStatus::Asleep:
        why.reason = Absence::Asleep;
        break;
    case DeviceStatus::Lost:
    case DeviceStatus::Unresponsive:
    case DeviceStatus::Unreachable:
        break;
    }
    return why;
}

bool isComputeCard(const Device& device)
{
    if (device.kind != DeviceKind::Gpu)
        return false;
    return vendor::all().contains(device.vendor())
        || std::ranges::any_of(device.properties.all(), [](const QList<Reading>& readings) {
               return std::ranges::any_of(readings, [](const Reading& reading) {
                   return reading.outcome && !hasRole(reading.source, BackendRole::Bus)
                       && reading.source != derivedSource;
               });
           });
}

bool isNpu(const Device& device)
{
    return device.vendor() == vendor::intel
        && device.properties.text("pci.class"_key).value_or(QString()).startsWith(u"12");
}

QString bareUuid(const QString& uuid)
{
    const QString lower = uuid.toLower();
    return lower.startsWith(u"gpu-") || lower.startsWith(u"mig-") ? lower.mid(4) : lower;
}

void recordStatus(const Recorder& out, DeviceStatus status, const QString& detail, Cause cause)
{
    out.value("status"_key, nameOf(status), detail, cause);
}

void recordAsleep(const Recorder& out)
{
    recordStatus(out, DeviceStatus::Asleep, "In runtime suspend; a deep scan wakes it");
}

} // namespace dieshot
