#pragma once

#include "core/present/benchmark_plots.h"
#include "ui/pages/page.h"

namespace dieshot {

class Banner;
class BenchmarkControls;
class BenchmarkViews;
class ChoiceButton;

/// Runs benchmarks, and shows a device's results as they arrive, with those of other devices and saved runs over them.
class BenchmarksPage : public Page
{
    Q_OBJECT

public:
    explicit BenchmarksPage(Workspace& workspace);

    void present(const PageContext& context) override;
    QStringList viewNames() const override;
    void showView(const QString& name) override;
    bool search(const QString& text, WithoutMatch otherwise) override;

private:
    void presentAgain();
    QList<ResultSet> chooseSets();

    const Workspace* m_workspace;
    Selection m_selection;
    /// The text for which the search last turned to the table.
    QString m_searched;
    BenchmarkControls* m_controls;
    Banner* m_notice;
    ChoiceButton* m_overlay;
    BenchmarkViews* m_views;
};

} // namespace dieshot
