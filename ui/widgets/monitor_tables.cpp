#include "ui/widgets/monitor_tables.h"

#include "core/present/usage_sections.h"
#include "ui/widgets/process_table.h"

#include <QTabBar>

namespace dieshot {

MonitorTables::MonitorTables()
    : m_processes(new ProcessTable),
      m_statistics(new SectionTable(tr("Minimum, mean and maximum"))),
      m_alerts(new SectionTable(tr("Alert log")))
{
    setDocumentMode(true);
    setAccessibleName(tr("Tables"));
    tabBar()->setAccessibleName(accessibleName());
    for (SectionTable* table : std::initializer_list<SectionTable*>{m_processes, m_statistics, m_alerts})
        addTab(table, table->accessibleName());
    m_alerts->setEmptyText(tr("Nothing has happened yet. Ended jobs, freed cards and new findings are logged here."));
}

void MonitorTables::offer(SectionTable* table, bool isOffered)
{
    if (isTabVisible(indexOf(table)) != isOffered)
        setTabVisible(indexOf(table), isOffered);
}

void MonitorTables::showProcesses(const Snapshot& machine, const Device* device)
{
    m_processes->showProcesses(machine, device);
    // A CPU and a recording list none. A card that fails to list them keeps its tab, which says why.
    const auto listsThem = [](const Device& each) { return each.properties.contains("processes.count"_key); };
    offer(m_processes, device ? listsThem(*device) : std::ranges::any_of(machine.devices, listsThem));
}

void MonitorTables::showStatistics(const TimePlot* plot)
{
    offer(m_statistics, plot != nullptr);
    if (plot && currentWidget() == m_statistics)
        m_statistics->setSection(statisticsSection(*plot));
}

void MonitorTables::showAlerts(const QList<Alert>* log)
{
    offer(m_alerts, log != nullptr);
    if (!log || std::exchange(m_shownAlerts, *log) == *log)
        return;
    setTabText(indexOf(m_alerts), log->isEmpty() ? tr("Alert log") : tr("Alert log (%1)").arg(log->size()));
    m_alerts->setSection(alertSection(*log));
}

bool MonitorTables::search(const QString& text)
{
    return static_cast<SectionTable*>(currentWidget())->search(text, WithoutMatch::ShowAll);
}

} // namespace dieshot
