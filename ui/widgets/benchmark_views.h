#pragma once

#include "core/present/benchmark_plots.h"

#include <QWidget>

class QComboBox;
class QStackedWidget;
class QTabBar;
class QVBoxLayout;

namespace dieshot {

class Banner;
class BenchmarkChart;
class KeyedTreeModel;
class LineChart;
class TreeView;

/// Benchmark results as a table and as charts, one view at a time.
class BenchmarkViews : public QWidget
{
    Q_OBJECT

public:
    /// `corner` stands beside the views' tabs.
    explicit BenchmarkViews(QWidget* corner);

    void setResults(const QList<ResultSet>& sets);

    static QStringList viewNames();
    void showView(const QString& name);
    TreeView& table() const { return *m_tableView; }

private:
    enum View { Summary, Table, Samples, Latency, Transfers, Roofline, BurnIn };

    void updateView();
    void updateTable();
    QList<LinePlot> plotsOf(View view);

    QList<ResultSet> m_sets;
    QTabBar* m_tabs;
    QComboBox* m_sampledTest;
    QStackedWidget* m_stack;
    KeyedTreeModel* m_table;
    TreeView* m_tableView;
    Banner* m_nothing;
    Banner* m_troubles;
    BenchmarkChart* m_bars;
    QVBoxLayout* m_chartColumn;
    QList<LineChart*> m_charts;
};

} // namespace dieshot
