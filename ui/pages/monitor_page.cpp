#include "ui/pages/monitor_page.h"

#include "core/present/process_sections.h"
#include "ui/base/saving.h"
#include "ui/base/theme.h"
#include "ui/charts/time_chart.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/monitor_tables.h"
#include "ui/widgets/time_controls.h"

#include <QLabel>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QVBoxLayout>

namespace dieshot {

MonitorPage::MonitorPage(Workspace& workspace)
    : Page("monitor", tr("Monitor"), Scope::Both),
      m_notices(new Banner(Panel::Tone::Information)),
      m_time(new TimeControls),
      m_record(new QPushButton(tr("&Record to CSV…"))),
      m_showAlerts(new QPushButton(tr("&Alerts…"))),
      m_chart(new TimeChart(tr("Readings over time"))),
      m_bottlenecks(theme::label(theme::TextRole::Strong)),
      m_tables(new MonitorTables),
      m_splitter(new QSplitter(Qt::Vertical)),
      m_tools(makeTools())
{
    m_chart->setSteerable(true);
    m_bottlenecks->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_splitter->setHandleWidth(8);
    m_splitter->addWidget(m_chart);
    m_splitter->addWidget(m_tables);
    m_splitter->setCollapsible(0, false);
    m_splitter->setStretchFactor(0, 1);
    m_splitter->setSizes({400, 130});

    QVBoxLayout* layout = makeColumn();
    layout->setSpacing(8);
    layout->addWidget(m_notices);
    layout->addWidget(m_bottlenecks);
    layout->addWidget(m_tools);
    layout->addWidget(m_splitter, 1);

    connect(m_time, &TimeControls::changed, this, &MonitorPage::updateChart);
    connect(m_chart, &TimeChart::zoomed, m_time, &TimeControls::zoom);
    connect(m_chart, &TimeChart::panned, m_time, &TimeControls::pan);
    connect(m_chart, &TimeChart::resetWanted, m_time, &TimeControls::reset);
    connect(m_tables, &QTabWidget::currentChanged, this, &MonitorPage::updateChart, Qt::QueuedConnection);
    connect(m_record, &QPushButton::clicked, this, &MonitorPage::toggleRecording);
    connect(&workspace, &Workspace::recordingChanged, this, &MonitorPage::updateRecordButton);
}

QWidget* MonitorPage::makeTools()
{
    auto* save = new QPushButton(tr("&Save chart…"));
    connect(save, &QPushButton::clicked, m_chart, &Chart::save);
    connect(m_showAlerts, &QPushButton::clicked, this, &MonitorPage::preferencesWanted);

    auto* tools = new QWidget;
    auto* row = new QHBoxLayout(tools);
    row->setContentsMargins({});
    row->addWidget(m_time);
    row->addStretch();
    for (QPushButton* button : {m_record, save, m_showAlerts})
        row->addWidget(button);
    return tools;
}

void MonitorPage::present(const PageContext& context)
{
    const bool isLive = context.document.isLive();
    m_deviceId = context.device ? context.device->id : QString();
    setSession(context.session());

    const auto& recording = context.document.recording;
    m_time->setSource(isLive ? &m_session->monitoring().history() : nullptr, recording);

    QStringList notices;
    if (recording)
        notices << recording->notes;
    else if (!isLive)
        notices << tr("A saved snapshot holds one moment. Select a device of this machine to watch it live.");
    else if (const Reading* used = context.device ? context.device->properties.find("memory.used"_key) : nullptr;
             used && !used->outcome)
        notices << tr("Memory use cannot be read: %1").arg(used->detail());
    m_notices->setMessages(notices);
    m_tools->setVisible(isLive || recording);
    m_chart->setVisible(isLive || recording);
    m_record->setVisible(isLive);
    m_showAlerts->setVisible(isLive);
    updateBottlenecks(context);
    m_tables->showProcesses(context.document.snapshot, context.device);
    m_tables->showAlerts(isLive ? &m_session->monitoring().alertLog() : nullptr);
    updateChart();
}

/// The readings that take longer are taken only from the machine in view.
void MonitorPage::setSession(MachineSession* session)
{
    if (m_session && m_session != session) {
        m_session->monitoring().setShowsExpensiveReadings(false);
        disconnect(&m_session->monitoring(), nullptr, this, nullptr);
    }
    m_session = session;
    if (m_session) {
        m_session->monitoring().setShowsExpensiveReadings(true);
        connect(&m_session->monitoring(), &Monitoring::pastLoaded, this, &MonitorPage::updateChart,
                Qt::UniqueConnection);
    }
    updateRecordButton();
}

void MonitorPage::updateRecordButton()
{
    const bool isRecording = m_session && !m_session->monitoring().recordingPath().isEmpty();
    m_record->setText(isRecording ? tr("Stop &recording") : tr("&Record to CSV…"));
}

void MonitorPage::updateChart()
{
    if (m_chart->isHidden()) {
        m_tables->showStatistics(nullptr);
        return;
    }
    const History& history = m_time->history();
    const History::View view = m_time->view(m_chart->pointsAcross());
    if (m_session)
        m_session->monitoring().loadPast(view, m_deviceId);
    m_chart->setPlot(
        timePlot(history, m_deviceId.isEmpty() ? chartedDevices(history) : QStringList{m_deviceId}, view, -1));
    m_tables->showStatistics(&m_chart->content());
}

void MonitorPage::updateBottlenecks(const PageContext& context)
{
    const QList<Device>& all = context.document.snapshot.devices;
    const auto isWatched = [&](const Device& device) {
        return context.device ? device.id == context.device->id : device.kind != DeviceKind::Cpu;
    };
    QList<Device> devices = all;
    devices.removeIf(std::not_fn(isWatched));
    const QStringList lines = context.document.isLive() ? bottleneckLines(devices) : QStringList();
    // The line keeps its room while it is not known, so that the chart does not jump.
    m_bottlenecks->setVisible(context.document.isLive() && !devices.isEmpty());
    m_bottlenecks->setText(lines.size() > 1 ? bottleneckSummary(devices) : lines.value(0));
    m_bottlenecks->setToolTip(theme::toolTip(lines.join(u'\n')));
}

QStringList MonitorPage::viewNames() const
{
    return {"processes", "statistics", "alerts"};
}

void MonitorPage::showView(const QString& name)
{
    if (viewNames().contains(name))
        m_tables->setCurrentIndex(static_cast<int>(viewNames().indexOf(name)));
}

void MonitorPage::toggleRecording()
{
    Monitoring* monitoring = &m_session->monitoring();
    if (!monitoring->recordingPath().isEmpty()) {
        monitoring->stopRecording();
        return;
    }
    const QStringList ids = m_deviceId.isEmpty() ? QStringList() : QStringList{m_deviceId};
    askForFileToWrite(
        this, tr("Record the readings"), QDateTime::currentDateTime().toString("'readings'-yyyy-MM-dd-HHmm"),
        {{.description = tr("Tables"), .suffix = "csv", .isAppended = true}},
        [monitoring, ids](const QString& path, const FileForm&) { monitoring->startRecording(path, ids); });
}

bool MonitorPage::search(const QString& text, WithoutMatch /*otherwise*/)
{
    return m_tables->search(text);
}

void MonitorPage::restore(const QSettings& settings)
{
    m_time->setRange(settings.value("monitor/range").toDouble());
    m_splitter->restoreState(settings.value("monitor/splitter").toByteArray());
}

void MonitorPage::remember(QSettings& settings) const
{
    settings.setValue("monitor/range", m_time->range());
    settings.setValue("monitor/splitter", m_splitter->saveState());
}

void MonitorPage::hideEvent(QHideEvent* event)
{
    setSession(nullptr);
    Page::hideEvent(event);
}

} // namespace dieshot
