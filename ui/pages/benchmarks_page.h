#pragma once

#include "ui/pages/page.h"

class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace dieshot {

class Banner;
class BenchmarkChart;
class KeyedTreeModel;
class TreeView;

/// Runs a device's benchmarks, and shows the results as they arrive.
class BenchmarksPage : public Page
{
    Q_OBJECT

public:
    explicit BenchmarksPage(Workspace& workspace);

    void present(const Subject& subject) override;

private:
    void presentControls(const Subject& subject, const QList<BenchmarkResult>& results);

    Workspace* m_workspace;
    QString m_deviceId;
    QWidget* m_controls;
    QPushButton* m_run;
    QPushButton* m_cancel;
    QCheckBox* m_force;
    QProgressBar* m_progress;
    QLabel* m_activity;
    Banner* m_notice;
    BenchmarkChart* m_chart;
    KeyedTreeModel* m_results;
    TreeView* m_resultView;
};

} // namespace dieshot
