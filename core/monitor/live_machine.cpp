#include "core/monitor/live_machine.h"

#include "core/analysis/runtime_notices.h"

#include "core/platform/files.h"

namespace dieshot {

using namespace std::chrono_literals;

LiveMachine::LiveMachine(ProbeOptions options, std::chrono::milliseconds interval) : m_options(std::move(options))
{
    m_pace.setInterval(interval);
    m_pace.setTimerType(Qt::PreciseTimer);
    connect(&m_pace, &QTimer::timeout, this, &LiveMachine::takeSample);
    // The first answers arrive in bursts; merging once per burst is enough.
    m_publishSoon.setSingleShot(true);
    m_publishSoon.setInterval(20ms);
    connect(&m_publishSoon, &QTimer::timeout, this, &LiveMachine::publish);
}

void LiveMachine::refresh(bool deep)
{
    m_options.deep = deep;
    m_bus = functionsOnBus();
    m_holdsOldView = !m_snapshot.devices.isEmpty();
    m_prober = std::make_unique<Prober>(m_options, Prober::Mode::Live);
    connect(m_prober.get(), &Prober::changed, this, [this] {
        if (isProbing() && !m_publishSoon.isActive())
            m_publishSoon.start();
    });
    connect(m_prober.get(), &Prober::stalled, this, [this](const QString& backend, const QString& cause) {
        m_holdsOldView = false; // It would pass for current.
        publish();
        Q_EMIT stalled(backend, cause);
    });
    connect(m_prober.get(), &Prober::finished, this, [this] {
        m_holdsOldView = false;
        publish();
        Q_EMIT probed();
    });
    connect(m_prober.get(), &Prober::sampled, this, &LiveMachine::publishSample);
    m_prober->start();
    m_pace.start();
    Q_EMIT changed();
}

void LiveMachine::sampleNow()
{
    if (!m_prober)
        return;
    m_pace.start();
    takeSample();
}

void LiveMachine::takeSample()
{
    constexpr int samplesPerLookAtTheBus = 5;
    if (++m_samples % samplesPerLookAtTheBus == 0 && functionsOnBus() != m_bus) {
        refresh(m_options.deep);
        return;
    }
    m_sampleTime = units::fromMilli(static_cast<double>(QDateTime::currentMSecsSinceEpoch()));
    m_prober->sample(m_pace.intervalAsDuration(), m_attention);
}

/// Listing them runs no driver's code, so it needs no worker.
QStringList LiveMachine::functionsOnBus() const
{
    return platform::namesIn((m_options.sysfs.isEmpty() ? protocol::BackendOptions().sysfs : m_options.sysfs)
                             + "/bus/pci/devices");
}

void LiveMachine::publish()
{
    if (m_holdsOldView)
        return;
    m_snapshot = m_prober->snapshot();
    Q_EMIT changed();
}

void LiveMachine::publishSample()
{
    if (m_holdsOldView)
        return;
    const Snapshot before = std::exchange(m_snapshot, m_prober->snapshot());
    Q_EMIT sampled(m_sampleTime);
    Q_EMIT changed();

    // What was left unasked for a sleeping card's sake can be asked once something else has woken it.
    const auto hasWoken = [&](const Device& device) {
        const Device* earlier = before.device(device.id);
        return earlier && earlier->status() == DeviceStatus::Asleep && device.status() == DeviceStatus::Ok;
    };
    const QList<Device>& devices = m_snapshot.devices;
    if (!isProbing() && std::ranges::any_of(devices, needsWaking) && std::ranges::any_of(devices, hasWoken))
        QTimer::singleShot(0, this, [this] { refresh(m_options.deep); });
}

} // namespace dieshot
