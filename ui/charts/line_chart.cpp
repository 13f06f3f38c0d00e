#include "ui/charts/line_chart.h"

#include "ui/base/theme.h"
#include "ui/charts/plotting.h"

namespace dieshot {
namespace {

void setUp(QCPAxis& axis, const PlotAxis& kind, const AxisScale& scale)
{
    const auto ticks = QSharedPointer<QCPAxisTickerText>::create();
    for (const auto& [value, label] : scale.ticks)
        ticks->addTick(value, label);
    axis.setScaleType(kind.isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis.setTicker(ticks);
    axis.setRange(scale.low, scale.high);
    axis.setLabel(kind.title);
}

} // namespace

LineChart::LineChart() : Chart({})
{
    plot().axisRect()->setMinimumMargins({fontMetrics().horizontalAdvance("0000 TFLOP/s") + 30, 5, 30, 15});
    recolour();
}

void LineChart::setPlot(const LinePlot& content)
{
    if (std::exchange(m_content, content) == content)
        return;
    setAccessibleName(content.title);
    plot().clearGraphs();
    plot().clearItems();
    setUp(*plot().xAxis, content.x, scaleOfX(content));
    setUp(*plot().yAxis, content.y, scaleOfY(content));
    setCaption(content.caption);
    for (const Curve& curve : content.curves) {
        QCPGraph* graph = plot().addGraph();
        graph->setName(curve.name);
        if (content.x.isDate)
            graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, 5));
        for (const QPointF& point : curve.points)
            graph->addData(point.x(), point.y());
    }
    for (const auto& [point, text] : content.notes) {
        auto* note = new QCPItemText(&plot());
        note->setText(text);
        note->setFont(font());
        note->setPadding({0, 0, 0, 3});
        note->setPositionAlignment(Qt::AlignRight | Qt::AlignBottom);
        note->position->setCoords(point);
        note->setClipToAxisRect(false);
    }
    setLegendVisible(content.hasLegend());
    recolour();
}

void LineChart::colourData()
{
    for (int i = 0; i < plot().graphCount(); ++i)
        plot().graph(i)->setPen(QPen(theme::series(m_content.curves[i].colour, palette()), 2,
                                     m_content.curves[i].isDashed ? Qt::DashLine : Qt::SolidLine));
}

} // namespace dieshot
