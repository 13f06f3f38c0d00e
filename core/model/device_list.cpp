#include "core/model/device_list.h"

#include "core/model/vendors.h"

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

/// A launcher that runs inside another comes before it: all of torchrun's ranks inherit one task's SLURM_LOCALID.
QStringList rankVariables()
{
    return {"LOCAL_RANK",        "OMPI_COMM_WORLD_LOCAL_RANK",
            "MPI_LOCALRANKID",   "MV2_COMM_WORLD_LOCAL_RANK",
            "PALS_LOCAL_RANKID", "SLURM_LOCALID"};
}

} // namespace

DeviceList::DeviceList(QList<Snapshot> machines) : m_machines(std::move(machines))
{
    int nextNumber = 0;
    for (qsizetype index = 0; index < m_machines.size(); ++index) {
        Snapshot& machine = m_machines[index];
        if (m_machines.size() > 1)
            nextNumber = machine.numberDevicesFrom(nextNumber);
        for (const Device& card : std::as_const(machine.devices)) {
            if (!card.parent.isEmpty())
                continue;
            m_all << DeviceRef{index, card.id};
            for (const Device& partition : std::as_const(machine.devices)) {
                if (partition.parent == card.id)
                    m_all << DeviceRef{index, partition.id};
            }
        }
    }
}

std::expected<DeviceRef, QString> DeviceList::select(const QString& selector) const
{
    if (selector.toLower() == "rank")
        return deviceOfThisRank();
    const auto numbered
        = std::ranges::find_if(m_all, [&](const DeviceRef& ref) { return device(ref).number == selector.toLower(); });
    if (numbered != m_all.end())
        return *numbered;

    QList<DeviceRef> matches = m_all;
    matches.removeIf([&](const DeviceRef& ref) { return !identifies(device(ref), selector); });
    if (matches.size() == 1)
        return matches.first();
    if (matches.isEmpty())
        return std::unexpected(
            QString("no device matches \"%1\"; the devices are: %2").arg(selector, numbersOf(m_all)));
    return std::unexpected(QString("\"%1\" matches several devices: %2").arg(selector, numbersOf(matches)));
}

std::expected<DeviceRef, QString> DeviceList::deviceOfThisRank() const
{
    QStringList given = rankVariables();
    given.removeIf([](const QString& name) { return qEnvironmentVariableIsEmpty(qPrintable(name)); });
    if (given.isEmpty())
        return std::unexpected(QString("\"rank\" needs a local rank from srun, mpirun or torchrun; none of %1 is set")
                                   .arg(rankVariables().join(", ")));
    const QString text = qEnvironmentVariable(qPrintable(given.first()));
    bool isNumber = false;
    const uint rank = text.toUInt(&isNumber);
    if (!isNumber)
        return std::unexpected(QString("%1 is \"%2\", which is not a rank").arg(given.first(), text));
    QList<Device> devices;
    for (const DeviceRef& ref : m_all)
        devices << device(ref);
    const QList<Device> gpus = gpusForRanks(devices);
    if (gpus.isEmpty())
        return std::unexpected(QString("there is no GPU for rank %1").arg(rank));
    return select(gpus[rank % gpus.size()].number);
}

QString DeviceList::numbersOf(const QList<DeviceRef>& refs) const
{
    QStringList numbers;
    for (const DeviceRef& ref : refs)
        numbers << device(ref).number;
    numbers.removeDuplicates();
    return numbers.isEmpty() ? QString("none") : numbers.join(", ");
}

QList<Device> gpusForRanks(QList<Device> devices)
{
    const auto narrow = [&](const auto& isWanted) {
        QList<Device> wanted = devices;
        wanted.removeIf([&](const Device& device) { return !isWanted(device); });
        if (!wanted.isEmpty())
            devices = wanted;
    };
    const QList<BackendInfo> runtimes = backendsWith(BackendRole::Runtime);
    const auto anyIndex = [&](const Device& device, const auto& holds) {
        return std::ranges::any_of(runtimes, [&](const BackendInfo& runtime) {
            const Reading* index = device.properties.find(runtime.indexKey);
            return index && holds(*index);
        });
    };
    devices.removeIf([&](const Device& device) {
        return device.kind == DeviceKind::Cpu || anyIndex(device, [](const Reading& index) {
                   return index.cause() == Cause::HiddenByVariable || index.cause() == Cause::NotListed;
               });
    });
    narrow([&](const Device& device) {
        return anyIndex(device, [](const Reading& index) {
            return index.outcome || index.outcome.error().reason != Absence::Unsupported;
        });
    });
    narrow([&](const Device& device) {
        return device.kind == DeviceKind::Gpu || std::ranges::any_of(runtimes, [&](const BackendInfo& runtime) {
                   return runtime.numbersPartitions && device.properties.number(runtime.indexKey);
               });
    });
    narrow([](const Device& device) { return vendor::all().contains(device.vendor()); });
    narrow([](const Device& device) { return !device.isIntegrated(); });
    return devices;
}

} // namespace dieshot
