#include "ui/charts/memory_chart.h"

#include "ui/theme.h"

#include <qcustomplot.h>

namespace dieshot {

MemoryChart::MemoryChart()
    : Chart(tr("Memory over time")),
      m_used(plot().addGraph()),
      m_reserved(plot().addGraph()),
      m_total(plot().addGraph())
{
    m_used->setName(tr("Used memory"));
    m_reserved->setName(tr("Reserved by the driver"));
    m_total->setName(tr("Total"));
    const auto clock = QSharedPointer<QCPAxisTickerDateTime>::create();
    clock->setDateTimeFormat("HH:mm:ss");
    clock->setTickCount(6);
    plot().xAxis->setTicker(clock);
    recolour();
}

void MemoryChart::setSamples(const History::Samples& samples)
{
    double ceiling = 0;
    for (const MemorySample& sample : samples)
        ceiling = std::max({ceiling, sample.total.value_or(0), sample.used.value_or(0)});
    const Scale scale = scaleFor(ceiling, Unit::Bytes);

    const auto draw = [&](QCPGraph* graph, std::optional<double> MemorySample::* member) {
        QList<QCPGraphData> points;
        bool hasAny = false;
        for (const MemorySample& sample : samples) {
            points << QCPGraphData(sample.time, (sample.*member).value_or(qQNaN()) / scale.factor);
            hasAny = hasAny || (sample.*member).has_value();
        }
        graph->data()->set(points, true);
        graph->removeFromLegend();
        if (hasAny)
            graph->addToLegend();
    };
    draw(m_used, &MemorySample::used);
    draw(m_reserved, &MemorySample::reserved);
    draw(m_total, &MemorySample::total);

    // The chart fills from the left for a minute, and then widens to all that is kept.
    constexpr double shortestSpanSeconds = 60;
    const double start
        = samples.empty() ? static_cast<double>(QDateTime::currentSecsSinceEpoch()) : samples.front().time;
    plot().xAxis->setRange(start, std::max(start + shortestSpanSeconds, samples.empty() ? 0 : samples.back().time));
    plot().yAxis->setRange(0, ceiling > 0 ? 1.05 * ceiling / scale.factor : 1);
    plot().yAxis->setTickLabels(ceiling > 0);
    plot().yAxis->setLabel(ceiling > 0 ? scale.symbol : QString());
    plot().replot(QCustomPlot::rpQueuedReplot);
}

QList<double> MemoryChart::plottedUse() const
{
    QList<double> values;
    for (const QCPGraphData& point : *m_used->data())
        values << point.value;
    return values;
}

void MemoryChart::colourData()
{
    QColor fill = theme::accent(palette());
    m_used->setPen(QPen(fill, 2));
    fill.setAlpha(50);
    m_used->setBrush(fill);
    m_reserved->setPen(QPen(theme::caution(), 1.5));
    m_total->setPen(QPen(theme::dim(palette()), 1, Qt::DashLine));
}

} // namespace dieshot
