#include "ui/widgets/benchmark_views.h"

#include "core/bench/benchmark_rows.h"
#include "core/present/benchmark_sections.h"
#include "ui/charts/benchmark_chart.h"
#include "ui/charts/line_chart.h"
#include "ui/models/keyed_tree_model.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/tree_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>

namespace dieshot {
namespace {

TreeRow resultRow(const BenchmarkResult& result)
{
    const BenchmarkRow row = benchmarkRow(result);
    const BenchmarkInfo* info = findBenchmark(result.id);
    QStringList toolTip{info ? info->help : QString(), circumstancesOf(result), row.remark};
    toolTip.removeAll(QString());
    const bool isAbsent = !result.outcome && result.outcome.error().reason == Absence::Unsupported;
    const bool isSuspect = !isAbsent
        && (!result.isTrustworthy() || !result.warnings.isEmpty()
            || result.verdict().value_or(Verdict::Normal) != Verdict::Normal);
    return {result.id,
            {.cells = {row.label, row.value, row.peak, row.share, row.verdict, row.spread, row.check, row.remark},
             .toolTip = toolTip.join(u'\n'),
             .icon = isSuspect ? QString("warning") : QString(),
             .dimColumns = isAbsent ? ~0U : 1U << 7U | (result.peak ? 0 : 1U << 2U)}};
}

/// The charts alone would not tell a burn-in that broke down from one that was short.
QStringList troublesOfBurnIns(const QList<ResultSet>& sets)
{
    QStringList troubles;
    for (const ResultSet& set : sets) {
        for (const BenchmarkResult& result : set.results) {
            if (!result.id.startsWith(burnInPrefix) || (result.isTrustworthy() && result.warnings.isEmpty()))
                continue;
            const BenchmarkRow row = benchmarkRow(result);
            QStringList parts{needNames(sets) ? set.name : QString(), row.label,
                              result.outcome && !result.outcome->verified ? row.check : row.value, row.remark};
            parts.removeAll(QString());
            troubles << parts.join(": ");
        }
    }
    return troubles;
}

} // namespace

BenchmarkViews::BenchmarkViews(QWidget* corner)
    : m_tabs(new QTabBar),
      m_sampledTest(new QComboBox),
      m_stack(new QStackedWidget),
      m_table(new KeyedTreeModel(benchmarkHeadings(), this)),
      m_tableView(new TreeView(m_table, tr("Benchmark results"))),
      m_nothing(new Banner(Panel::Tone::Information)),
      m_troubles(new Banner(Panel::Tone::Caution)),
      m_bars(new BenchmarkChart),
      m_chartColumn(new QVBoxLayout)
{
    for (const QString& title :
         {tr("Summary"), tr("Table"), tr("Samples"), tr("Latency"), tr("Transfers"), tr("Roofline"), tr("Burn-in")})
        m_tabs->addTab(title);
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setAccessibleName(tr("Views of the results"));
    m_sampledTest->setAccessibleName(tr("Test whose samples are shown"));
    m_sampledTest->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    m_tableView->setRootIsDecorated(false);
    m_tableView->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* charts = new QWidget;
    auto* chartsAndNotice = new QVBoxLayout(charts);
    chartsAndNotice->setContentsMargins({});
    chartsAndNotice->addWidget(m_nothing);
    chartsAndNotice->addWidget(m_troubles);
    chartsAndNotice->addWidget(m_bars, 1);
    chartsAndNotice->addLayout(m_chartColumn, 0);
    chartsAndNotice->addStretch();
    auto* scrolling = new QScrollArea;
    scrolling->setFrameShape(QFrame::NoFrame);
    scrolling->setWidgetResizable(true);
    scrolling->setAccessibleName(tr("Charts"));
    scrolling->setWidget(charts);
    m_stack->addWidget(m_tableView);
    m_stack->addWidget(scrolling);

    auto* top = new QHBoxLayout;
    top->addWidget(m_tabs, 1, Qt::AlignBottom);
    top->addWidget(m_sampledTest);
    top->addSpacing(6);
    top->addWidget(corner);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(top);
    column->addWidget(m_stack, 1);
    m_chartColumn->setSpacing(4);

    connect(m_tabs, &QTabBar::currentChanged, this, &BenchmarkViews::updateView);
    connect(m_sampledTest, &QComboBox::activated, this, &BenchmarkViews::updateView);
    updateView();
}

void BenchmarkViews::setResults(const QList<ResultSet>& sets)
{
    if (std::exchange(m_sets, sets) != sets)
        updateView();
}

QStringList BenchmarkViews::viewNames()
{
    return {"limits", "table", "samples", "latency", "transfers", "roofline", "burn-in"};
}

void BenchmarkViews::showView(const QString& name)
{
    if (viewNames().contains(name))
        m_tabs->setCurrentIndex(static_cast<int>(viewNames().indexOf(name)));
}

void BenchmarkViews::updateView()
{
    const auto view = static_cast<View>(m_tabs->currentIndex());
    m_stack->setCurrentIndex(view == Table ? 0 : 1);
    m_sampledTest->setVisible(view == Samples);
    updateTable();

    QList<LinePlot> plots = plotsOf(view);
    plots.removeIf([](const LinePlot& plot) { return plot.curves.isEmpty(); });
    resizeRun(m_charts, plots.size(), [this] {
        auto* chart = new LineChart;
        chart->setMinimumHeight(14 * fontMetrics().height()); // In less, the labels of its ticks overlap.
        m_chartColumn->addWidget(chart, 1);
        return chart;
    });
    for (qsizetype i = 0; i < plots.size(); ++i) {
        plots[i].namesEveryCurve = needNames(m_sets);
        m_charts[i]->setPlot(plots[i]);
    }
    static_cast<QVBoxLayout*>(m_bars->parentWidget()->layout())
        ->setStretchFactor(m_chartColumn, plots.isEmpty() ? 0 : 1);
    const bool hasBars = view == Summary && m_bars->setResults(m_sets) > 0;
    m_bars->setVisible(hasBars);

    const QMap<View, QString> needs{
        {Latency, tr("This chart needs a run of the kind \"Full\" with the memory latency test.")},
        {Transfers, tr("This chart needs a run of the kind \"Full\" with the transfer tests.")},
        {Roofline, tr("The roofline needs the memory read test and a compute or Tensor Core test.")},
        {BurnIn, tr("No burn-in has been run.")}};
    const QStringList troubles = view == BurnIn ? troublesOfBurnIns(m_sets) : QStringList();
    m_troubles->setMessages(troubles);
    const bool isEmpty = !hasBars && plots.isEmpty() && troubles.isEmpty();
    m_nothing->setMessages(isEmpty ? QStringList{needs.value(view, tr("Nothing has been measured."))} : QStringList());
}

void BenchmarkViews::updateTable()
{
    std::vector<TreeRow> rows;
    for (const ResultSet& set : std::as_const(m_sets)) {
        if (needNames(m_sets))
            rows.push_back({QString::number(rows.size()), {.cells = {set.name}, .isHeading = true}});
        for (const BenchmarkResult& result : set.results)
            (needNames(m_sets) ? rows.back().children : rows).push_back(resultRow(result));
    }
    m_table->setRows(rows);
}

QList<LinePlot> BenchmarkViews::plotsOf(View view)
{
    switch (view) {
    case Samples:
        for (const ResultSet& set : std::as_const(m_sets)) {
            for (const BenchmarkResult& result : set.results) {
                if (result.isTrustworthy() && m_sampledTest->findData(result.id) < 0)
                    m_sampledTest->addItem(benchmarkLabel(result.id), result.id);
            }
        }
        return {samplesPlot(m_sets, m_sampledTest->currentData().toString())};
    case Latency:
        return {ladderPlot(m_sets)};
    case Transfers:
        return {transferPlot(m_sets)};
    case Roofline:
        return {rooflinePlot(m_sets)};
    case BurnIn:
        return burnInPlots(m_sets);
    default:
        return {};
    }
}

} // namespace dieshot
