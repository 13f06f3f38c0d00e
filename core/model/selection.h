#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// A device of one of several open snapshots. It points into them.
struct ListedDevice
{
    const Snapshot* snapshot = nullptr;
    const Device* device = nullptr;
    /// What selects it: "0" for the first GPU, "0.1" for that GPU's second partition, or "cpu".
    QString number;

    /// Such as "GPU 0: NVIDIA H200".
    QString title() const;
};

/// Every device, each card followed by its partitions, with the GPUs numbered across all snapshots.
QList<ListedDevice> listDevices(const QList<Snapshot>& snapshots);

/// The GPUs that a parallel job takes turns over. A hidden card never counts, and a server's console or an integrated
/// GPU only where there is nothing better. A sick or sleeping card does, so that no rank moves to another's.
QList<ListedDevice> gpusForRanks(QList<ListedDevice> devices);

/// Resolves a DEVICE argument: a number from `listDevices`, a UUID or its start, a PCI address, or `rank`.
std::expected<ListedDevice, QString> selectDevice(const QList<ListedDevice>& devices, const QString& selector);

} // namespace dieshot
