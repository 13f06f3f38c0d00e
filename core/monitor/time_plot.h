#pragma once

#include "core/model/units.h"
#include "core/monitor/history.h"

/// What the charts over time show.
namespace dieshot {

struct TimeCurve
{
    enum class Kind {
        Reading,
        Limit,
        /// One process's part of the panel's first curve, whose times it shares. These are stacked in their order.
        Part,
    };

    QString name;
    /// Which of the chart's colours it has.
    qsizetype colour = 0;
    Kind kind = Kind::Reading;
    std::vector<History::Point> points = {};
    /// The value of the last sample, wherever the view lies.
    std::optional<double> current = {};
    /// The value that is drawn as 1.
    double scale = 1;
    /// What stands for the name where there is little room.
    QString shortName = name;
    bool isHidden = false;

    /// All its samples within the view.
    Statistic over(History::View view) const;
};

struct TimePanel
{
    QString title;
    Unit unit = Unit::Count;
    QList<TimeCurve> curves;
    /// Whether each curve is drawn as a share of its own card's limit, so that a large card does not flatten a small
    /// one.
    bool isInShares = false;
    bool marksThrottling = false;
    /// Its main reading.
    Key key = {};

    /// The title, with what the axis means where that is not the unit.
    QString heading() const;
    Unit axisUnit() const { return isInShares ? Unit::Ratio : unit; }
};

struct ThrottledSpan : History::Throttling
{
    /// Its device's place in the legend.
    qsizetype device = 0;
};

struct TimePlot
{
    History::View view;
    /// With one device a curve is one of its readings; with several it is a device.
    bool isOneDevice = true;
    /// Where several devices are drawn: their names, in the order of their colours.
    QStringList legend = {};
    /// Memory first. There is none for what the devices have never told.
    QList<TimePanel> panels = {};
    /// With several devices, each reason starts with its device's name.
    QList<ThrottledSpan> throttling = {};

    /// The ranges of several devices would hide each other, but a peak of memory must never be lost in a mean.
    bool showsRangesIn(const TimePanel& panel) const { return isOneDevice || panel.unit == Unit::Bytes; }
};

/// The devices that stand for a machine: its GPUs and the partitions whose cards have no readings, also those that have
/// gone; or else its CPU.
QStringList chartedDevices(const History& history);

/// `mostPanels` is -1 for all.
TimePlot timePlot(const History& history, const QStringList& deviceIds, History::View view, qsizetype mostPanels);

} // namespace dieshot
