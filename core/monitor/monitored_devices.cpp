#include "core/monitor/monitored_devices.h"

#include "core/model/words.h"

namespace dieshot {
namespace {

bool isSilent(const Device& device)
{
    return device.status() != DeviceStatus::Ok && device.whySilent().reason == Absence::Failed;
}

QString titleOf(const MonitoredDevices::Entry& entry)
{
    return Words::tr("GPU %1 (%2)").arg(entry.number, entry.device.displayName());
}

} // namespace

bool isReadableGpu(const Device& device)
{
    return device.kind != DeviceKind::Cpu && device.status() != DeviceStatus::Unread;
}

Device whatRemainsOf(const Device& device)
{
    Device gone{device.id, device.kind, device.parent};
    for (const Key& key : {"name"_key, "vendor"_key, "uuid"_key, "serial"_key, "pci.address"_key}) {
        if (const Reading* reading = device.properties.find(key))
            gone.properties.set(key, *reading);
    }
    recordStatus(Recorder(gone.properties, derivedSource), DeviceStatus::Lost, "It has gone from this machine");
    return gone;
}

QString MonitoredDevices::newsOf(const Entry& entry)
{
    constexpr int samplesToBeBack = 3; // Otherwise a card that answers every few seconds would come and go for ever.
    const QString& id = entry.device.id;
    const bool wasSilent = m_silent.contains(id);
    if (isSilent(entry.device)) {
        m_silent[id] = 0;
        return wasSilent
            ? QString()
            : Words::tr("%1 has stopped answering: %2").arg(titleOf(entry), entry.device.whySilent().detail);
    }
    if (!wasSilent || ++m_silent[id] < samplesToBeBack)
        return {};
    m_silent.remove(id);
    return Words::tr("%1 is back").arg(titleOf(entry));
}

QStringList MonitoredDevices::update(const Snapshot& snapshot)
{
    QStringList news;
    // Partitions come and go as they are configured.
    m_entries.removeIf([&](const Entry& entry) {
        return m_wanted.isEmpty() && entry.device.kind == DeviceKind::Partition && !snapshot.device(entry.device.id);
    });
    for (Entry& entry : m_entries) {
        const Device* found = snapshot.device(entry.device.id);
        entry.device = found ? *found : whatRemainsOf(entry.device);
        if (entry.device.kind != DeviceKind::Cpu && (entry.device.parent.isEmpty() || !m_wanted.isEmpty()))
            news << newsOf(entry);
    }
    for (const Device& device : snapshot.devices) {
        const auto isKnown = [id = device.id](const Entry& entry) { return entry.device.id == id; };
        if (std::ranges::any_of(m_entries, isKnown) || !wants(device, snapshot))
            continue;
        m_entries << Entry{device, device.number};
        if (isSilent(device))
            m_silent.insert(device.id, 0);
        if (m_hasStarted && device.kind == DeviceKind::Gpu)
            news << Words::tr("%1 has appeared").arg(titleOf(m_entries.last()));
    }
    m_hasStarted = true;
    news.removeAll(QString());
    return news;
}

bool MonitoredDevices::wants(const Device& device, const Snapshot& snapshot) const
{
    if (!m_wanted.isEmpty())
        return m_wanted.contains(device.id);
    return device.kind == DeviceKind::Cpu ? m_entries.isEmpty() && std::ranges::none_of(snapshot.devices, isReadableGpu)
                                          : isReadableGpu(device);
}

bool MonitoredDevices::hasCpu() const
{
    return std::ranges::any_of(m_entries, [](const Entry& entry) { return entry.device.kind == DeviceKind::Cpu; });
}

} // namespace dieshot
