#include "core/model/selection.h"

namespace dieshot {
namespace {

/// Fewer digits than this are a GPU's number: a mistyped number must not pick a card by its UUID.
constexpr qsizetype shortestNumericUuidStart = 4;

bool identifies(const Device& device, const QString& selector)
{
    if (const auto address = PciAddress::parse(selector))
        return device.kind == DeviceKind::Gpu && device.pciAddress() == address;
    bool isNumber = false;
    selector.toInt(&isNumber);
    if (isNumber && selector.size() < shortestNumericUuidStart)
        return false;
    const QString start = bareUuid(selector);
    return device.id == selector || (!start.isEmpty() && device.bareUuid().startsWith(start));
}

QString numbersOf(const QList<ListedDevice>& devices)
{
    QStringList numbers;
    for (const ListedDevice& listed : devices)
        numbers << listed.number;
    numbers.removeDuplicates();
    return numbers.isEmpty() ? QString("none") : numbers.join(", ");
}

} // namespace

QList<ListedDevice> listDevices(const QList<Snapshot>& snapshots)
{
    QList<ListedDevice> listed;
    int gpus = 0;
    for (const Snapshot& snapshot : snapshots) {
        for (const Device& device : snapshot.devices) {
            if (!device.parent.isEmpty())
                continue;
            const QString number = device.kind == DeviceKind::Cpu ? QString("cpu") : QString::number(gpus++);
            listed << ListedDevice{&snapshot, &device, number};
            int partitions = 0;
            for (const Device& child : snapshot.devices) {
                if (child.parent == device.id)
                    listed << ListedDevice{&snapshot, &child, number + u'.' + QString::number(partitions++)};
            }
        }
    }
    return listed;
}

std::expected<ListedDevice, QString> selectDevice(const QList<ListedDevice>& devices, const QString& selector)
{
    const auto numbered = std::ranges::find(devices, selector.toLower(), &ListedDevice::number);
    if (numbered != devices.end())
        return *numbered;

    QList<ListedDevice> matches = devices;
    matches.removeIf([&](const ListedDevice& listed) { return !identifies(*listed.device, selector); });
    if (matches.size() == 1)
        return matches.first();
    if (matches.isEmpty())
        return std::unexpected(
            QString("no device matches \"%1\"; the devices are: %2").arg(selector, numbersOf(devices)));
    return std::unexpected(QString("\"%1\" matches several devices: %2").arg(selector, numbersOf(matches)));
}

} // namespace dieshot
