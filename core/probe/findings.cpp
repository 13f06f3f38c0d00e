#include "core/probe/findings.h"

#include "core/model/catalog.h"

namespace dieshot {
namespace {

void expireLiveReadings(Device& device, const QString& source, const Missing& why, const Properties& renewed = {})
{
    const QList<Key> keys = device.properties.all().keys();
    for (const Key& key : keys) {
        if (key != "status"_key && !renewed.contains(key) && describe(key).nature != Nature::Fact)
            Recorder(device.properties, source).missing(key, why);
    }
    if (!renewed.contains("processes.count"_key))
        device.processes.clear();
}

} // namespace

void FindingsLedger::add(int ordinal, const protocol::Report& report)
{
    m_cards[ordinal].add(report);
    m_thisRound[ordinal].add(report);
}

void FindingsLedger::complete(int ordinal)
{
    const protocol::Report fresh = m_thisRound.take(ordinal);
    QList<Device> current;
    for (Device& device : m_cards[ordinal].devices) {
        const auto renewed = std::ranges::find(fresh.devices, device.id, &Device::id);
        if (renewed == fresh.devices.end())
            continue; // Such as a partition that was dissolved.
        if (!renewed->properties.contains("status"_key))
            device.properties.remove("status"_key);
        expireLiveReadings(device, m_backend, device.whySilent(), renewed->properties);
        current << device;
    }
    m_cards[ordinal].devices = current;
}

void FindingsLedger::expire(int ordinal, const Missing& why)
{
    if (!m_cards.contains(ordinal))
        return;
    for (Device& device : m_cards[ordinal].devices)
        expireLiveReadings(device, m_backend, why);
}

void FindingsLedger::markUnresponsive(int ordinal, const QString& vendor, const QString& cause)
{
    QList<Device>& devices = m_cards[ordinal].devices;
    if (devices.isEmpty() && !vendor.isEmpty()) {
        devices << Device{.id = protocol::cardId};
        Recorder(devices.first().properties, m_backend).value("vendor"_key, vendor);
    }
    for (Device& device : devices) {
        recordStatus(Recorder(device.properties, m_backend), DeviceStatus::Unresponsive, cause);
        expireLiveReadings(device, m_backend, {Absence::Failed, cause});
    }
}

} // namespace dieshot
