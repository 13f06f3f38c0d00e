#include "core/report/monitor_plots.h"

#include "core/monitor/time_plot.h"

namespace dieshot {
namespace {

QString timeText(double seconds)
{
    return QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds), Qt::UTC).toString("yyyy-MM-dd HH:mm:ss");
}

/// The unit of the axis of time, in seconds, with its name.
std::pair<double, QString> unitFor(double span)
{
    constexpr double minute = 60;
    constexpr double hour = 60 * minute;
    constexpr double day = 24 * hour;
    if (span > 3 * day)
        return {day, "Days"};
    if (span > 3 * hour)
        return {hour, "Hours"};
    return span > 5 * minute ? std::pair(minute, QString("Minutes")) : std::pair(1.0, QString("Seconds"));
}

/// Their times count from `start`, in units of that many seconds.
QList<Curve> linesOf(const TimePanel& panel, double start, double unit)
{
    QList<Curve> lines;
    for (const TimeCurve& curve : panel.curves) {
        if (curve.kind == TimeCurve::Kind::Part)
            continue;
        const bool isLimit = curve.kind == TimeCurve::Kind::Limit;
        Curve& line = lines.emplace_back(Curve{curve.name, {}, isLimit ? -1 : curve.colour, isLimit});
        for (const History::Point& point : curve.points)
            line.points << QPointF((point.time - start) / unit, point.mean / curve.scale);
    }
    return lines;
}

} // namespace

MonitorPlots monitorPlots(const Recording& recording)
{
    return monitorPlots(recording, chartedDevices(recording.history), {});
}

MonitorPlots monitorPlots(const Recording& recording, const QStringList& ids, const QList<Key>& keys)
{
    const History& history = recording.history;
    if (ids.isEmpty())
        return {};
    const double end = history.latest();
    const double start = history.sampledSince();
    constexpr double mostPoints = 600;
    const double step = std::max(0.01, (end - start) / mostPoints);
    const TimePlot all = timePlot(history, ids, {start, end, step}, -1);

    const auto [unit, unitName] = unitFor(end - start);
    MonitorPlots result;
    QString span = QString("From %1 to %2 UTC.").arg(timeText(start), timeText(end));
    if (step > 2)
        span += QString(" A point is the mean of up to %1.").arg(formatNumber(std::ceil(step), Unit::Seconds));
    const QList<History::DeviceInfo> devices = history.devices();
    const auto only = std::ranges::find(devices, ids.first(), &History::DeviceInfo::id);
    if (all.isOneDevice)
        span.prepend((only->kind == DeviceKind::Cpu ? QString("CPU") : "GPU " + only->number) + ": " + only->name
                     + ". ");
    result.notes << span << recording.notes;
    for (const TimePanel& panel : all.panels) {
        if (!keys.isEmpty() && !keys.contains(panel.key))
            continue;
        LinePlot& plot
            = result.plots.emplace_back(LinePlot{panel.heading(), {unitName}, {panel.title, panel.axisUnit()}});
        plot.namesEveryCurve = !all.isOneDevice;
        plot.curves = linesOf(panel, start, unit);
    }
    result.wasThrottled = std::ranges::any_of(all.throttling, &History::Throttling::isAlarm);
    constexpr qsizetype mostSpans = 12;
    for (const History::Throttling& throttled : all.throttling.mid(0, mostSpans))
        result.notes << (throttled.isAlarm ? QString("Throttled from %1 to %2: %3")
                                           : QString("At its limit from %1 to %2: %3"))
                            .arg(timeText(throttled.from), timeText(throttled.to), throttled.reasons.join(", "));
    if (all.throttling.size() > mostSpans)
        result.notes << QString("Further throttled stretches: %1").arg(all.throttling.size() - mostSpans);
    return result;
}

} // namespace dieshot
