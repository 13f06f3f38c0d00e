#include "ui/charts/benchmark_chart.h"

#include "core/analysis/summary.h"
#include "ui/theme.h"

#include <qcustomplot.h>

namespace dieshot {

BenchmarkChart::BenchmarkChart()
    : Chart(tr("Measured bandwidth beside the limit")),
      m_limits(new QCPBars(plot().yAxis, plot().xAxis)),
      m_measured(new QCPBars(plot().yAxis, plot().xAxis))
{
    m_limits->setName(tr("Theoretical limit"));
    m_measured->setName(tr("Measured"));
    for (QCPBars* bars : {m_limits, m_measured}) {
        bars->setWidth(0.56);
        bars->setPen(Qt::NoPen);
    }
    plot().yAxis->setRangeReversed(true);
    plot().yAxis->grid()->setVisible(false);
    recolour();
}

qsizetype BenchmarkChart::setResults(const QList<BenchmarkResult>& results)
{
    QList<BenchmarkResult> drawn = results;
    drawn.removeIf(
        [](const BenchmarkResult& result) { return !result.isTrustworthy() || result.unit != Unit::BytesPerSecond; });
    if (std::exchange(m_results, drawn) == drawn)
        return drawn.size();

    double longest = 0;
    for (const BenchmarkResult& result : std::as_const(drawn))
        longest = std::max({longest, result.outcome->value, result.peak.value_or(0)});
    const Scale scale = scaleFor(longest, Unit::BytesPerSecond);

    m_limits->data()->clear();
    m_measured->data()->clear();
    plot().clearItems();
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    double place = 0;
    for (const BenchmarkResult& result : std::as_const(drawn)) {
        const BenchmarkRow row = benchmarkRow(result);
        names->addTick(++place, row.label);
        m_measured->addData(place, result.outcome->value / scale.factor);
        if (result.peak)
            m_limits->addData(place, *result.peak / scale.factor);
        auto* figure = new QCPItemText(&plot());
        figure->setText(result.peak ? row.value + " · " + row.share : row.value);
        figure->setFont(font());
        figure->setPadding({8, 0, 0, 0});
        figure->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        figure->position->setCoords(std::max(result.outcome->value, result.peak.value_or(0)) / scale.factor, place);
        figure->setClipToAxisRect(false);
    }
    plot().yAxis->setTicker(names);
    plot().yAxis->setRange(0.4, place + 0.6);
    plot().xAxis->setRange(0, 1.001 * longest / scale.factor);
    plot().xAxis->setLabel(scale.symbol);
    plot().axisRect()->setMinimumMargins({15, 5, fontMetrics().horizontalAdvance("00000 GB/s · 100.0%") + 16, 15});
    recolour();
    return drawn.size();
}

void BenchmarkChart::colourData()
{
    m_limits->setBrush(theme::faint(palette()));
    m_measured->setBrush(theme::accent(palette()));
    plot().yAxis->setTickLabelColor(palette().color(QPalette::Text));
    for (int i = 0; i < plot().itemCount(); ++i) {
        if (auto* figure = qobject_cast<QCPItemText*>(plot().item(i)))
            figure->setColor(palette().color(QPalette::Text));
    }
}

} // namespace dieshot
