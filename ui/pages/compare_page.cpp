#include "ui/pages/compare_page.h"

#include "core/compare/comparison_rows.h"
#include "core/present/comparison_formats.h"
#include "core/present/conclusions.h"
#include "core/present/summary.h"
#include "ui/base/saving.h"
#include "ui/base/theme.h"
#include "ui/charts/benchmark_chart.h"
#include "ui/models/comparison_model.h"
#include "ui/state/report_export.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/comparison_table.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>

namespace dieshot {
namespace {

QList<ResultSet> resultSetsOf(const Comparison& comparison)
{
    QList<ResultSet> sets;
    for (const ComparedItem& column : comparison.columns) {
        const bool isOneOfItsName = std::ranges::count(comparison.columns, column.name(), &ComparedItem::name) == 1;
        ResultSet set{isOneOfItsName ? shortName(column.name()) : column.origin, {}};
        for (const ComparisonRow& row : comparison.rows) {
            if (const BenchmarkResult* result
                = row.isBenchmark() ? resultOf(column, row.info.key.section(u'.', 1)) : nullptr)
                set.results << *result;
        }
        if (!set.results.isEmpty())
            sets << set;
    }
    return sets;
}

} // namespace

ComparePage::ComparePage(Workspace& workspace)
    : Page("compare", tr("Compare"), Scope::Several),
      m_workspace(&workspace),
      m_views(new QTabBar),
      m_baseline(new QComboBox),
      m_onlyDifferences(new QCheckBox(tr("Only &differences"))),
      m_notice(new Banner(Panel::Tone::Information)),
      m_stack(new QStackedWidget),
      m_model(new ComparisonModel(this)),
      m_chart(new BenchmarkChart)
{
    m_views->addTab(tr("Table"));
    m_views->addTab(tr("Benchmark chart"));
    m_views->setDrawBase(false);
    m_views->setUsesScrollButtons(false);
    m_baseline->setMinimumWidth(80);
    m_views->setAccessibleName(tr("Views of the comparison"));
    m_baseline->setAccessibleName(tr("Baseline"));
    m_baseline->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_baseline->setMinimumContentsLength(32);
    m_onlyDifferences->setChecked(true);

    auto* table = new ComparisonTable(m_model);
    auto* copy = new QPushButton(tr("&Copy"));
    auto* save = new QPushButton(tr("E&xport…"));
    copy->setMenu(new QMenu(copy));
    copy->menu()->addActions(makeCopyActions());
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    table->addAction(tr("Copy &rows"), table, &ComparisonTable::copy);
    table->addActions(copy->menu()->actions());
    auto* scrolling = new QScrollArea;
    scrolling->setFrameShape(QFrame::NoFrame);
    scrolling->setWidgetResizable(true);
    scrolling->setAccessibleName(tr("Benchmark chart"));
    scrolling->setWidget(m_chart);
    m_stack->addWidget(table);
    m_stack->addWidget(scrolling);

    auto* tools = new QHBoxLayout;
    tools->addWidget(m_views);
    tools->addStretch();
    for (QWidget* widget : std::initializer_list<QWidget*>{theme::label(theme::TextRole::Dim, tr("Baseline")),
                                                           m_baseline, m_onlyDifferences, copy, save})
        tools->addWidget(widget);
    QVBoxLayout* column = makeColumn();
    column->setSpacing(6);
    column->addLayout(tools);
    column->addWidget(m_notice);
    column->addWidget(m_stack, 1);

    connect(m_views, &QTabBar::currentChanged, this, &ComparePage::updateView);
    connect(m_onlyDifferences, &QCheckBox::toggled, this, &ComparePage::updateView);
    connect(m_baseline, &QComboBox::currentIndexChanged, this, &ComparePage::compareAgain);
    connect(table->horizontalHeader(), &QHeaderView::sectionClicked, m_baseline, &QComboBox::setCurrentIndex);
    connect(save, &QPushButton::clicked, this, &ComparePage::exportRows);
}

QList<QAction*> ComparePage::makeCopyActions()
{
    QList<QAction*> actions;
    for (const auto& [title, format] :
         {std::pair{tr("Copy as &text"), &comparisonAsText}, {tr("Copy as &Markdown"), &comparisonAsMarkdown}}) {
        connect(actions.emplace_back(new QAction(title, this)), &QAction::triggered, this, [this, write = format] {
            if (m_all)
                QGuiApplication::clipboard()->setText(QString::fromUtf8(write(m_model->comparison())));
        });
    }
    return actions;
}

void ComparePage::present(const PageContext& context)
{
    m_selections = context.selections;
    compareAgain();
}

void ComparePage::compareAgain()
{
    const QList<ComparedItem> columns = m_workspace->comparedItems(m_selections);
    QStringList titles;
    for (const ComparedItem& column : columns)
        titles << (column.device() ? shortName(column.title()) : column.title());
    QStringList offered;
    for (int i = 0; i < m_baseline->count(); ++i)
        offered << m_baseline->itemText(i);
    if (titles != offered) {
        const QSignalBlocker quiet(m_baseline);
        const QString chosen = m_baseline->currentIndex() > 0 ? m_baseline->currentText() : QString();
        m_baseline->clear();
        m_baseline->addItems(titles);
        m_baseline->setCurrentIndex(std::max(0, m_baseline->findText(chosen)));
    }
    m_all = compare(columns, m_baseline->currentIndex());
    setConclusion(m_all ? comparisonConclusion(*m_all) : Conclusion());
    updateView();
}

void ComparePage::updateView()
{
    const bool showsChart = m_views->currentIndex() == 1;
    m_stack->setCurrentIndex(m_views->currentIndex());
    m_onlyDifferences->setEnabled(!showsChart);
    m_stack->setEnabled(m_all.has_value());
    for (QPushButton* button : findChildren<QPushButton*>())
        button->setEnabled(m_all.has_value());
    if (!m_all) {
        m_model->setComparison({});
        m_chart->hide();
        m_notice->setMessages({m_all.error()});
        return;
    }
    const Comparison found = m_all->matching(m_searched);
    const Comparison searched = found.rows.isEmpty() && m_withoutMatch == WithoutMatch::ShowAll ? *m_all : found;
    m_model->setComparison(m_onlyDifferences->isChecked() ? searched.differences() : searched);

    QStringList notice;
    if (showsChart)
        m_chart->setVisible(m_chart->setResults(resultSetsOf(searched)) > 0);
    if (searched.rows.isEmpty() || (!showsChart && m_model->rowCount() == 0))
        notice << m_model->comparison().whyEmpty;
    else if (showsChart && m_chart->isHidden())
        notice << tr("There are no measured rates to chart. Run the benchmarks on a device's own page.");
    m_notice->setMessages(notice);
}

bool ComparePage::search(const QString& text, WithoutMatch otherwise)
{
    if (text != m_searched || otherwise != m_withoutMatch) {
        m_searched = text;
        m_withoutMatch = otherwise;
        updateView();
    }
    return true;
}

void ComparePage::showView(const QString& name)
{
    m_views->setCurrentIndex(static_cast<int>(viewNames().indexOf(name)));
}

void ComparePage::exportRows()
{
    if (!m_all)
        return;
    askForFileToWrite(this, tr("Export comparison"), "comparison", {{tr("Web pages"), "html"}, {tr("Tables"), "csv"}},
                      [this, rows = m_model->comparison()](const QString& path, const FileForm& form) {
                          if (form.suffix == "html")
                              saveReport(this, *m_workspace, path, rows);
                          else
                              saveInBackground(this, path, [rows] { return comparisonAsCsv(rows); });
                      });
}

} // namespace dieshot
