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
    m_completedAt[ordinal] = std::chrono::steady_clock::now();
    QList<Device> current;
    for (Device& device : m_cards[ordinal].devices) {
        const auto renewed = std::ranges::find(fresh.devices, device.id, &Device::id);
        if (renewed == fresh.devices.end())
            continue; // Such as a partition that was dissolved.
        // A stall in mid-round has withdrawn what the card had already said.
        device.properties.remove("status"_key);
        device.properties.update(renewed->properties);
        device.processes = renewed->processes;
        expireLiveReadings(device, m_backend, device.whySilent(), renewed->properties);
        current << device;
    }
    m_cards[ordinal].devices = current;
}

void FindingsLedger::expireIfOlder(int ordinal, std::chrono::milliseconds age)
{
    if (!m_completedAt.contains(ordinal) || std::chrono::steady_clock::now() - m_completedAt[ordinal] <= age)
        return;
    const QString span = formatNumber(std::chrono::duration<double>(age).count(), Unit::Seconds);
    for (Device& device : m_cards[ordinal].devices)
        expireLiveReadings(device, m_backend,
                           {Absence::Failed, QString("The last answer of %1 is over %2 old").arg(m_backend, span)});
}

void FindingsLedger::forgetOrdinals()
{
    const QList<protocol::Report> known = std::exchange(m_cards, {}).values();
    for (qsizetype i = 0; i < known.size(); ++i)
        m_cards.insert(static_cast<int>(i - known.size()), known[i]);
    m_thisRound.clear();
    m_completedAt.clear();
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
