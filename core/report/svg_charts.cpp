#include "core/report/svg_charts.h"

#include "core/analysis/benchmark_rows.h"
#include "core/model/catalog.h"

#include <QPointF>
#include <QRectF>
#include <QXmlStreamWriter>

namespace dieshot::svg {
namespace {

constexpr double width = 760;

QString coordinate(double value)
{
    return QString::number(value, 'f', 1);
}

/// Every text goes through an XML writer, so it stays text.
class Canvas
{
public:
    Canvas(double height, const QString& description) : m_writer(&m_markup)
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

QString clockTime(double seconds)
{
    return QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds), Qt::UTC).toString("HH:mm:ss 'UTC'");
}

} // namespace

QString lines(const LinePlot& plot, double height)
{
    if (plot.curves.isEmpty())
        return {};
    constexpr qsizetype colours = 6;
    const auto styleOf = [](const Curve& curve) {
        return QString("line c%1").arg(curve.colour % colours) + (curve.isDashed ? QString(" dashed") : QString());
    };
    const bool hasLegend = plot.curves.size() > 1;
    const QRectF area(95, hasLegend ? 30 : 10, width - 125, height);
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

    Canvas canvas(area.bottom() + (plot.x.title.isEmpty() ? 26 : 44), plot.title);
    for (const auto& [value, label] : y.ticks) {
        canvas.box({area.left(), place({x.low, value}).y(), area.width(), 1}, "track");
        canvas.text(place({x.low, value}) + QPointF(-8, 4), "end", label);
    }
    for (const auto& [value, label] : x.ticks)
        canvas.text(place({value, y.low}) + QPointF(0, 18), "middle", label);
    if (!plot.x.title.isEmpty())
        canvas.text({area.center().x(), area.bottom() + 38}, "middle", plot.x.title);

    double legendStart = area.left();
    for (const Curve& curve : plot.curves) {
        QString commands;
        bool isJoined = false;
        for (const QPointF& point : curve.points) {
            const QPointF at = place(point);
            const bool isKnown = std::isfinite(at.x() + at.y());
            if (isKnown)
                commands += (isJoined ? u'L' : u'M') + coordinate(at.x()) + u' ' + coordinate(at.y());
            isJoined = isKnown;
        }
        canvas.path(styleOf(curve), commands);
        if (hasLegend) {
            canvas.path(styleOf(curve), QString("M%1 10h18").arg(coordinate(legendStart)));
            canvas.text({legendStart + 23, 14}, "start", curve.name);
            legendStart += 40 + 6.5 * static_cast<double>(curve.name.size());
        }
    }
    for (const auto& [point, text] : plot.notes)
        canvas.text(place(point) - QPointF(0, 5), "end", text);
    return canvas.finish();
}

QString benchmarkBars(const QList<BenchmarkResult>& results)
{
    QList<BenchmarkResult> measured = results;
    measured.removeIf([](const BenchmarkResult& result) { return !result.isTrustworthy() || !result.shareOfPeak(); });
    if (measured.isEmpty())
        return {};

    constexpr double rowHeight = 24;
    constexpr double left = 150;
    constexpr double span = width - left - 270;
    Canvas canvas(rowHeight * static_cast<double>(measured.size()), "Measured rates beside their theoretical limits");
    double top = 0;
    for (const BenchmarkResult& result : measured) {
        const BenchmarkRow row = benchmarkRow(result);
        const auto bar
            = [&](double share) { return QRectF(left, top + 4, span * std::min(share, 1.0), rowHeight - 8); };
        canvas.text({left - 10, top + 16}, "end", row.label);
        canvas.box(bar(1), "track");
        canvas.box(bar(*result.shareOfPeak()),
                   result.verdict() == Verdict::Normal ? QString("used") : QString("reserved"));
        canvas.text({left + span + 10, top + 16}, "start",
                    QString("%1 · %2 of %3").arg(row.value, row.share, row.peak));
        top += rowHeight;
    }
    return canvas.finish();
}

QString memoryBar(const Properties& properties)
{
    const auto total = properties.number("memory.total"_key);
    if (!total || *total <= 0 || !properties.number("memory.used"_key))
        return {};
    Canvas canvas(48, "How the memory is divided");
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

QString memoryHistory(const History& history, const QString& deviceId)
{
    constexpr double anHour = 3600;
    const History::View view{history.latest() - anHour, history.latest(), 0.05};
    const std::vector<History::Point> samples = history.series(deviceId, "memory.used"_key, view);
    float ceiling = 0;
    for (const Key& key : {"memory.used"_key, "memory.total"_key}) {
        for (const History::Point& point : history.series(deviceId, key, view))
            ceiling = std::fmax(ceiling, point.high);
    }
    if (samples.size() < 2 || ceiling <= 0)
        return {};

    const QRectF plot(80, 10, width - 81, 150);
    Canvas canvas(plot.bottom() + 24, "Used memory over time");
    for (const double share : {0.0, 0.5, 1.0}) {
        const double y = plot.bottom() - share * plot.height();
        canvas.box({plot.left(), y, plot.width(), 1}, "track");
        canvas.text({plot.left() - 8, y + 4}, "end", formatNumber(share * ceiling, Unit::Bytes));
    }
    const double start = samples.front().time;
    const double end = samples.back().time;
    canvas.text({plot.left(), plot.bottom() + 20}, "start", clockTime(start));
    canvas.text({plot.right(), plot.bottom() + 20}, "end", clockTime(end));

    QString commands;
    bool isJoined = false;
    for (const History::Point& sample : samples) {
        if (!std::isnan(sample.mean)) {
            commands += (isJoined ? u'L' : u'M')
                + coordinate(plot.left() + plot.width() * (sample.time - start) / (end - start)) + u' '
                + coordinate(plot.bottom() - plot.height() * sample.mean / ceiling);
        }
        isJoined = !std::isnan(sample.mean);
    }
    canvas.path("line", commands);
    return canvas.finish();
}

} // namespace dieshot::svg
