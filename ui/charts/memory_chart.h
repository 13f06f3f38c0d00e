#pragma once

#include "core/monitor/history.h"
#include "ui/charts/chart.h"

class QCPGraph;

namespace dieshot {

/// Used and reserved memory over time, below the total. A missing reading is a gap.
class MemoryChart final : public Chart
{
    Q_OBJECT

public:
    MemoryChart();

    void setSamples(const History::Samples& samples);
    /// What is drawn as used memory, in the axis's unit; NaN is a gap.
    QList<double> plottedUse() const;

private:
    void colourData() override;

    QCPGraph* m_used;
    QCPGraph* m_reserved;
    QCPGraph* m_total;
};

} // namespace dieshot
