#pragma once

#include "core/present/benchmark_plots.h"
#include "ui/charts/chart.h"

class QCPBars;

namespace dieshot {

/// Draws benchmark results as grouped bars in front of their theoretical peaks.
class BenchmarkChart final : public Chart
{
    Q_OBJECT

public:
    BenchmarkChart();

    /// Draws the trustworthy results, and returns how many tests those are of.
    qsizetype setResults(const QList<ResultSet>& sets);

private:
    QCPBars* addBars(const QString& name, double thickness);
    /// `side` is 0 for the chart's left edge, and 1 for the end of the bars.
    void addText(const QString& text, double side, double line, bool isHeading);
    void colourData() override;

    QList<ResultSet> m_sets;
    qsizetype m_tests = 0;
};

} // namespace dieshot
