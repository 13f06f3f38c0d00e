#include "app/terminal/monitor_run.h"

#include "app/common/console.h"
#include "app/terminal/machine_command.h"
#include "app/terminal/probing.h"
#include "core/machine/local_machine.h"
#include "core/monitor/prometheus.h"
#include "core/monitor/resuming.h"
#include "core/monitor/sample_formats.h"
#include "core/platform/interrupt.h"
#include "core/present/summary.h"

#include <QFileInfo>

namespace dieshot::cli {

MonitorRun::MonitorRun(const MonitorSettings& settings, const Output& output, QList<remote::Way> hosts)
    : m_settings(settings),
      m_output(output),
      m_hosts(std::move(hosts)),
      m_namesHosts(!m_hosts.isEmpty()),
      m_count(settings.count),
      m_journal(output.isFile() ? output.path : QString(),
                // A command line may hold a password.
                settings.format == "jsonl" && !output.isMasked ? platform::Readers::OwnerOnly
                                                               : platform::Readers::Usual),
      m_table(!output.isFile() && !m_count && platform::standardOutputIsTerminal(), m_namesHosts)
{
    if (settings.format == "prometheus" && !output.isFile())
        m_count = m_count.value_or(1);
    m_history.setOn(settings.keepsHistory);
    QObject::connect(&m_history, &history::Keeper::failed, &m_loop,
                     [this](const QString& trouble) { tellBetweenSamples(nullptr, trouble); });
}

ExitStatus MonitorRun::run(const ProbeOptions& probe)
{
    if (!QFileInfo(m_output.path).isFile() || replacesItsFile())
        m_output.checkWritable();
    resume();
    return m_hosts.isEmpty() ? watchThisMachine(probe) : watchHosts(probe);
}

void MonitorRun::resume()
{
    if (!m_output.isFile() || replacesItsFile())
        return;
    const QMap<QString, QByteArray> headers{{"csv", csvHeader()},
                                            {"table", MonitorTable(false, m_namesHosts).next({}, 0)}};
    const auto resumed = resumeRecording(m_output.path, headers.value(m_settings.format));
    if (!resumed)
        throw Fatal(ExitStatus::BadInput, resumed.error());
    m_isResumed = *resumed == Resumed::Yes;
}

ExitStatus MonitorRun::watchThisMachine(const ProbeOptions& probe)
{
    LocalMachine machine(probe, millisecondsIn(m_settings.intervalSeconds));
    machine.setWantedReadings({.expensive = !m_settings.isQuiet});
    QEventLoop probing;
    QObject::connect(&machine, &Machine::probed, &probing, &QEventLoop::quit, Qt::QueuedConnection);
    QObject::connect(&machine, &Machine::stalled, &probing, tellOfStall);
    machine.refresh(probe.deep);
    probing.exec();
    machine.disconnect(&probing);
    tellOfBrokenBackends(machine.snapshot());
    m_watched.push_back({&machine});
    return takeSamples();
}

ExitStatus MonitorRun::watchHosts(const ProbeOptions& probe)
{
    const OtherHosts hosts(m_hosts, probe, OtherHosts::Use::Watch, millisecondsIn(m_settings.intervalSeconds));
    for (const OtherHosts::Host& host : hosts.all())
        m_watched.push_back({.machine = host.machine.get(), .host = host.label, .isLive = host.answer.has_value()});
    return takeSamples();
}

void MonitorRun::chooseMonitoredDevices()
{
    QList<Snapshot> originals;
    for (const Watched& each : m_watched)
        originals << each.machine->snapshot();
    const QList<DeviceRef> chosen = m_settings.selectors.isEmpty()
        ? QList<DeviceRef>()
        : chooseDevices(DeviceList(originals), m_settings.selectors);
    QStringList notices;
    qsizetype place = 0;
    for (Watched& each : std::exchange(m_watched, {})) {
        const Snapshot& original = originals[place];
        QStringList ids;
        for (const DeviceRef& ref : chosen) {
            if (ref.machine == place)
                ids << m_output.shownId(original, ref.id);
        }
        ++place;
        if (ids.isEmpty() && !chosen.isEmpty())
            continue;
        each.monitored = MonitoredDevices(ids);
        each.monitored.update(m_output.shown(original));
        notices << machineNotices(m_output.shown(original));
        m_watched.push_back(each);
    }
    if (std::ranges::all_of(m_watched, [](const Watched& each) { return each.monitored.entries().isEmpty(); }))
        throw Fatal(ExitStatus::WorkFailed, ("there is nothing to watch. " + notices.join(". ")).trimmed());
}

ExitStatus MonitorRun::takeSamples()
{
    chooseMonitoredDevices();
    for (Watched& each : m_watched) {
        if (m_settings.selectors.isEmpty() && each.monitored.hasCpu())
            tellBetweenSamples(&each, "no GPU was found, so the CPU is watched; `list` says why");
        for (const MonitoredDevices::Entry& entry : each.monitored.entries()) {
            if (entry.device.status() != DeviceStatus::Ok)
                tellBetweenSamples(&each, QString("GPU %1: %2").arg(entry.number, noticesOf(entry.device).join("; ")));
        }
        each.machine->setWantedReadings({.expensive = !m_settings.isQuiet, .cpu = each.monitored.hasCpu()});
        QObject::connect(each.machine, &Machine::sampled, &m_loop,
                         [this, &each](double time) { handleSample(each, time); });
        each.machine->sampleSoon();
    }
    const platform::InterruptWatch watch([this] { m_loop.quit(); });
    m_loop.exec();
    m_history.finish();
    return m_status;
}

void MonitorRun::tellBetweenSamples(const Watched* about, const QString& news)
{
    tell(about && m_namesHosts ? about->host + ": " + news : news);
    if (platform::standardOutputIsTerminal())
        m_table.moveOn();
}

void MonitorRun::handleSample(Watched& watched, double time)
{
    if (watched.time && !m_hasEnded)
        endRound();
    if (m_hasEnded)
        return;
    const Link link = watched.machine->link();
    const bool hasChanged = std::exchange(watched.isLive, link.isLive()) != link.isLive();
    const QString why = m_output.isMasked ? QString("It does not answer.") : link.detail;
    if (hasChanged)
        tellBetweenSamples(&watched, link.isLive() ? QString("It answers again.") : why);
    m_history.add(watched.machine->snapshot(), time);
    const Snapshot snapshot = m_output.shown(watched.machine->snapshot());
    for (const QString& news : watched.monitored.update(snapshot)) {
        if (!hasChanged)
            tellBetweenSamples(&watched, news);
    }
    watched.time = time;
    watched.recordedName
        = m_namesHosts && m_output.isMasked ? watched.host : snapshot.host.text("host.name"_key).value_or(QString());
    if (std::ranges::all_of(m_watched, [](const Watched& each) { return each.time || !each.isLive; }))
        endRound();
}

void MonitorRun::endRound()
{
    const auto written = write(m_settings.isQuiet ? QByteArray() : formatRound());
    for (Watched& each : m_watched)
        each.time.reset();
    if (!written) {
        tell(written.error().message + "; stopped after " + counted(m_written, "whole sample"));
        m_status = written.error().isOfTheReader ? ExitStatus::Done : ExitStatus::WorkFailed;
    }
    m_hasEnded = !written || ++m_written == m_count;
    if (!m_hasEnded && m_count && std::ranges::none_of(m_watched, &Watched::isLive)) {
        tell("no host answers any more");
        m_status = ExitStatus::WorkFailed;
        m_hasEnded = true;
    }
    if (m_hasEnded)
        m_loop.quit();
}

QByteArray MonitorRun::formatRound()
{
    if (m_settings.format == "prometheus" && !m_output.isFile() && m_written + 1 < m_count)
        return {}; // Two samples in a row are no valid page.
    QByteArray lines = m_settings.format == "csv" && m_written == 0 && !m_isResumed ? csvHeader() : QByteArray();
    QList<MonitoredDevices::Entry> devices;
    double latest = 0;
    for (const Watched& each : m_watched) {
        // A table that grows would repeat the sample before.
        if (each.time || m_settings.format == "prometheus" || m_table.redraws()) {
            for (const MonitoredDevices::Entry& entry : each.monitored.entries())
                devices.emplace_back(entry).host = each.host;
        }
        latest = std::max(latest, each.time.value_or(0));
        if (each.time && m_settings.format == "csv")
            lines += csvRows(each.recordedName, each.monitored.entries(), *each.time);
        if (each.time && m_settings.format == "jsonl")
            lines += jsonLines(each.recordedName, each.monitored.entries(), *each.time);
    }
    if (m_settings.hasDcgmNames)
        return dcgmMetrics(devices, m_settings.dcgmHostLabel, m_watched.front().recordedName);
    if (m_settings.format == "prometheus")
        return prometheusMetrics(devices, latest);
    return m_settings.format == "table" ? m_table.next(devices, latest) : lines;
}

std::expected<void, platform::Journal::Failure> MonitorRun::write(const QByteArray& bytes)
{
    if (!replacesItsFile() || platform::isStream(m_output.path))
        return m_journal.append(bytes);
    // The page is replaced in one step, so that node_exporter never reads half a page.
    if (const auto written = platform::writeAtomically(m_output.path, bytes); !written)
        return std::unexpected(platform::Journal::Failure{written.error()});
    return {};
}

} // namespace dieshot::cli
