#include "ui/pages/benchmarks_page.h"

#include "core/analysis/summary.h"
#include "ui/charts/benchmark_chart.h"
#include "ui/models/keyed_tree_model.h"
#include "ui/theme.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/tree_view.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace dieshot {
namespace {

constexpr int progressSteps = 1000;

TreeRow resultRow(const BenchmarkResult& result)
{
    const BenchmarkRow row = benchmarkRow(result);
    const BenchmarkInfo* info = findBenchmark(result.id);
    QStringList toolTip{info ? info->help : QString(), result.outcome ? result.outcome->method : QString(), row.remark};
    toolTip.removeAll(QString());
    const bool isSuspect = !result.isTrustworthy() || !result.warnings.isEmpty();
    return {result.id + u' ' + result.via,
            {.cells = {row.label, row.value, row.peak, row.share, row.spread, row.check, row.remark},
             .toolTip = toolTip.join(u'\n'),
             .icon = isSuspect ? QString("warning") : QString(),
             .dimColumns = 1U << 6U}};
}

/// Why the device cannot be measured now. That a vGPU refuses a context shows only once it has been tried.
std::optional<QString> obstacleTo(const Device& device, const QList<BenchmarkResult>& results, bool force)
{
    if (const BenchmarkJob job = planBenchmarks(device, {}, force); !job.identity)
        return job.identity.error().detail;
    const auto isUnsupported = [](const BenchmarkResult& result) {
        return !result.outcome && result.outcome.error().reason == Absence::Unsupported;
    };
    if (!results.isEmpty() && std::ranges::all_of(results, isUnsupported))
        return results.first().outcome.error().detail;
    return std::nullopt;
}

} // namespace

BenchmarksPage::BenchmarksPage(Workspace& workspace)
    : Page("benchmarks", tr("Benchmarks"), Scope::Device),
      m_workspace(&workspace),
      m_controls(new QWidget),
      m_run(new QPushButton(tr("&Run benchmarks"))),
      m_cancel(new QPushButton(tr("&Cancel"))),
      m_force(new QCheckBox(tr("&Even if the card is in use"))),
      m_progress(new QProgressBar),
      m_activity(theme::label(theme::TextRole::Dim)),
      m_notice(new Banner(Panel::Tone::Information)),
      m_chart(new BenchmarkChart),
      m_results(new KeyedTreeModel(
          {tr("Test"), tr("Median"), tr("Limit"), tr("Share"), tr("Spread"), tr("Check"), tr("Remarks")}, this)),
      m_resultView(new TreeView(m_results, tr("Benchmark results")))
{
    m_progress->setRange(0, progressSteps);
    m_progress->setAccessibleName(tr("Benchmark progress"));
    m_progress->setFixedWidth(220);
    m_activity->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_activity->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_resultView->setRootIsDecorated(false);
    m_resultView->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_resultView->setMaximumHeight(11 * fontMetrics().height());

    auto* controls = new QHBoxLayout(m_controls);
    controls->setContentsMargins({});
    controls->addWidget(m_run);
    controls->addWidget(m_cancel);
    controls->addWidget(m_force);
    controls->addWidget(m_activity, 1);
    controls->addWidget(m_progress);
    QVBoxLayout* column = makeColumn();
    column->addWidget(m_controls);
    column->addWidget(m_notice);
    column->addWidget(m_chart, 1);
    column->addWidget(m_resultView);
    column->addStretch();

    connect(m_run, &QPushButton::clicked, this, [this] {
        m_progress->setValue(0);
        if (const auto started = m_workspace->runBenchmarks(m_deviceId, m_force->isChecked()); !started)
            m_notice->setMessages({started.error()});
    });
    connect(m_force, &QCheckBox::toggled, m_workspace, &Workspace::changed);
    connect(m_cancel, &QPushButton::clicked, m_workspace, &Workspace::cancelBenchmarks);
    connect(m_workspace, &Workspace::benchmarkProgressed, this, [this](double fraction, const QString& activity) {
        m_progress->setValue(qRound(fraction * progressSteps));
        m_activity->setText(activity);
    });
}

void BenchmarksPage::present(const Subject& subject)
{
    m_deviceId = subject.device->id;
    const QList<BenchmarkResult> results = subject.document.snapshot.benchmarksOf(m_deviceId);
    std::vector<TreeRow> rows;
    for (const BenchmarkResult& result : results)
        rows.push_back(resultRow(result));
    m_results->setRows(rows);
    m_resultView->setHidden(results.isEmpty());
    m_chart->setVisible(m_chart->setResults(results) > 0);
    presentControls(subject, results);
}

void BenchmarksPage::presentControls(const Subject& subject, const QList<BenchmarkResult>& results)
{
    const bool isLive = subject.document.isLive();
    const bool isRunning = m_workspace->isBenchmarking();
    const bool hasResults = !results.isEmpty();
    // During a run the card's user is our own worker.
    const auto obstacle = obstacleTo(*subject.device, results, isRunning || m_force->isChecked());
    m_controls->setVisible(isLive);
    m_run->setEnabled(!isRunning && !obstacle);
    m_force->setEnabled(!isRunning && canRunKernels(*subject.device));
    m_cancel->setEnabled(isRunning);
    m_progress->setVisible(isRunning);
    if (!isRunning)
        m_activity->clear();

    QStringList notice;
    if (isLive && obstacle)
        notice << tr("Benchmarks cannot run: %1").arg(*obstacle);
    else if (!hasResults && !isLive)
        notice << tr("This snapshot holds no results for the device.");
    else if (!hasResults && !isRunning)
        notice << tr("Measures how fast the card reads, writes and copies its memory, checks the results, and sets "
                     "them beside the card's limit. It takes a few seconds and up to half of the free memory.");
    m_notice->setMessages(notice);
}

} // namespace dieshot
