#pragma once

#include "core/model/benchmark.h"

#include <QPointF>

/// What the benchmarks' charts show, chosen once for the window and the report.
namespace dieshot {

/// One device's results through one backend.
struct ResultSet
{
    QString name;
    QList<BenchmarkResult> results;
    /// Whether it is of another device than the one that the page is about.
    bool isOverlay = false;

    bool operator==(const ResultSet&) const = default;
};

/// A set for each backend that has a result. `name` may be empty where nothing else is drawn beside them.
QList<ResultSet> resultSets(const QString& name, const QList<BenchmarkResult>& results);

/// False only for the one set of the device that the page or the section is named after.
bool needNames(const QList<ResultSet>& sets);

struct PlotAxis
{
    QString title;
    Unit unit = Unit::Count;
    bool isLogarithmic = false;
    /// In seconds since 1970. Each point along it is one run, and is marked.
    bool isDate = false;

    bool operator==(const PlotAxis&) const = default;
};

struct Curve
{
    QString name;
    /// In base units. A y that is not a number is a gap.
    QList<QPointF> points;
    /// Which of the chart's colours it has.
    qsizetype colour = 0;
    bool isDashed = false;

    bool operator==(const Curve&) const = default;
};

struct LinePlot
{
    QString title;
    PlotAxis x;
    PlotAxis y;
    QList<Curve> curves = {};
    /// Labels that stand at points of the plot.
    QList<std::pair<QPointF, QString>> notes = {};
    /// One line on how to read the chart.
    QString caption = {};

    /// Whether even a single curve is named, because nothing around the chart says whose it is.
    bool namesEveryCurve = false;

    bool hasLegend() const { return curves.size() > (namesEveryCurve ? 0 : 1); }
    bool operator==(const LinePlot&) const = default;
};

/// Each of these is without curves where the sets have nothing for it.
LinePlot samplesPlot(const QList<ResultSet>& sets, const QString& id);
LinePlot ladderPlot(const QList<ResultSet>& sets);
LinePlot transferPlot(const QList<ResultSet>& sets);
/// The rate that a kernel can reach for its operations per byte, from the measured bandwidth and rates.
LinePlot rooflinePlot(const QList<ResultSet>& sets);

/// Rate, clock, power and temperature over time, as far as there are readings of them.
QList<LinePlot> burnInPlots(const QList<ResultSet>& sets);

/// An axis's range and its labelled ticks.
struct AxisScale
{
    double low = 0;
    double high = 1;
    QList<std::pair<double, QString>> ticks = {};
};

AxisScale scaleOfX(const LinePlot& plot);
AxisScale scaleOfY(const LinePlot& plot);
/// Around those times, in seconds since 1970, with ticks at local midnight.
AxisScale dateScale(double first, double last);

} // namespace dieshot
