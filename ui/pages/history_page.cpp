#include "ui/pages/history_page.h"

#include "core/present/conclusions.h"
#include "core/present/inventory_sections.h"
#include "ui/base/theme.h"
#include "ui/charts/line_chart.h"
#include "ui/models/section_model.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/inventory_dialogs.h"
#include "ui/widgets/timeline.h"
#include "ui/widgets/tree_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>

namespace dieshot {

using inventory::Place;
using inventory::StoredHistory;
using inventory::Time;

namespace {

QString whatChanged(const StoredHistory& history)
{
    if (history.changes.isEmpty())
        return HistoryPage::tr("No scan has found a change.");
    return counted(history.changes.size(), HistoryPage::tr("Scans have found 1 change, on %2."),
                   HistoryPage::tr("Scans have found %1 changes, the latest on %2."))
        .arg(inventory::localText(history.changes.last().at));
}

} // namespace

HistoryPage::HistoryPage(Workspace& workspace)
    : Page("history", tr("History"), Scope::Both),
      m_workspace(&workspace),
      m_notice(new Banner(Panel::Tone::Information)),
      m_add(new QPushButton(tr("&Add to the inventory"))),
      m_timeline(new Timeline),
      m_period(new QComboBox),
      m_scanTools(new QWidget),
      m_scan(new QComboBox),
      m_compare(new QPushButton(tr("Co&mpare with the latest"))),
      m_model(new SectionModel(inventory::changeSection({}).columns, this)),
      m_changes(new TreeView(m_model, tr("Changes"))),
      m_benchmark(new QComboBox),
      m_trend(new LineChart)
{
    for (const auto& [title, since] : {std::pair<QString, QString>{tr("The last 7 days"), "7d"},
                                       {tr("The last 30 days"), "30d"},
                                       {tr("The last year"), "1y"},
                                       {tr("All time"), "100y"}})
        m_period->addItem(title, since);
    m_period->setCurrentIndex(1);
    m_period->setAccessibleName(tr("Period"));
    m_scan->setAccessibleName(tr("Scan"));
    m_scan->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_benchmark->setAccessibleName(tr("Benchmark to follow"));
    m_benchmark->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_trend->setAccessibleName(tr("Benchmark trend"));
    m_changes->setRootIsDecorated(false);
    m_changes->setEmptyText(tr("No change was recorded."));
    m_changes->header()->setResizeContentsPrecision(100);

    auto* open = new QPushButton(tr("&Open"));
    auto* tools = new QHBoxLayout(m_scanTools);
    tools->setContentsMargins({});
    for (QWidget* widget :
         std::initializer_list<QWidget*>{theme::label(theme::TextRole::Dim, tr("Scan")), m_scan, open, m_compare})
        tools->addWidget(widget);
    tools->addStretch();

    QVBoxLayout* column = makeColumn();
    column->setSpacing(8);
    column->addWidget(m_notice);
    column->addWidget(m_add, 0, Qt::AlignLeft);
    column->addWidget(m_period, 0, Qt::AlignLeft);
    column->addWidget(m_timeline);
    column->addWidget(m_scanTools);
    column->addWidget(m_changes, 1);
    column->addWidget(m_benchmark, 0, Qt::AlignLeft);
    column->addWidget(m_trend, 1);

    connect(m_add, &QPushButton::clicked, this, [this] {
        if (const Document* document = m_workspace->document(m_selection.document))
            addToInventory(this, m_workspace->lab(), *document);
    });
    connect(m_period, &QComboBox::currentIndexChanged, this, &HistoryPage::ask);
    connect(m_timeline, &Timeline::picked, this, &HistoryPage::pickScanNear);
    connect(m_scan, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_timeline->setMark(index < 0 ? std::nullopt : std::optional(m_scan->currentData().toLongLong()));
        m_compare->setEnabled(index > 0);
    });
    connect(open, &QPushButton::clicked, this, [this] { openScan(false); });
    connect(m_compare, &QPushButton::clicked, this, [this] { openScan(true); });
    connect(m_benchmark, &QComboBox::currentIndexChanged, this, &HistoryPage::showTrend);
}

bool HistoryPage::suits(const QList<Selection>& selections) const
{
    return selections.size() == 1 && !selections.first().isBuild() && !selections.first().isLiveLab()
        && m_workspace->lab().isOpen();
}

void HistoryPage::present(const PageContext& context)
{
    const bool isOther = std::exchange(m_selection, context.selections.first()) != m_selection || m_revision < 0;
    if (isOther)
        showHistory({});
    if (std::exchange(m_revision, m_workspace->lab().revision()) != m_workspace->lab().revision() || isOther)
        ask();
}

bool HistoryPage::search(const QString& text, WithoutMatch otherwise)
{
    m_changes->search(text, otherwise);
    return true;
}

void HistoryPage::ask()
{
    const Document* document = m_workspace->document(m_selection.document);
    if (!document)
        return;
    Lab& lab = m_workspace->lab();
    const auto pending = m_selection.isInventory()
        ? lab.changesSince(inventory::parseSpan(m_period->currentData().toString())->first)
        : lab.historyOf(document->snapshot, m_selection.deviceId);
    whenReady(pending, this, [this, asked = m_selection](const Lab::Answer<StoredHistory>& history) {
        if (asked != m_selection)
            return;
        showHistory(history.value_or(StoredHistory()));
        m_add->setVisible(history && history->scans.isEmpty() && !asked.isInventory());
        if (!history)
            m_notice->setMessages({history.error().message()});
        else if (!m_add->isHidden())
            setConclusion({tr("It is not in the inventory, so it has no history yet.")});
        else
            setConclusion({whatChanged(*history)});
    });
}

void HistoryPage::showHistory(const StoredHistory& history)
{
    m_history = history;
    setConclusion({});
    m_notice->setMessages({});
    m_add->hide();
    m_period->setVisible(m_selection.isInventory());
    m_scanTools->setVisible(!history.scans.isEmpty());
    m_scan->clear();
    QList<Time> times;
    for (const Place& place : history.scans) {
        times << place.at;
        m_scan->insertItem(0, inventory::localText(place.at) + " · " + place.host + " · " + place.tools, place.at);
    }
    m_scan->setCurrentIndex(0);
    m_timeline->setEvents(times, history.changes);
    showChanges();

    const QVariant followed = m_benchmark->currentData();
    m_benchmark->clear();
    for (const inventory::Trend& trend : history.trends) {
        if (m_benchmark->findData(trend.benchmark) < 0)
            m_benchmark->addItem(benchmarkLabel(trend.benchmark), trend.benchmark);
    }
    m_benchmark->setCurrentIndex(std::max(0, m_benchmark->findData(followed)));
    m_benchmark->setVisible(!history.trends.isEmpty());
    m_trend->setVisible(!history.trends.isEmpty());
}

/// Fills the table of changes, the latest first.
void HistoryPage::showChanges()
{
    constexpr qsizetype mostShown = 2000;
    Section changes = inventory::changeSection(m_history.changes.last(std::min(m_history.changes.size(), mostShown)),
                                               m_history.edits);
    if (m_history.changes.size() > mostShown || changes.rows.size() > mostShown)
        m_notice->setMessages(
            {tr("The table holds the latest %1 changes; `dieshot-cli inventory changes` lists all.").arg(mostShown)});
    changes.rows = changes.rows.last(std::min(changes.rows.size(), mostShown));
    std::ranges::reverse(changes.rows);
    m_model->setSection(changes);
    m_changes->setColumnHidden(2, m_history.card.has_value());
    for (int column = 0; column + 1 < m_model->columnCount(); ++column)
        m_changes->resizeColumnToContents(column);
}

void HistoryPage::showTrend()
{
    LinePlot plot{
        m_benchmark->currentText(), {.title = tr("Date of the run"), .isDate = true}, {m_benchmark->currentText()}};
    for (const inventory::Trend& trend : std::as_const(m_history.trends)) {
        if (trend.benchmark != m_benchmark->currentData())
            continue;
        Curve curve{tr("Card %1 via %2").arg(QString::number(trend.card), trend.via), {}, plot.curves.size()};
        for (const auto& [at, value] : trend.points)
            curve.points << QPointF(static_cast<double>(at), value);
        plot.y.unit = trend.unit;
        plot.curves << curve;
    }
    m_trend->setPlot(plot);
}

void HistoryPage::pickScanNear(Time time)
{
    const QList<Place>& scans = m_history.scans;
    const auto nearest
        = std::ranges::min_element(scans, {}, [time](const Place& place) { return std::abs(place.at - time); });
    m_scan->setCurrentIndex(static_cast<int>(scans.end() - nearest - 1));
}

void HistoryPage::openScan(bool andLatest)
{
    const QList<Place>& scans = m_history.scans;
    QList<Place> places{scans[scans.size() - 1 - m_scan->currentIndex()]};
    if (andLatest)
        places << scans.last();
    m_workspace->openStored(m_workspace->lab().scansAt(places));
}

} // namespace dieshot
