#include "core/present/benchmark_sections.h"

#include "core/bench/benchmark_rows.h"
#include "core/model/words.h"

#include <cmath>

namespace dieshot {
namespace {

QList<Section::Column> quantityColumns(const QStringList& titles)
{
    QList<Section::Column> columns;
    for (const QString& title : titles)
        columns << Section::Column{title, ColumnKind::Quantity};
    return columns;
}

Section burnInSection(const BenchmarkResult& result)
{
    constexpr qsizetype mostRows = 12;
    const auto cell
        = [](std::optional<double> value, Unit unit) { return value ? formatNumber(*value, unit) : QString("-"); };
    Section section{result.id,
                    quantityColumns({"After", "Rate", "Clock", "Power", "Temperature"})
                        << Section::Column{"Throttled by"}};
    const qsizetype count = std::min(mostRows, result.timeline.size());
    for (qsizetype row = 0; row < count; ++row) {
        const TimelinePoint& point
            = result.timeline[row * (result.timeline.size() - 1) / std::max<qsizetype>(count - 1, 1)];
        section.addRow({cell(std::round(10 * point.seconds) / 10, Unit::Seconds), cell(point.rate, result.unit),
                        cell(point.clock, Unit::Hertz), cell(point.power, Unit::Watts),
                        cell(point.temperature, Unit::Celsius), point.throttleReasons.join(", ")});
    }
    return section;
}

Section transferSection(const BenchmarkResult& result)
{
    QMap<qint64, QStringList> bySize;
    QStringList titles{result.id};
    for (const BenchmarkCase& each : result.outcome->series) {
        if (!each.bytes)
            continue;
        if (!titles.contains(each.name))
            titles << each.name;
        bySize[*each.bytes] << formatNumber(each.value, result.unit);
    }
    Section section{result.id, quantityColumns(titles)};
    for (const auto& [bytes, cells] : bySize.asKeyValueRange())
        section.addRow(QStringList{formatNumber(static_cast<double>(bytes), Unit::Bytes)} + cells);
    return section;
}

/// The place and the title of a test's group.
std::pair<qsizetype, QString> groupOf(const QString& id)
{
    static const QList<std::pair<QStringList, QString>> groups{{{"memory", "cache"}, Words::tr("Memory")},
                                                               {{"compute"}, Words::tr("Compute")},
                                                               {{"matrix"}, Words::tr("Tensor Cores")},
                                                               {{"transfer"}, Words::tr("Transfers")},
                                                               {{"latency", "launch"}, Words::tr("Latency")}};
    const auto found
        = std::ranges::find_if(groups, [&](const auto& group) { return group.first.contains(id.section(u'.', 0, 0)); });
    return {found - groups.begin(), found == groups.end() ? Words::tr("Under load") : found->second};
}

} // namespace

std::optional<Missing> commonFailureOf(const QList<BenchmarkResult>& results)
{
    const auto failsLikeTheFirst = [&](const BenchmarkResult& result) {
        return !result.outcome && result.timeline.isEmpty()
            && result.outcome.error().detail == results.first().outcome.error().detail;
    };
    if (results.size() < 2 || !std::ranges::all_of(results, failsLikeTheFirst))
        return std::nullopt;
    return results.first().outcome.error();
}

QStringList benchmarkHeadings()
{
    return {Words::tr("Test"),    Words::tr("Median"), Words::tr("Peak"),         Words::tr("% of peak"),
            Words::tr("Verdict"), Words::tr("Spread"), Words::tr("Output check"), Words::tr("Remarks")};
}

QStringList headlineBenchmarks()
{
    return {"memory.read", "transfer.to_device", "compute.fp32", "matrix.fp16"};
}

QString differenceText(double share, int decimals)
{
    const double percent = std::round((share - 1) * 100 * std::pow(10, decimals)) / std::pow(10, decimals);
    return (percent > 0 ? QString("+") : QString()) + QString::number(percent == 0 ? 0 : percent, 'f', decimals) + u'%';
}

QString benchmarkGroupOf(const QString& id)
{
    return groupOf(id).second;
}

QStringList inGroupOrder(QStringList ids)
{
    std::ranges::stable_sort(ids, {}, [](const QString& id) { return groupOf(id).first; });
    return ids;
}

Section benchmarkSection(const QList<BenchmarkResult>& results)
{
    Section section{"Benchmarks", quantityColumns(benchmarkHeadings())};
    section.columns.first().kind = ColumnKind::Text;
    section.columns.last().kind = ColumnKind::Remark;
    if (const auto failure = commonFailureOf(results)) {
        section.addRow({Words::tr("all tests"), formatAbsence(failure->reason) + ": " + failure->detail});
        return section;
    }
    for (const BenchmarkResult& result : results) {
        const BenchmarkRow row = benchmarkRow(result);
        if (result.outcome)
            section.addRow({result.id, row.value, row.peak, row.share, row.verdict, row.spread, row.check, row.remark});
        else
            section.addRow({result.id, row.value + ": " + row.remark});
    }
    return section;
}

Section benchmarkDetailSection(const BenchmarkResult& result)
{
    if (!result.timeline.isEmpty())
        return burnInSection(result);
    return result.outcome && result.id.startsWith(u"transfer.") ? transferSection(result) : Section();
}

} // namespace dieshot
