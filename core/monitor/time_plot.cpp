#include "core/monitor/time_plot.h"

#include "core/model/words.h"

namespace dieshot {
namespace {

using Devices = QList<History::DeviceInfo>;

struct PanelPlan
{
    QString title;
    Unit unit;
    /// The readings with their names. Where several devices are drawn, each shows only the first that it has.
    QList<std::pair<Key, QString>> readings;
    std::pair<Key, QString> limit = {};
    /// Empty where it is the same, and unset where several devices get no such panel.
    std::optional<QString> titleOfSeveral = QString();
};

QList<PanelPlan> panelPlans()
{
    return {
        {Words::tr("Memory"),
         Unit::Bytes,
         {{"memory.used"_key, Words::tr("used")}, {"memory.reserved"_key, Words::tr("reserved")}},
         {"memory.total"_key, Words::tr("total")}},
        {Words::tr("Load"),
         Unit::Ratio,
         {{"load.core"_key, Words::tr("core")}, {"load.memory"_key, Words::tr("memory")}}},
        {Words::tr("Activity"),
         Unit::Ratio,
         {{"activity.units"_key, Words::tr("SMs")},
          {"activity.matrix"_key, Words::tr("tensor cores")},
          {"activity.memory"_key, Words::tr("memory bandwidth")},
          {"activity.occupancy"_key, Words::tr("occupancy")}},
         {},
         Words::tr("SMs active")},
        {Words::tr("Power"),
         Unit::Watts,
         {{"power.draw"_key, Words::tr("draw")}},
         {"power.limit"_key, Words::tr("limit")}},
        {Words::tr("Temperature"),
         Unit::Celsius,
         {{"temperature.core"_key, Words::tr("core")},
          {"temperature.hotspot"_key, Words::tr("hot spot")},
          {"temperature.memory"_key, Words::tr("memory")}}},
        {Words::tr("Fan"), Unit::Ratio, {{"fan.speed"_key, Words::tr("duty")}}},
        {Words::tr("Fan speed"), Unit::RevolutionsPerMinute, {{"fan.rpm"_key, Words::tr("first fan")}}},
        {Words::tr("Core clock"), Unit::Hertz, {{"compute.clock"_key, Words::tr("clock")}}},
        {Words::tr("Memory clock"), Unit::Hertz, {{"memory.clock"_key, Words::tr("clock")}}, {}, std::nullopt},
        {Words::tr("PCIe"),
         Unit::BytesPerSecond,
         {{"pcie.received"_key, Words::tr("to the card")}, {"pcie.sent"_key, Words::tr("from it")}},
         {},
         Words::tr("PCIe to the card")},
        {Words::tr("NVLink"),
         Unit::BytesPerSecond,
         {{"nvlink.received"_key, Words::tr("to the card")}, {"nvlink.sent"_key, Words::tr("from it")}},
         {},
         Words::tr("NVLink to the card")},
    };
}

/// A reading that only repeats another one of the same device gets no curve.
bool isRedundant(const History& history, const QString& id, const Key& key)
{
    if (key == u"fan.rpm")
        return history.has(id, "fan.speed"_key);
    // AMD has one figure for both.
    return key == u"activity.memory" && history.has(id, "load.memory"_key) && !history.has(id, "activity.units"_key);
}

TimeCurve curveOf(const History& history, const QString& id, const Key& key, History::View view, const QString& name)
{
    const History::Point current = history.current(id, key);
    return {.name = name,
            .points = history.series(id, key, view),
            .current = current.isKnown() ? std::optional<double>(current.mean) : std::nullopt};
}

const Holder* findProcess(const Holders& holders, const Holder& process)
{
    const auto found = std::ranges::find_if(holders, [&](const Holder& each) { return each.isSameProcess(process); });
    return found == holders.end() ? nullptr : &*found;
}

/// A part for each of the processes with the highest peaks in the view. The oldest lies lowest.
QList<TimeCurve> partsOf(const TimeCurve& used, const Holders& present, History::View view)
{
    Holders all;
    for (const History::Point& point : used.points) {
        if (point.time >= view.from - view.step && point.time <= view.to + view.step)
            addHolders(all, 1, point.holders, 1);
    }
    constexpr qsizetype firstColour = 2;
    constexpr qsizetype colours = 6;
    all = all.mid(0, colours);
    std::ranges::sort(all, {}, &Holder::pid);

    QList<TimeCurve> parts;
    for (const Holder& process : std::as_const(all)) {
        // A process keeps its colour while others come and go.
        qsizetype colour = std::abs(process.pid % colours);
        while (std::ranges::count(parts, firstColour + colour, &TimeCurve::colour) > 0)
            colour = (colour + 1) % colours;
        TimeCurve part{process.title(), firstColour + colour, TimeCurve::Kind::Part};
        part.shortName = process.job.isEmpty() ? part.name : process.job;
        for (const History::Point& whole : used.points) {
            const Holder* held = findProcess(whole.holders, process);
            part.points.push_back(
                {held ? Statistic{held->mean, held->mean, held->peak, whole.weight} : Statistic(), whole.time});
        }
        if (const Holder* held = findProcess(present, process))
            part.current = held->peak;
        parts << part;
    }
    return parts;
}

QList<TimeCurve> curvesOfOne(const History& history, const PanelPlan& plan, const QString& id, History::View view)
{
    QList<TimeCurve> curves;
    for (const auto& [key, name] : plan.readings) {
        if (history.has(id, key) && !isRedundant(history, id, key)) {
            curves << curveOf(history, id, key, view, name);
            curves.last().colour = curves.size() - 1;
        }
    }
    if (plan.unit == Unit::Bytes && history.has(id, "memory.used"_key))
        curves << partsOf(curves.first(), history.current(id, "memory.used"_key).holders, view);
    return curves;
}

QList<TimeCurve> curvesOfSeveral(const History& history, const PanelPlan& plan, const Devices& devices,
                                 History::View view)
{
    // A second reading can stand in for the first only where it is of the same thing, as an Instinct's hot spot is.
    const qsizetype candidates = plan.unit == Unit::Celsius ? 2 : 1;
    QList<TimeCurve> curves;
    for (qsizetype i = 0; i < devices.size(); ++i) {
        for (const auto& [key, name] : plan.readings.first(candidates)) {
            if (!history.has(devices[i].id, key) || isRedundant(history, devices[i].id, key))
                continue;
            const QString which = key == plan.readings.first().first ? QString() : ", " + name;
            curves << curveOf(history, devices[i].id, key, view, Words::tr("GPU %1").arg(devices[i].number) + which);
            curves.last().colour = i;
            curves.last().shortName = devices[i].number + u':';
            break;
        }
    }
    return curves;
}

/// Scales each card's curve to its own limit, if the limits differ much and all are known.
void scaleToLimits(TimePanel& panel, const QList<TimeCurve>& limits)
{
    QList<double> scales;
    for (const TimeCurve& curve : std::as_const(panel.curves)) {
        const TimeCurve& limit = limits[curve.colour];
        float highest = static_cast<float>(limit.current.value_or(0));
        for (const History::Point& point : limit.points)
            highest = std::fmax(highest, point.high);
        scales << highest;
    }
    constexpr double widestAlike = 1.3;
    const auto [least, most] = std::ranges::minmax(scales);
    panel.isInShares = least > 0 && most > widestAlike * least;
    for (qsizetype i = 0; panel.isInShares && i < scales.size(); ++i)
        panel.curves[i].scale = scales[i];
}

/// Each different limit once, with its devices' numbers if there are several.
void addLimits(TimePanel& panel, const History& history, const PanelPlan& plan, const Devices& devices,
               History::View view)
{
    QList<TimeCurve> ofEach;
    for (const History::DeviceInfo& device : devices)
        ofEach << curveOf(history, device.id, plan.limit.first, view,
                          Words::tr("%1 of GPU %2").arg(plan.limit.second, device.number));
    if (devices.size() > 1)
        scaleToLimits(panel, ofEach);
    if (panel.isInShares)
        return;

    const auto isLevelWith = [](const History::Point& one, const History::Point& other) {
        return one.time == other.time && (one.isKnown() ? one.mean == other.mean : !other.isKnown());
    };
    QList<TimeCurve> limits;
    for (qsizetype i = 0; i < devices.size(); ++i) {
        const auto same = std::ranges::find_if(limits, [&](const TimeCurve& limit) {
            return std::ranges::equal(limit.points, ofEach[i].points, isLevelWith);
        });
        if (same != limits.end())
            same->name += ", " + devices[i].number;
        else if (!ofEach[i].points.empty())
            limits << ofEach[i];
    }
    for (TimeCurve& limit : limits) {
        limit.kind = TimeCurve::Kind::Limit;
        limit.shortName = plan.limit.second;
        if (limits.size() == 1)
            limit.name = plan.limit.second;
    }
    panel.curves << std::move(limits);
}

void addLegendAndThrottling(TimePlot& plot, const History& history, const Devices& devices)
{
    const bool areAlike
        = std::ranges::count(devices, devices.first().name, &History::DeviceInfo::name) == devices.size();
    for (qsizetype i = 0; i < devices.size(); ++i) {
        const QString name = Words::tr("GPU %1").arg(devices[i].number);
        if (!plot.isOneDevice)
            plot.legend << (areAlike ? name : devices[i].number + ": " + devices[i].name);
        for (History::Throttling span : history.throttling(devices[i].id, plot.view)) {
            if (!plot.isOneDevice)
                span.reasons = QStringList{name + ": " + span.reasons.join(", ")};
            plot.throttling << ThrottledSpan{span, i};
        }
    }
}

} // namespace

Statistic TimeCurve::over(History::View view) const
{
    Statistic all;
    for (const History::Point& point : points) {
        if (point.time >= view.from && point.time <= view.to)
            all.add(point);
    }
    // The view may lie between two points of a line.
    const History::Point* nearest = all.isKnown() ? nullptr : pointAt(points, view.to, 0);
    return nearest ? static_cast<const Statistic&>(*nearest) : all;
}

QString TimePanel::heading() const
{
    if (!isInShares)
        return title;
    return (unit == Unit::Bytes ? Words::tr("%1, % of each card") : Words::tr("%1, % of each limit")).arg(title);
}

QStringList chartedDevices(const History& history)
{
    QList<History::DeviceInfo> devices = history.devices();
    devices.removeIf([&](const History::DeviceInfo& each) { return !history.hasAny(each.id); });
    const auto hasChartedCard = [&](const History::DeviceInfo& partition) {
        return std::ranges::any_of(devices, [&](const History::DeviceInfo& card) {
            return card.kind == DeviceKind::Gpu
                && (partition.number.startsWith(card.number + u'.') || partition.id.startsWith(card.id + u'/'));
        });
    };
    QStringList gpus;
    QStringList processors;
    for (const History::DeviceInfo& each : std::as_const(devices)) {
        if (each.kind == DeviceKind::Cpu)
            processors << each.id;
        else if (each.kind == DeviceKind::Gpu || !hasChartedCard(each))
            gpus << each.id;
    }
    return gpus.isEmpty() ? processors : gpus;
}

TimePlot timePlot(const History& history, const QStringList& deviceIds, History::View view, qsizetype mostPanels)
{
    Devices devices = history.devices();
    devices.removeIf([&](const History::DeviceInfo& each) { return !deviceIds.contains(each.id); });
    TimePlot plot{view, devices.size() <= 1};
    if (devices.isEmpty())
        return plot;

    addLegendAndThrottling(plot, history, devices);
    for (const PanelPlan& plan : panelPlans().mid(0, mostPanels)) {
        if (!plot.isOneDevice && !plan.titleOfSeveral)
            continue;
        TimePanel panel{.title = plot.isOneDevice || plan.titleOfSeveral->isEmpty() ? plan.title : *plan.titleOfSeveral,
                        .unit = plan.unit,
                        .curves = plot.isOneDevice ? curvesOfOne(history, plan, devices.first().id, view)
                                                   : curvesOfSeveral(history, plan, devices, view),
                        .marksThrottling = plan.readings.first().first == u"compute.clock",
                        .key = plan.readings.first().first};
        if (panel.curves.isEmpty())
            continue;
        if (!plan.limit.first.isEmpty())
            addLimits(panel, history, plan, devices, view);
        plot.panels << std::move(panel);
    }
    return plot;
}

} // namespace dieshot
