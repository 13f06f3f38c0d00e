#include "ui/pages/monitor_page.h"

#include "ui/charts/memory_chart.h"
#include "ui/models/keyed_tree_model.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/gauge_row.h"
#include "ui/widgets/tree_view.h"

#include <QHeaderView>
#include <QVBoxLayout>

namespace dieshot {

MonitorPage::MonitorPage(const History& history)
    : Page("monitor", tr("Monitor"), Scope::Device),
      m_history(&history),
      m_notices(new Banner(Panel::Tone::Information)),
      m_gauges(new GaugeRow),
      m_chart(new MemoryChart),
      m_processes(new KeyedTreeModel({tr("Process"), tr("PID"), tr("User"), tr("Kind"), tr("Memory")}, this)),
      m_processView(new TreeView(m_processes, tr("Processes")))
{
    m_processView->setRootIsDecorated(false);
    m_processView->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_processView->setMaximumHeight(9 * fontMetrics().height());
    QVBoxLayout* column = makeColumn();
    column->addWidget(m_notices);
    column->addWidget(m_gauges->onPanel());
    column->addWidget(m_chart, 1);
    column->addWidget(m_processView);
    column->addStretch();
}

void MonitorPage::present(const Subject& subject)
{
    const Device& device = *subject.device;
    const bool isLive = subject.document.isLive();
    QStringList notices;
    if (!isLive)
        notices << tr("A saved snapshot holds one moment. Select a device of this machine to watch it live.");
    else if (const Reading* used = device.properties.find("memory.used"_key); used && !used->outcome)
        notices << tr("Memory use cannot be read: %1").arg(used->detail());
    m_notices->setMessages(notices);
    m_gauges->setGauges(gaugesOf(device));
    m_chart->setVisible(isLive);
    if (isLive)
        m_chart->setSamples(m_history->of(device.id));

    std::vector<TreeRow> rows;
    for (const Process& process : device.processes) {
        const ProcessRow row = processRow(process);
        rows.push_back({row.pid, {.cells = {row.name, row.pid, row.user, row.kind, row.memory}}});
    }
    m_processes->setRows(rows);
    m_processView->setVisible(device.properties.number("processes.count"_key).has_value());
}

} // namespace dieshot
