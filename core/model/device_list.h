#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// Names a device of one of several machines.
struct DeviceRef
{
    /// The index of its machine in the list that is being worked on.
    qsizetype machine = 0;
    /// Empty for the machine itself.
    QString id = {};

    bool operator==(const DeviceRef&) const = default;
};

/// The devices of some machines as `list` shows them, with the GPUs numbered across all the machines.
class DeviceList
{
public:
    explicit DeviceList(QList<Snapshot> machines);

    /// The machines, whose devices have the numbers of this list.
    const QList<Snapshot>& machines() const { return m_machines; }
    /// Each card is followed by its partitions.
    const QList<DeviceRef>& all() const { return m_all; }
    const Snapshot& machineOf(const DeviceRef& ref) const { return m_machines[ref.machine]; }
    const Device& device(const DeviceRef& ref) const { return *machineOf(ref).device(ref.id); }

    /// Resolves a DEVICE argument: a number, a UUID or its start, a PCI address, or `rank`.
    std::expected<DeviceRef, QString> select(const QString& selector) const;

private:
    std::expected<DeviceRef, QString> deviceOfThisRank() const;
    QString numbersOf(const QList<DeviceRef>& refs) const;

    QList<Snapshot> m_machines;
    QList<DeviceRef> m_all;
};

/// The GPUs over which a parallel job's ranks are spread. A hidden card never counts, and a server's console or an
/// integrated GPU counts only where there is nothing better. A faulty or sleeping card counts, so that the other ranks
/// keep their cards.
QList<Device> gpusForRanks(QList<Device> devices);

} // namespace dieshot
