#include "core/report/monitor_plots.h"

#include "core/monitor/time_plot.h"

namespace dieshot {
namespace {

QString timeText(double seconds, const QString& form = "HH:mm:ss")
{
    return QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds), Qt::UTC).toString(form);
}

QStringList monitoredIds(const History& history, const Snapshot& snapshot)
{
    QMap<DeviceKind, QStringList> byKind;
    for (const Device& device : snapshot.devices) {
        if (history.hasAny(device.id))
            byKind[device.kind] << device.id;
    }
    return byKind.isEmpty() ? QStringList() : byKind.first();
}

double startOf(const TimePlot& plot)
{
    double start = plot.view.to;
    for (const TimePanel& panel : plot.panels) {
        for (const TimeCurve& curve : panel.curves)
            start = curve.points.empty() ? start : std::min(start, curve.points.front().time);
    }
    return start;
}

} // namespace

MonitorPlots monitorPlots(const History& history, const Snapshot& snapshot)
{
    const QStringList ids = monitoredIds(history, snapshot);
    const double end = history.latest();
    const double start = startOf(timePlot(history, ids, {end - History::keptSeconds, end, 0.01}, -1));
    if (ids.isEmpty() || start >= end)
        return {};
    constexpr double mostPoints = 600;
    const TimePlot all = timePlot(history, ids, {start, end, (end - start) / mostPoints}, -1);

    constexpr double minute = 60;
    constexpr double hour = 3600;
    const double longer = end - start > 3 * hour ? hour : minute;
    const double unit = end - start > 5 * minute ? longer : 1;
    const QMap<double, QString> words{{1, "Seconds"}, {minute, "Minutes"}, {hour, "Hours"}};
    MonitorPlots result;
    result.notes << QString("From %1 to %2 UTC.").arg(timeText(start, "yyyy-MM-dd HH:mm:ss"), timeText(end));
    for (const TimePanel& panel : all.panels) {
        LinePlot& plot = result.plots.emplace_back(LinePlot{panel.title, {words[unit]}, {panel.title, panel.unit}});
        for (const TimeCurve& curve : panel.curves) {
            Curve& line
                = plot.curves.emplace_back(Curve{curve.name, {}, curve.isLimit ? -1 : curve.colour, curve.isLimit});
            for (const History::Point& point : curve.points)
                line.points << QPointF((point.time - start) / unit, point.mean);
        }
    }
    constexpr qsizetype mostSpans = 12;
    for (const History::Throttling& span : all.throttling.mid(0, mostSpans))
        result.notes << QString("Throttled from %1 to %2: %3")
                            .arg(timeText(span.from), timeText(span.to), span.reasons.join(", "));
    if (all.throttling.size() > mostSpans)
        result.notes << QString("Further throttled stretches: %1").arg(all.throttling.size() - mostSpans);
    return result;
}

} // namespace dieshot
