#include "core/present/benchmark_plots.h"

#include <QDateTime>

#include "core/bench/benchmark_rows.h"
#include "core/model/words.h"

#include <cmath>

namespace dieshot {
namespace {

const BenchmarkResult* find(const ResultSet& set, const QString& id)
{
    const auto found = std::ranges::find(set.results, id, &BenchmarkResult::id);
    return found != set.results.end() && found->isTrustworthy() && !found->isLegacy ? &*found : nullptr;
}

QString curveName(const QList<ResultSet>& sets, qsizetype index, const QString& what)
{
    return needNames(sets) ? sets[index].name + ": " + what : what;
}

QList<QPointF> pointsOf(const BenchmarkResult& result, const QString& curve)
{
    QList<QPointF> points;
    for (const BenchmarkCase& each : result.outcome->series) {
        if (each.name == curve && each.bytes > 0 && each.value > 0)
            points << QPointF(static_cast<double>(*each.bytes), each.value);
    }
    return points;
}

AxisScale linearScale(double high, Unit unit)
{
    const double rough = high / 5;
    const double multipleOfUnit = unit == Unit::Bytes ? scaleFor(rough, unit).factor : 1;
    const double decade = multipleOfUnit * std::pow(10, std::floor(std::log10(rough / multipleOfUnit)));
    double step = decade;
    for (const double multiple : {2.0, 5.0, 10.0})
        step = step < rough ? multiple * decade : step;
    AxisScale scale{0, high};
    for (int i = 0; i * step <= high; ++i)
        scale.ticks.emplace_back(i * step, i == 0 ? QString("0") : formatNumber(i * step, unit));
    return scale;
}

AxisScale logarithmicScale(double low, double high, Unit unit)
{
    constexpr double margin = 1.25;
    AxisScale scale{low / margin, high * margin};
    const double base = unit == Unit::Bytes ? 4 : 10;
    const double first = std::floor(std::log(scale.low) / std::log(base));
    const double count = std::log(scale.high) / std::log(base) - first;
    const auto lastPower = static_cast<int>(count);
    const QList<double> multiples = unit != Unit::Bytes && count < 3.5 ? QList<double>{1, 2, 5} : QList<double>{1};
    for (int power = 0; power <= lastPower; power += lastPower / 14 + 1) {
        for (const double multiple : multiples) {
            if (const double tick = multiple * std::pow(base, first + power); tick >= scale.low && tick <= scale.high)
                scale.ticks.emplace_back(tick, formatNumber(tick, unit));
        }
    }
    return scale;
}

AxisScale scaleOf(const LinePlot& plot, const PlotAxis& axis, qreal (QPointF::*coordinate)() const, double headroom)
{
    QList<double> values;
    for (const Curve& curve : plot.curves) {
        for (const QPointF& point : curve.points)
            values << (point.*coordinate)();
    }
    values.removeIf(
        [](double value) { return std::isnan(value) || value <= 1e-30 || value >= 1e30; }); // A file may hold anything.
    if (values.isEmpty())
        return {axis.isLogarithmic ? 0.1 : 0, 1};
    const auto [low, high] = std::ranges::minmax(values);
    if (axis.isDate)
        return dateScale(low, high);
    return axis.isLogarithmic ? logarithmicScale(low, high * headroom, axis.unit)
                              : linearScale(high * headroom, axis.unit);
}

} // namespace

QList<ResultSet> resultSets(const QString& name, const QList<BenchmarkResult>& results)
{
    QList<ResultSet> sets;
    for (const BenchmarkResult& result : results) {
        const auto set = std::ranges::find(sets, result.via, &ResultSet::name);
        (set == sets.end() ? sets.emplace_back(ResultSet{result.via, {}}) : *set).results << result;
    }
    for (ResultSet& set : sets)
        set.name = name.isEmpty() || sets.size() > 1 ? (name + " via " + set.name).trimmed() : name;
    return sets;
}

bool needNames(const QList<ResultSet>& sets)
{
    return sets.size() > 1 || std::ranges::any_of(sets, &ResultSet::isOverlay);
}

LinePlot samplesPlot(const QList<ResultSet>& sets, const QString& id)
{
    LinePlot plot{benchmarkLabel(id), {Words::tr("Timed run")}, {Words::tr("Result")}};
    plot.caption = Words::tr("Each timed run of the test. A flat line means a steady result.");
    for (qsizetype i = 0; i < sets.size(); ++i) {
        const BenchmarkResult* result = find(sets[i], id);
        if (!result || result->outcome->samples.isEmpty())
            continue;
        plot.y.unit = result->unit;
        Curve samples{curveName(sets, i, Words::tr("samples")), {}, i};
        for (const double sample : result->outcome->samples)
            samples.points << QPointF(static_cast<double>(samples.points.size() + 1), sample);
        plot.curves << samples;
        if (result->peak)
            plot.curves << Curve{curveName(sets, i, Words::tr("theoretical peak")),
                                 {{0, *result->peak}, {samples.points.last().x(), *result->peak}},
                                 i,
                                 true};
    }
    return plot;
}

LinePlot ladderPlot(const QList<ResultSet>& sets)
{
    LinePlot plot{Words::tr("Memory latency by buffer size"),
                  {Words::tr("Buffer size"), Unit::Bytes, true},
                  {Words::tr("Latency"), Unit::Seconds}};
    plot.caption = Words::tr("The latency steps up each time that the buffer outgrows a cache.");
    for (qsizetype i = 0; i < sets.size(); ++i) {
        const BenchmarkResult* result = find(sets[i], "latency.ladder");
        if (!result
            || result->outcome->levels.isEmpty()) // A line through three sizes would invent the steps between them.
            continue;
        const QList<QPointF> points = pointsOf(*result, "ladder");
        plot.curves << Curve{curveName(sets, i, Words::tr("latency")), points, i};
        for (const BenchmarkCase& level :
             sets.size() == 1 && !points.isEmpty() ? result->outcome->levels : QList<BenchmarkCase>())
            plot.notes.emplace_back(
                QPointF(level.bytes ? static_cast<double>(*level.bytes) : points.last().x(), level.value),
                level.name + ": " + formatResult(*result, level.value));
    }
    return plot;
}

LinePlot transferPlot(const QList<ResultSet>& sets)
{
    LinePlot plot{Words::tr("Transfer rate by size"),
                  {Words::tr("Size of one copy"), Unit::Bytes, true},
                  {Words::tr("Transfer rate"), Unit::BytesPerSecond}};
    plot.caption
        = Words::tr("Copies between host and device reach full speed only when they are large and use pinned memory.");
    qsizetype colour = 0;
    for (qsizetype i = 0; i < sets.size(); ++i) {
        for (const auto& [id, way] : {std::pair<QString, QString>{"transfer.to_device", Words::tr("to device")},
                                      {"transfer.to_host", Words::tr("to host")}}) {
            const BenchmarkResult* result = find(sets[i], id);
            for (const QString& memory : result ? QStringList{"pinned", "pageable"} : QStringList()) {
                if (const QList<QPointF> points = pointsOf(*result, memory); !points.isEmpty())
                    plot.curves << Curve{curveName(sets, i, way + ", " + memory), points, colour, memory == "pageable"};
            }
            ++colour;
        }
    }
    return plot;
}

LinePlot rooflinePlot(const QList<ResultSet>& sets)
{
    LinePlot plot{Words::tr("Roofline"),
                  {Words::tr("Arithmetic intensity (FLOP per byte)"), Unit::Count, true},
                  {Words::tr("Attainable rate"), Unit::FlopsPerSecond, true}};
    plot.caption
        = Words::tr("A kernel left of the bend is limited by memory bandwidth, and one right of it by compute.");
    const QStringList roofs = sets.size() == 1
        ? QStringList{"matrix.fp8", "matrix.fp16", "matrix.tf32", "compute.fp16", "compute.fp32", "compute.fp64"}
        : QStringList{"matrix.fp16", "compute.fp32"};
    constexpr double leastIntensity = 0.1;
    constexpr double mostIntensity = 1e4;
    for (qsizetype i = 0; i < sets.size(); ++i) {
        const BenchmarkResult* memory = find(sets[i], "memory.read");
        for (const QString& id : memory ? roofs : QStringList()) {
            const BenchmarkResult* result = find(sets[i], id);
            if (!result)
                continue;
            const double rate = result->outcome->value;
            const double ridge = rate / memory->outcome->value;
            const double start = std::min(leastIntensity, ridge);
            plot.curves << Curve{
                curveName(sets, i, benchmarkLabel(id)),
                {{start, start * memory->outcome->value}, {ridge, rate}, {std::max(mostIntensity, ridge), rate}},
                sets.size() == 1 ? plot.curves.size() : i,
                sets.size() > 1 && id == roofs.first()};
            if (sets.size() == 1)
                plot.notes.emplace_back(plot.curves.last().points.last(), formatNumber(rate, result->unit));
        }
    }
    return plot;
}

QList<LinePlot> burnInPlots(const QList<ResultSet>& sets)
{
    const auto overTime = [](const QString& title, Unit unit) {
        return LinePlot{title, {Words::tr("Time under load"), Unit::Seconds}, {title, unit}};
    };
    QList<LinePlot> plots{overTime(Words::tr("Rate"), Unit::Count), overTime(Words::tr("Clock"), Unit::Hertz),
                          overTime(Words::tr("Power"), Unit::Watts), overTime(Words::tr("Temperature"), Unit::Celsius)};
    plots.first().caption = Words::tr("A well-cooled card holds its rate and its clock for the whole burn-in.");
    for (qsizetype i = 0; i < sets.size(); ++i) {
        for (const BenchmarkResult& result : sets[i].results) {
            if (result.timeline.isEmpty() || (!plots.first().curves.isEmpty() && plots.first().y.unit != result.unit))
                continue;
            plots.first().y.unit = result.unit;
            for (qsizetype quantity = 0; quantity < plots.size(); ++quantity) {
                Curve curve{curveName(sets, i, benchmarkLabel(result.id.mid(burnInPrefix.size()))),
                            {},
                            sets.size() == 1 ? plots[quantity].curves.size() : i};
                for (const TimelinePoint& point : result.timeline)
                    curve.points << QPointF(
                        point.seconds,
                        std::array{std::optional(point.rate), point.clock, point.power, point.temperature}
                            .at(quantity)
                            .value_or(qQNaN()));
                if (std::ranges::any_of(curve.points, [](const QPointF& point) { return !std::isnan(point.y()); }))
                    plots[quantity].curves << curve;
            }
        }
    }
    plots.removeIf([](const LinePlot& plot) { return plot.curves.isEmpty(); });
    return plots;
}

AxisScale dateScale(double first, double last)
{
    constexpr double day = 86400;
    constexpr double mostTicks = 7;
    const double margin = std::max(day, (last - first) / 40);
    AxisScale scale{first - margin, last + margin};
    const double daysPerTick = (scale.high - scale.low) / day / mostTicks;
    const int months = daysPerTick > 14 ? static_cast<int>(std::ceil(daysPerTick / 30)) : 0;
    QDate date = QDateTime::fromSecsSinceEpoch(qRound64(scale.low)).date();
    if (months > 0)
        date = date.addDays(1 - date.day());
    for (int tick = 0; tick <= 2 * mostTicks; ++tick) {
        if (const auto time = static_cast<double>(date.startOfDay().toSecsSinceEpoch());
            time >= scale.low && time <= scale.high)
            scale.ticks.emplace_back(time, date.toString(Qt::ISODate).left(months > 0 ? 7 : 10));
        date = months > 0 ? date.addMonths(months) : date.addDays(qRound64(std::ceil(daysPerTick)));
    }
    return scale;
}

AxisScale scaleOfX(const LinePlot& plot)
{
    return scaleOf(plot, plot.x, &QPointF::x, 1);
}

AxisScale scaleOfY(const LinePlot& plot)
{
    return scaleOf(plot, plot.y, &QPointF::y, 1.12);
}

} // namespace dieshot
