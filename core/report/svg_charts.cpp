#include "core/report/svg_charts.h"

#include "core/model/catalog.h"

#include <QPointF>
#include <QRectF>
#include <QXmlStreamWriter>

namespace dieshot::svg {
namespace {

QString coordinate(double value)
{
    return QString::number(value, 'f', 1);
}

/// An estimate, since the reader's browser chooses the font.
double widthOf(const QString& text)
{
    return 6.5 * static_cast<double>(text.size());
}

/// Every text goes through an XML writer, so it stays text.
class Canvas
{
public:
    Canvas(double width, double height, const QString& description) : m_writer(&m_markup)
    {
        m_writer.writeStartElement("svg");
        m_writer.writeAttribute("viewBox", QString("0 0 %1 %2").arg(coordinate(width), coordinate(height)));
        m_writer.writeAttribute("role", "img");
        m_writer.writeAttribute("aria-label", description);
    }

    void box(const QRectF& area, const QString& style)
    {
        element("rect", style,
                {{"x", area.x()}, {"y", area.y()}, {"width", std::max(0.0, area.width())}, {"height", area.height()}});
        m_writer.writeEndElement();
    }

    void text(QPointF at, const QString& style, const QString& content)
    {
        element("text", style, {{"x", at.x()}, {"y", at.y()}});
        m_writer.writeCharacters(content);
        m_writer.writeEndElement();
    }

    void path(const QString& style, const QString& commands)
    {
        element("path", style, {});
        m_writer.writeAttribute("d", commands);
        m_writer.writeEndElement();
    }

    QString finish()
    {
        m_writer.writeEndElement();
        return m_markup;
    }

private:
    void element(const QString& name, const QString& style, const QList<std::pair<QString, double>>& numbers)
    {
        m_writer.writeStartElement(name);
        m_writer.writeAttribute("class", style);
        for (const auto& [attribute, value] : numbers)
            m_writer.writeAttribute(attribute, coordinate(value));
    }

    QString m_markup;
    QXmlStreamWriter m_writer;
};

/// Where each curve's entry in the legend starts.
QList<QPointF> legendPlaces(const LinePlot& plot, double left, double width)
{
    QList<QPointF> places;
    QPointF next(left, 10);
    for (const Curve& curve : plot.hasLegend() ? plot.curves : QList<Curve>()) {
        const double length = 40 + widthOf(curve.name);
        if (next.x() > left && next.x() + length > width)
            next = {left, next.y() + 16};
        places << next;
        next.rx() += length;
    }
    return places;
}

/// The commands of an SVG path through the points, with a gap at each one that is not finite.
QString pathThrough(const QList<QPointF>& points)
{
    const auto isKnown
        = [&](qsizetype i) { return i >= 0 && i < points.size() && std::isfinite(points[i].x() + points[i].y()); };
    QString commands;
    for (qsizetype i = 0; i < points.size(); ++i) {
        if (!isKnown(i))
            continue;
        commands += (isKnown(i - 1) ? u'L' : u'M') + coordinate(points[i].x()) + u' ' + coordinate(points[i].y());
        if (!isKnown(i - 1) && !isKnown(i + 1)) // No line reaches it, so it gets a short one of its own.
            commands += "m-1.5 0h3";
    }
    return commands;
}

/// Each text ends at its point. One that would cover another is left out, since the results above have every value.
void writeLabels(Canvas& canvas, const QList<std::pair<QPointF, QString>>& labels)
{
    QList<QRectF> written;
    for (const auto& [end, text] : labels) {
        const QRectF room(end - QPointF(widthOf(text), 11), end);
        if (std::ranges::none_of(written, [&](const QRectF& other) { return other.intersects(room); })) {
            canvas.text(end, "end", text);
            written << room;
        }
    }
}

} // namespace

QString lines(const LinePlot& plot, double height, double width)
{
    if (plot.curves.isEmpty())
        return {};
    constexpr qsizetype colours = 8;
    const auto styleOf = [](const Curve& curve) {
        return QString("line c%1").arg(curve.colour < 0 ? colours : curve.colour % colours)
            + (curve.isDashed ? QString(" dashed") : QString());
    };
    const double left = width < wholePage ? 64 : 95;
    const double right = width < wholePage ? 12 : 30;
    QList<QPointF> legend = legendPlaces(plot, left, width);
    const QRectF area(left, legend.isEmpty() ? 10 : legend.last().y() + 20, width - left - right, height);
    const AxisScale x = scaleOfX(plot);
    const AxisScale y = scaleOfY(plot);
    const auto share = [](double value, const AxisScale& scale, const PlotAxis& axis) {
        return std::clamp(axis.isLogarithmic ? std::log(value / scale.low) / std::log(scale.high / scale.low)
                                             : value / scale.high,
                          0.0, 1.0);
    };
    const auto place = [&](const QPointF& point) {
        return QPointF(area.left() + area.width() * share(point.x(), x, plot.x),
                       area.bottom() - area.height() * share(point.y(), y, plot.y));
    };

    Canvas canvas(width, area.bottom() + (plot.x.title.isEmpty() ? 26 : 44), plot.title);
    for (const auto& [value, label] : y.ticks) {
        canvas.box({area.left(), place({x.low, value}).y(), area.width(), 1}, "track");
        canvas.text(place({x.low, value}) + QPointF(-8, 4), "end", label);
    }
    for (const auto& [value, label] : x.ticks)
        canvas.text(place({value, y.low}) + QPointF(0, 18), "middle", label);
    if (!plot.x.title.isEmpty())
        canvas.text({area.center().x(), area.bottom() + 38}, "middle", plot.x.title);

    for (const Curve& curve : plot.curves) {
        QList<QPointF> points;
        std::ranges::transform(curve.points, std::back_inserter(points), place);
        canvas.path(styleOf(curve), pathThrough(points));
        if (!legend.isEmpty()) {
            const QPointF at = legend.takeFirst();
            canvas.path(styleOf(curve), QString("M%1 %2h18").arg(coordinate(at.x()), coordinate(at.y())));
            canvas.text(at + QPointF(23, 4), "start", curve.name);
        }
    }
    QList<std::pair<QPointF, QString>> labels;
    for (const auto& [point, text] : plot.notes)
        labels.emplace_back(place(point) - QPointF(0, 5), text);
    writeLabels(canvas, labels);
    return canvas.finish();
}

QString memoryBar(const Properties& properties)
{
    const auto total = properties.number("memory.total"_key);
    if (!total || *total <= 0 || !properties.number("memory.used"_key))
        return {};
    constexpr double width = wholePage;
    Canvas canvas(width, 48, "How the memory is divided");
    canvas.box({0, 0, width, 20}, "track");
    double barEnd = 0;
    double legendStart = 0;
    for (const auto& [key, style] :
         {std::pair{"memory.used"_key, QString("used")}, std::pair{"memory.reserved"_key, QString("reserved")},
          std::pair{"memory.free"_key, QString("track")}}) {
        const auto bytes = properties.number(key);
        if (!bytes)
            continue;
        const double length = std::min(width * *bytes / *total, width - barEnd);
        if (style != "track")
            canvas.box({barEnd, 0, length, 20}, style);
        canvas.box({legendStart, 31, 11, 11}, style);
        canvas.text({legendStart + 17, 41}, "start", describe(key).label + ": " + formatProperty(properties, key));
        barEnd += length;
        legendStart += 220;
    }
    return canvas.finish();
}

} // namespace dieshot::svg
