#pragma once

#include "core/model/benchmark.h"
#include "ui/charts/chart.h"

class QCPBars;

namespace dieshot {

/// Measured bandwidths as bars in front of their theoretical limits.
class BenchmarkChart final : public Chart
{
    Q_OBJECT

public:
    BenchmarkChart();

    /// Draws the trustworthy ones, and returns how many those are.
    qsizetype setResults(const QList<BenchmarkResult>& results);

private:
    void colourData() override;

    QList<BenchmarkResult> m_results;
    QCPBars* m_limits;
    QCPBars* m_measured;
};

} // namespace dieshot
