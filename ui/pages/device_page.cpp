#include "ui/pages/device_page.h"

#include "core/bench/benchmark_rows.h"
#include "core/health/doctor.h"
#include "core/present/benchmark_sections.h"
#include "core/present/conclusions.h"
#include "ui/charts/time_chart.h"
#include "ui/widgets/alarm_list.h"
#include "ui/widgets/badge_row.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/facts_panel.h"
#include "ui/widgets/gauge_row.h"
#include "ui/widgets/process_table.h"

#include <QBoxLayout>

namespace dieshot {
namespace {

void showGauges(GaugeRow* row, const QList<Gauge>& gauges)
{
    row->setGauges(gauges);
    row->parentWidget()->setHidden(gauges.isEmpty());
}

QList<Badge> assetBadges(const QMap<QString, QString>& assets)
{
    QList<Badge> badges;
    for (const auto& [field, phrase] : {std::pair<QString, QString>{"owner", DevicePage::tr("Owner: %1")},
                                        {"room", DevicePage::tr("Room: %1")},
                                        {"tag", DevicePage::tr("Asset tag: %1")}}) {
        if (assets.contains(field))
            badges << Badge{phrase.arg(assets[field])};
    }
    return badges;
}

} // namespace

DevicePage::DevicePage()
    : Page("overview", tr("Overview"), Scope::Device),
      m_badges(new BadgeRow),
      m_findings(new AlarmList),
      m_notices(new Banner(Panel::Tone::Caution)),
      m_state(new GaugeRow),
      m_processes(new ProcessTable),
      m_factRow(new QHBoxLayout),
      m_speed(new GaugeRow),
      m_chart(new TimeChart(tr("Memory over time")))
{
    QVBoxLayout* column = makeScrollingColumn();
    column->addWidget(m_badges);
    column->addWidget(m_findings);
    column->addWidget(m_notices);
    column->addWidget(m_state->onPanel());
    column->addWidget(m_processes);
    column->addLayout(m_factRow);
    column->addWidget(m_speed->onPanel(tr("Measured speed, and its percentage of the theoretical peak")));
    column->addWidget(m_chart, 1);
    column->addStretch();
    connect(m_findings, &AlarmList::detailsWanted, this, [this] { Q_EMIT pageWanted("health"); });
}

void DevicePage::present(const PageContext& context)
{
    const Device& device = *context.device;
    m_badges->setBadges(badgesOf(device, context.document.findings)
                        + assetBadges(context.document.assets.value(device.id)));
    const Snapshot& snapshot = context.document.snapshot;
    health::Findings findings = findingsOf(context.document.findings, snapshot, {device.id});
    findings.removeIf([](const health::Finding& finding) { return finding.deviceId.isEmpty(); });
    setConclusion(findings.isEmpty() ? Conclusion() : healthConclusion({{snapshot, findings}}));
    m_findings->setAlarms({snapshot, findings});
    m_notices->setMessages(noticesBeside(findings, device));
    showGauges(m_state, gaugesOf(device, findings));
    m_processes->showProcesses(snapshot, &device);
    m_processes->setHidden(device.processes.isEmpty());
    m_processes->fitHeight(6);

    const QList<PropertyGroup> groups = keyFacts(device);
    resizeRun(m_facts, groups.size(), [this] {
        auto* panel = new FactsPanel;
        m_factRow->addWidget(panel, 1);
        return panel;
    });
    for (qsizetype i = 0; i < groups.size(); ++i)
        m_facts[i]->setFacts(groups[i]);

    QList<Gauge> speeds;
    for (const BenchmarkResult& result : context.document.snapshot.benchmarksOf(device.id)) {
        const BenchmarkRow row = benchmarkRow(result);
        if (result.isTrustworthy() && headlineBenchmarks().contains(result.id))
            speeds << Gauge{row.label, row.value, row.share, result.shareOfPeak(), false, row.remark};
    }
    showGauges(m_speed, speeds);

    const History* history = context.session() ? &context.session()->monitoring().history() : nullptr;
    const bool hasChart = history && history->has(device.id, "memory.used"_key);
    constexpr double span = 120;
    m_chart->setVisible(hasChart);
    if (hasChart)
        m_chart->setPlot(timePlot(*history, {device.id}, {history->latest() - span, history->latest(), 0.05}, 1));
}

} // namespace dieshot
