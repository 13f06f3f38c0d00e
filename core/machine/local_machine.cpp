#include "core/machine/local_machine.h"

#include "core/cards/runtime_notices.h"
#include "core/monitor/monitored_devices.h"
#include "core/platform/files.h"

#include <QElapsedTimer>

namespace dieshot {

using namespace std::chrono_literals;

constexpr auto burst = 20ms;

LocalMachine::LocalMachine(ProbeOptions options, std::chrono::milliseconds interval) : m_options(std::move(options))
{
    m_pace.setInterval(interval);
    m_pace.setTimerType(Qt::PreciseTimer);
    connect(&m_pace, &QTimer::timeout, this, [this] {
        if (!m_prober->isSampling()) // A sample that a suspension has interrupted ends first, under its own time.
            takeSample();
    });
    // The first answers arrive in bursts; merging once per burst is enough.
    m_publishSoon.setSingleShot(true);
    m_publishSoon.setInterval(burst);
    connect(&m_publishSoon, &QTimer::timeout, this, &LocalMachine::publish);
}

void LocalMachine::refresh(bool deep)
{
    m_options.deep = deep;
    m_cardsSeen.clear();
    m_pace.start();
    probe();
}

void LocalMachine::probe()
{
    m_bus = functionsOnBus();
    auto prober = std::make_unique<Prober>(m_options, Prober::Mode::Live);
    Prober* started = prober.get();
    connect(started, &Prober::stalled, this, &LocalMachine::stalled);
    connect(started, &Prober::finished, this, [this] {
        if (m_successor)
            adopt(std::move(m_successor));
        publish();
        startRunAfterWaking();
        Q_EMIT probed();
    });
    if (m_prober && m_prober->hasFinished())
        m_successor = std::move(prober);
    else
        adopt(std::move(prober));
    started->start(m_wantedReadings);
    Q_EMIT changed();
}

void LocalMachine::adopt(std::unique_ptr<Prober> prober)
{
    m_prober = std::move(prober);
    connect(m_prober.get(), &Prober::sampled, this, &LocalMachine::publishSample);
    connect(m_prober.get(), &Prober::changed, this, [this] {
        if (!m_prober->hasFinished() && !m_publishSoon.isActive())
            m_publishSoon.start();
    });
}

void LocalMachine::setSampleInterval(std::chrono::milliseconds interval)
{
    if (interval != m_pace.intervalAsDuration())
        m_pace.setInterval(interval);
}

void LocalMachine::sampleNow()
{
    if (!m_prober)
        return;
    m_pace.start();
    takeSample();
}

void LocalMachine::takeSample()
{
    constexpr int samplesPerLookAtTheBus = 5;
    if (++m_samples % samplesPerLookAtTheBus == 0 && functionsOnBus() != m_bus)
        probe();
    m_sampleTime = units::fromMilli(static_cast<double>(QDateTime::currentMSecsSinceEpoch()));
    m_prober->sample(m_pace.intervalAsDuration(), m_wantedReadings);
}

/// Listing them runs no driver's code, so it needs no worker.
QStringList LocalMachine::functionsOnBus() const
{
    return platform::namesIn(m_options.sysfsFolder() + "/bus/pci/devices");
}

void LocalMachine::updateSnapshot()
{
    m_snapshot = m_prober->snapshot();
    for (const Device* card : isProbing() ? QList<const Device*>() : m_snapshot.devicesOf(DeviceKind::Gpu)) {
        if (const auto address = card->pciAddress();
            address && (card->status() == DeviceStatus::Ok || !m_cardsSeen.contains(*address)))
            m_cardsSeen.insert(*address, whatRemainsOf(*card));
    }
    for (const auto& [address, remains] : m_cardsSeen.asKeyValueRange()) {
        if (m_snapshot.device(remains.id))
            continue;
        const auto comesLater = [place = address](const Device& other) {
            return other.parent.isEmpty() && (!other.pciAddress() || other.pciAddress() > place);
        };
        m_snapshot.devices.insert(std::ranges::find_if(std::as_const(m_snapshot.devices), comesLater), remains);
    }
    m_snapshot.numberDevices();
}

void LocalMachine::publish()
{
    QElapsedTimer clock;
    clock.start();
    updateSnapshot();
    m_bottlenecks.addTo(m_snapshot);
    Q_EMIT changed();
    // On a large machine, showing the first answers must leave time to read the rest.
    m_publishSoon.setInterval(std::max(burst, 4 * std::chrono::milliseconds(clock.elapsed())));
}

void LocalMachine::publishSample()
{
    const Snapshot before = m_snapshot;
    updateSnapshot();
    // Without the activity counters, only an idle card could be judged, so none is.
    m_bottlenecks.take(m_wantedReadings.expensive ? m_snapshot : Snapshot(), m_sampleTime);
    m_bottlenecks.addTo(m_snapshot);
    Q_EMIT sampled(m_sampleTime);
    Q_EMIT changed();

    // The runtimes that were skipped to let a card sleep can be started once something else has woken it.
    const auto hasWoken = [&](const Device& device) {
        const Device* earlier = before.device(device.id);
        return earlier && earlier->status() == DeviceStatus::Asleep && device.status() == DeviceStatus::Ok;
    };
    const QList<Device>& devices = m_snapshot.devices;
    if (!isProbing() && std::ranges::any_of(devices, needsWaking) && std::ranges::any_of(devices, hasWoken))
        QTimer::singleShot(0, this, &LocalMachine::probe);
}

} // namespace dieshot
