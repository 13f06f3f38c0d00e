#include "ui/state/monitoring.h"

#include "core/history/reading.h"
#include "core/history/results_and_alerts.h"
#include "core/machine/machine.h"
#include "core/monitor/resuming.h"
#include "core/monitor/sample_formats.h"
#include "core/platform/journal.h"
#include "ui/base/futures.h"

#include <QtConcurrentRun>

namespace dieshot {

struct Monitoring::RecordingFile
{
    QString path;
    MonitoredDevices monitored;
    /// These belong to the writer's thread.
    platform::Journal journal{path};
    qint64 written = 0;
    bool hasFailed = false;

    /// Returns why it has just failed, if it has.
    QString append(const QByteArray& rows)
    {
        if (hasFailed)
            return {};
        const auto resumed = written == 0 ? resumeRecording(path, csvHeader()) : Resumed::Yes;
        if (!resumed) {
            hasFailed = true;
            return tr("The recording has not started: dieshot %1").arg(resumed.error());
        }
        const auto appended = journal.append(*resumed == Resumed::Yes ? rows : csvHeader() + rows);
        hasFailed = !appended;
        if (hasFailed)
            return tr("The recording has stopped: %1. Samples kept whole: %2")
                .arg(appended.error().message, QString::number(written));
        ++written;
        return {};
    }
};

Monitoring::Monitoring(Machine& machine, history::Keeper& keeper, History history)
    : m_machine(&machine), m_keeper(&keeper), m_history(std::move(history))
{
    m_writer.setMaxThreadCount(1);
    connect(m_machine, &Machine::sampled, this, [this](double time) { take(m_machine->snapshot(), time); });
    connect(m_machine, &Machine::probed, m_machine, &Machine::sampleNow, Qt::QueuedConnection);
    connect(m_machine, &Machine::probed, this, [this] {
        if (!std::exchange(m_hasBeenProbed, true))
            loadAlertLog();
    });
    connect(m_keeper, &history::Keeper::erased, this, &Monitoring::forgetPast);
}

void Monitoring::take(const Snapshot& snapshot, double time)
{
    m_history.record(snapshot, time);
    if (m_recording)
        record(snapshot, time);
    for (const QString& crossing : m_alerts.crossings(snapshot))
        raise({{Alert::Kind::Threshold, time, crossing}});
    if (m_hasBeenProbed) { // Until then a card may not have said which one it is.
        m_keeper->add(snapshot, time);
        raise(m_useEvents.take(snapshot, time));
    }
    // While the backends are still answering, every card is yet to come. A lost connection says nothing of the cards.
    for (const QString& news :
         m_machine->isProbing() || !m_machine->link().isLive() ? QStringList() : m_monitored.update(snapshot))
        Q_EMIT told(news);
}

void Monitoring::takeFindings(const health::Findings& findings)
{
    raise(
        m_findingEvents.take(findings, m_machine->snapshot(), static_cast<double>(QDateTime::currentSecsSinceEpoch())));
}

void Monitoring::raise(const QList<Alert>& alerts)
{
    for (const Alert& alert : alerts) {
        if (std::ranges::count(m_alertLog, alert.kind, &Alert::kind) >= history::mostAlertsOfAKind)
            m_alertLog.erase(std::ranges::find(std::as_const(m_alertLog), alert.kind, &Alert::kind));
        m_alertLog << alert;
        m_keeper->write([alert, host = m_machine->snapshot().hostName()](history::HistoryFile& file) {
            storeAlert(file, host, alert);
        });
        Q_EMIT alerted(alert);
    }
}

void Monitoring::loadAlertLog()
{
    const auto ask
        = [host = m_machine->snapshot().hostName()](history::HistoryFile& file) { return alertsOf(file, host); };
    whenReady(m_keeper->ask(ask), this, [this](QList<Alert> stored) {
        stored.removeIf([this](const Alert& each) { return m_alertLog.contains(each); });
        m_alertLog = stored + m_alertLog;
    });
}

void Monitoring::loadPast(History::View view, const QString& deviceId)
{
    constexpr double freshFor = 60; // Another writer may have had samples that it had not written yet.
    const double since = m_history.sampledSince();
    const bool isAtHand = (m_pastDeviceId.isEmpty() || m_pastDeviceId == deviceId) && m_pastView.from <= view.from
        && m_pastView.to >= std::min(view.to, since - freshFor) && m_pastView.step < 1.5 * view.step
        && std::abs(m_history.latest() - m_pastAskedAt) < freshFor;
    if (!m_hasBeenProbed || m_isLoadingPast || view.from >= since || since == 0 || isAtHand)
        return;

    const double margin = (view.to - view.from) / 8; // It lets the view move a little without a new read.
    m_pastView = {view.from - margin, std::min(view.to + margin, since), view.step};
    m_pastDeviceId = deviceId;
    m_pastAskedAt = m_history.latest();
    m_isLoadingPast = true;
    const auto ask = [machine = m_machine->snapshot(), wanted = m_pastView, deviceId](history::HistoryFile& file) {
        return pastOf(file, machine, wanted, deviceId);
    };
    whenReady(m_keeper->ask(ask), this, [this](const History::Past& past) {
        m_history.setPast(past);
        m_isLoadingPast = false;
        Q_EMIT pastLoaded();
    });
}

void Monitoring::forgetPast()
{
    m_history = m_history.narrowedTo({});
    m_history.record(m_machine->snapshot(), static_cast<double>(QDateTime::currentSecsSinceEpoch()));
    m_alertLog.clear();
    Q_EMIT pastLoaded();
}

void Monitoring::record(const Snapshot& snapshot, double time)
{
    m_recording->monitored.update(snapshot);
    const QByteArray rows
        = csvRows(snapshot.host.text("host.name"_key).value_or(QString()), m_recording->monitored.entries(), time);
    whenReady(QtConcurrent::run(&m_writer, [recording = m_recording, rows] { return recording->append(rows); }), this,
              [this, recording = m_recording](const QString& failure) {
                  if (failure.isEmpty())
                      return;
                  if (recording == m_recording)
                      stopRecording();
                  Q_EMIT told(failure);
              });
}

void Monitoring::setShowsExpensiveReadings(bool isShown)
{
    m_showsExpensiveReadings = isShown;
    updateWantedReadings();
}

void Monitoring::startRecording(const QString& path, const QStringList& deviceIds)
{
    m_recording = std::make_shared<RecordingFile>(RecordingFile{path, MonitoredDevices(deviceIds)});
    updateWantedReadings();
    Q_EMIT recordingChanged();
}

void Monitoring::stopRecording()
{
    m_recording.reset();
    updateWantedReadings();
    Q_EMIT recordingChanged();
}

QString Monitoring::recordingPath() const
{
    return m_recording ? m_recording->path : QString();
}

void Monitoring::updateWantedReadings()
{
    m_machine->setWantedReadings({.expensive = m_showsExpensiveReadings || m_recording});
}

} // namespace dieshot
