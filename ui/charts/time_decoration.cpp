#include "ui/charts/time_decoration.h"

#include "ui/base/theme.h"
#include "ui/charts/plotting.h"

namespace dieshot::decoration {
namespace {

QColor translucent(QColor colour, int alpha)
{
    colour.setAlpha(alpha);
    return colour;
}

/// Qt hands a translucent fill of 96 rows or more to other threads, and waking them takes longer than a narrow fill.
void fillNarrowRect(QPainter& painter, const QRect& area, const QColor& colour)
{
    constexpr int mostRows = 90;
    for (int top = area.top(); top <= area.bottom(); top += mostRows)
        painter.fillRect(area.left(), top, area.width(), std::min(mostRows, area.bottom() + 1 - top), colour);
}

/// One device's span is shaded, and among several devices its own curve is marked. A card at its power limit gets no
/// colour.
void drawThrottling(QPainter& painter, const TimePlot& plot, const TimePanel& panel, const QCPAxisRect& area,
                    const QPalette& palette)
{
    for (const ThrottledSpan& span : plot.throttling) {
        if (!span.isAlarm)
            continue;
        const int left = qFloor(std::max<double>(placeOf(area, span.from, 0).x(), area.left()));
        const int right = qCeil(std::min<double>(placeOf(area, span.to, 0).x(), area.right()));
        if (plot.isOneDevice) {
            painter.fillRect(left, area.top(), std::max(0, right - left), area.height(), throttleShade(palette, 0.87F));
            continue;
        }
        const auto curve = std::ranges::find(panel.curves, span.device, &TimeCurve::colour);
        for (int x = left; x < right && curve != panel.curves.end() && !curve->isHidden; ++x) {
            constexpr int reach = 5;
            const double time = area.axis(QCPAxis::atBottom)->pixelToCoord(x);
            if (const History::Point* point = pointAt(curve->points, time, std::max(plot.view.step, 1.0)))
                painter.fillRect(x, qRound(placeOf(area, time, point->mean).y()) - reach, 1, 2 * reach,
                                 throttleShade(palette, 0.6F));
        }
    }
}

/// Each part lies on those before it. They never reach above the whole, which drivers count in another way.
void drawParts(QPainter& painter, const TimePanel& panel, const QCPAxisRect& area, const QPalette& palette)
{
    const std::vector<History::Point>& whole = panel.curves.first().points;
    std::vector<float> floor(whole.size());
    painter.setPen(Qt::NoPen);
    for (const TimeCurve& part : panel.curves) {
        if (part.kind != TimeCurve::Kind::Part || part.isHidden)
            continue;
        painter.setBrush(theme::blend(colourOf(part, palette), palette.color(QPalette::Base), 0.35F));
        QPolygonF upper;
        QPolygonF lower;
        for (size_t i = 0; i <= whole.size(); ++i) {
            if (i == whole.size() || !whole[i].isKnown()) {
                std::ranges::reverse(lower);
                painter.drawPolygon(std::exchange(upper, {}) + std::exchange(lower, {}));
                continue;
            }
            lower << placeOf(area, whole[i].time, floor[i]);
            floor[i] = std::min(whole[i].mean, floor[i] + (part.points[i].isKnown() ? part.points[i].mean : 0));
            upper << placeOf(area, whole[i].time, floor[i]);
        }
    }
}

void drawRangesAndStrays(QPainter& painter, const TimePlot& plot, const TimeCurve& curve, bool withRanges,
                         const QCPAxisRect& area, const QPalette& palette)
{
    const QColor colour = colourOf(curve, palette);
    const auto isKnown = [&](size_t index) { return index < curve.points.size() && curve.points[index].isKnown(); };
    const auto place = [&](double time, float value) { return placeOf(area, time, value / curve.scale); };
    for (size_t i = 0; i < curve.points.size(); ++i) {
        const History::Point& point = curve.points[i];
        if (!isKnown(i))
            continue;
        if (!isKnown(i - 1) && !isKnown(i + 1)) // No line reaches it.
            painter.fillRect(QRectF(place(point.time, point.mean) - QPointF(1.5, 1.5), QSizeF(3, 3)), colour);
        if (withRanges && point.low < point.high) {
            const double start = std::floor(point.time / plot.view.step) * plot.view.step;
            const QRect range(place(start, point.high).toPoint(),
                              place(start + plot.view.step, point.low).toPoint() - QPoint(1, 0));
            fillNarrowRect(painter, range & area.outerRect(), translucent(colour, plot.isOneDevice ? 60 : 25));
        }
    }
}

} // namespace

QColor colourOf(const TimeCurve& curve, const QPalette& palette)
{
    return curve.kind == TimeCurve::Kind::Limit ? theme::dim(palette) : theme::series(curve.colour, palette);
}

QColor throttleShade(const QPalette& palette, float paleness)
{
    return theme::blend(theme::bad(palette), palette.color(QPalette::Base), paleness);
}

QPointF placeOf(const QCPAxisRect& area, double time, double value)
{
    return {area.axis(QCPAxis::atBottom)->coordToPixel(time), area.axis(QCPAxis::atLeft)->coordToPixel(value)};
}

void drawLabel(QPainter& painter, QPoint baseline, const Label& label, const QColor& ink)
{
    if (label.colour.isValid())
        painter.fillRect(baseline.x(), baseline.y() - swatchSize, swatchSize, swatchSize, label.colour);
    painter.setPen(ink);
    painter.drawText(baseline + QPoint(label.colour.isValid() ? swatchSize + spacing : 0, 0), label.text);
}

void drawBackdrop(QPainter& painter, const TimePlot& plot, const TimePanel& panel, const QCPAxisRect& area,
                  const QPalette& palette)
{
    painter.save();
    painter.setClipRect(area.rect().adjusted(0, 0, 2, 2));
    if (panel.marksThrottling)
        drawThrottling(painter, plot, panel, area, palette);
    for (const TimeCurve& curve : panel.curves) {
        if (curve.kind != TimeCurve::Kind::Part && !curve.isHidden)
            drawRangesAndStrays(painter, plot, curve, plot.showsRangesIn(panel), area, palette);
    }
    drawParts(painter, panel, area, palette);
    painter.restore();
}

} // namespace dieshot::decoration
