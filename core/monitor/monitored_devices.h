#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// Whether it is a GPU or partition that a backend can read. A server's console is on the bus too, but is not.
bool isReadableGpu(const Device& device);

/// Returns only the identity of a device that has gone, with the status lost.
Device whatRemainsOf(const Device& device);

/// The devices that a monitor follows from sample to sample. One that has gone keeps its place, without readings.
class MonitoredDevices
{
public:
    struct Entry
    {
        Device device;
        /// The device's number when it was first seen, which it keeps when other cards come or go.
        QString number;
        /// Set by a monitor of other hosts.
        QString host = {};
    };

    /// Without ids it monitors every GPU and partition that a backend can read, also later ones; or the CPU while there
    /// is none.
    explicit MonitoredDevices(QStringList deviceIds = {}) : m_wanted(std::move(deviceIds)) {}

    /// Returns a line for each card that has come, gone, fallen silent or come back since the last call.
    QStringList update(const Snapshot& snapshot);

    const QList<Entry>& entries() const { return m_entries; }
    bool hasCpu() const;

private:
    QString newsOf(const Entry& entry);
    bool wants(const Device& device, const Snapshot& snapshot) const;

    QStringList m_wanted;
    QList<Entry> m_entries;
    bool m_hasStarted = false;
    /// The devices that are known to be silent, with how many samples in a row they have answered since.
    QMap<QString, int> m_silent;
};

} // namespace dieshot
