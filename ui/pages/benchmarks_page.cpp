#include "ui/pages/benchmarks_page.h"

#include "core/present/benchmark_sections.h"
#include "core/present/conclusions.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/benchmark_controls.h"
#include "ui/widgets/benchmark_views.h"
#include "ui/widgets/choice_button.h"
#include "ui/widgets/tree_view.h"

#include <QBoxLayout>

namespace dieshot {
namespace {

QString keyOf(const Selection& selection)
{
    return selection.document.key() + u'\n' + selection.deviceId;
}

QString runName(const Document& document, const Device& device)
{
    const QString name
        = device.kind == DeviceKind::Cpu ? device.displayName() : device.number + ": " + device.displayName();
    return document.id == DocumentId() ? name : QString("%1 (%2)").arg(name, document.name());
}

QString whenMeasured(const history::EarlierResults& earlier)
{
    const QString oldest = earlier.oldest.date().toString(Qt::ISODate);
    const QString newest = earlier.newest.toString("yyyy-MM-dd HH:mm");
    return (newest.startsWith(oldest)
                ? BenchmarksPage::tr("These results are from an earlier run, on %1.").arg(newest)
                : BenchmarksPage::tr("These results are from earlier runs, between %1 and %2.").arg(oldest, newest))
        + u' ' + BenchmarksPage::tr("Health checks, snapshots and reports use only new ones.");
}

} // namespace

BenchmarksPage::BenchmarksPage(Workspace& workspace)
    : Page("benchmarks", tr("Benchmarks"), Scope::Device),
      m_workspace(&workspace),
      m_controls(new BenchmarkControls),
      m_notice(new Banner(Panel::Tone::Information)),
      m_overlay(new ChoiceButton(tr("Compare with"))),
      m_views(new BenchmarkViews(m_overlay))
{
    QVBoxLayout* column = makeColumn();
    column->addWidget(m_controls);
    column->addWidget(m_notice);
    column->addWidget(m_views, 1);
    column->addStretch();

    connect(m_controls, &BenchmarkControls::changed, this, &BenchmarksPage::presentAgain);
    connect(m_overlay, &ChoiceButton::changed, this, &BenchmarksPage::presentAgain, Qt::QueuedConnection);
    connect(m_controls, &BenchmarkControls::started, this, [this](const QStringList& deviceIds, bool isBurnIn) {
        QStringList keys = m_overlay->chosen();
        if (deviceIds != QStringList{m_selection.deviceId}) {
            for (const QString& id : deviceIds)
                keys << keyOf({m_selection.document, id});
        }
        m_overlay->setChosen(keys);
        if (isBurnIn)
            m_views->showView("burn-in");
    });
}

void BenchmarksPage::present(const PageContext& context)
{
    m_selection = {context.document.id, context.device->id};
    const bool isLive = context.document.isLive();
    QString obstacle = context.document.whyOnlyWatched();
    m_controls->setVisible(isLive && obstacle.isEmpty());
    if (isLive && obstacle.isEmpty())
        obstacle = m_controls->present(*context.session(), *context.device);
    const QList<ResultSet> sets = chooseSets();
    m_views->setResults(sets);
    QList<BenchmarkResult> own;
    for (const ResultSet& set : sets)
        own << (set.isOverlay ? QList<BenchmarkResult>() : set.results);
    const auto failure = commonFailureOf(own);
    m_views->setHidden(sets.isEmpty() || (failure && sets.size() == 1));

    const bool isUnmeasured = own.isEmpty();
    const bool isRunning = isLive && context.session()->machine().isBenchmarking();
    QStringList notice;
    if (isRunning) {
        setConclusion({tr("The benchmarks are running…")});
    } else if (!obstacle.isEmpty() && (isUnmeasured || failure)) {
        setConclusion({tr("Benchmarks cannot run: %1").arg(obstacle)});
    } else if (!isUnmeasured) {
        setConclusion(benchmarkConclusion(own, context.document.findings));
        if (!obstacle.isEmpty())
            notice << tr("Benchmarks cannot run again: %1").arg(obstacle);
    } else if (isLive) {
        setConclusion({tr("This device has not been measured yet.")});
        notice << tr(
            "The benchmarks measure bandwidth, latency and compute throughput against the device's theoretical "
            "peaks. They take a few seconds and up to half of the free memory.");
    } else {
        setConclusion({tr("This snapshot holds no results for the device.")});
    }
    if (const auto earlier
        = isLive ? context.session()->earlierResultsOf(context.device->id) : history::EarlierResults();
        !earlier.results.isEmpty())
        notice << whenMeasured(earlier);
    if (isUnmeasured && !sets.isEmpty())
        notice << tr("The results below are of other devices, which are chosen under \"Compare with\".");
    m_notice->setMessages(notice);
}

QStringList BenchmarksPage::viewNames() const
{
    return BenchmarkViews::viewNames();
}

void BenchmarksPage::showView(const QString& name)
{
    m_views->showView(name);
}

bool BenchmarksPage::search(const QString& text, WithoutMatch otherwise)
{
    if (m_views->table().search(text, otherwise) && std::exchange(m_searched, text) != text)
        m_views->showView("table");
    return m_views->table().isVisible();
}

void BenchmarksPage::presentAgain()
{
    const Document* document = m_workspace->document(m_selection.document);
    if (const Device* device = document ? document->snapshot.device(m_selection.deviceId) : nullptr)
        present({*document, device});
}

/// Returns the results to show, and offers every other device that has results as an overlay.
QList<ResultSet> BenchmarksPage::chooseSets()
{
    QList<ChoiceButton::Choice> others;
    QMap<QString, QList<ResultSet>> byKey;
    for (const Document& document : m_workspace->documents()) {
        for (const Device& device : document.snapshot.devices) {
            const QString key = keyOf({document.id, device.id});
            const history::EarlierResults earlier
                = document.isLive() ? document.session->earlierResultsOf(device.id) : history::EarlierResults();
            byKey[key]
                = resultSets(runName(document, device), document.snapshot.benchmarksOf(device.id) + earlier.results);
            if (!byKey[key].isEmpty() && key != keyOf(m_selection))
                others << ChoiceButton::Choice{key, runName(document, device)};
        }
    }
    m_overlay->setChoices(others);
    m_overlay->setHidden(others.isEmpty());

    QList<ResultSet> sets = byKey.value(keyOf(m_selection));
    for (const QString& key : m_overlay->chosen()) {
        for (ResultSet set : byKey.value(key)) {
            set.isOverlay = true;
            sets << set;
        }
    }
    return sets;
}

} // namespace dieshot
