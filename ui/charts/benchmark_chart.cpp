#include "ui/charts/benchmark_chart.h"

#include "core/present/benchmark_bars.h"
#include "ui/base/theme.h"
#include "ui/charts/plotting.h"

namespace dieshot {

BenchmarkChart::BenchmarkChart() : Chart(tr("Benchmark results against their peaks"))
{
    plot().yAxis->setRangeReversed(true);
    plot().yAxis->setVisible(false);
    plot().yAxis->grid()->setVisible(false);
    const auto percent = QSharedPointer<QCPAxisTickerText>::create();
    for (const int tick : {0, 25, 50, 75, 100})
        percent->addTick(tick / 100.0, QString("%1%").arg(tick));
    plot().xAxis->setTicker(percent);
    plot().xAxis->setLabel(tr("Percent of the theoretical peak"));
    plot().xAxis->setRange(0, 1.001);
    recolour();
}

qsizetype BenchmarkChart::setResults(const QList<ResultSet>& sets)
{
    if (std::exchange(m_sets, sets) == sets)
        return m_tests;
    const BenchmarkBars chart = benchmarkBars(sets);
    plot().clearPlottables();
    plot().clearItems();
    constexpr double barShare = 0.78; // Of a line's height.
    QCPBars* peaks = addBars(tr("Theoretical peak"), barShare);
    QList<QCPBars*> measured;
    for (const ResultSet& set : sets)
        measured << addBars(set.name, barShare);
    // Among several sets, colour must tell whose a bar is.
    QCPBars* low = addBars({}, barShare);
    low->removeFromLegend();

    m_tests = 0;
    double line = 0;
    int widestLabel = 0;
    int widestFigure = 0;
    for (const BenchmarkBars::Row& row : chart.rows) {
        const bool isHeading = row.bars.isEmpty();
        widestLabel = std::max(widestLabel, fontMetrics().horizontalAdvance(row.label));
        addText(row.label, 0, line + (isHeading ? 0.1 : static_cast<double>(row.bars.size() - 1) / 2), isHeading);
        for (const BenchmarkBars::Bar& bar : row.bars) {
            if (bar.peakLength)
                peaks->addData(line, *bar.peakLength);
            if (bar.length)
                (bar.isLow && sets.size() == 1 ? low : measured[bar.set])->addData(line, *bar.length);
            widestFigure = std::max(widestFigure, fontMetrics().horizontalAdvance(bar.figure));
            addText(bar.figure, 1, line++, false);
        }
        line += isHeading ? 1.1 : 0.3 * static_cast<double>(sets.size() > 1);
        m_tests += isHeading ? 0 : 1;
    }

    plot().yAxis->setRange(-0.5, line - 0.5);
    plot().xAxis->setVisible(chart.areSharesOfPeaks);
    plot().xAxis->grid()->setVisible(false);
    plot().axisRect()->setMinimumMargins({widestLabel + 28, 0, widestFigure + 20, 0});
    setCaption(chart.caption);
    setLegendVisible(needNames(sets));
    const double otherLines
        = 2 + (chart.areSharesOfPeaks ? 2.5 : 0) + (needNames(sets) ? plot().legend->rowCount() + 0.5 : 0);
    setMinimumHeight(qRound((line + otherLines) * fontMetrics().height()));
    setMaximumHeight(3 * minimumHeight() / 2);
    recolour();
    return m_tests;
}

QCPBars* BenchmarkChart::addBars(const QString& name, double thickness)
{
    auto* bars = new QCPBars(plot().yAxis, plot().xAxis);
    bars->setName(name);
    bars->setWidth(thickness);
    bars->setPen(Qt::NoPen);
    return bars;
}

void BenchmarkChart::addText(const QString& text, double side, double line, bool isHeading)
{
    auto* item = new QCPItemText(&plot());
    QFont own = font();
    own.setBold(isHeading);
    item->setText(text);
    item->setFont(own);
    item->setPadding({isHeading ? 0 : 10, 0, 0, 0});
    item->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    if (side == 0)
        item->position->setTypeX(QCPItemPosition::ptAbsolute);
    item->position->setCoords(side, line);
    item->setClipToAxisRect(false);
}

void BenchmarkChart::colourData()
{
    const int count = plot().plottableCount();
    for (int i = 0; i < count; ++i) {
        const QColor ofSet = i == count - 1 ? theme::caution() : theme::series(std::max(0, i - 1), palette());
        plot().plottable(i)->setBrush(i == 0 ? theme::faint(palette()) : ofSet);
    }
}

} // namespace dieshot
