#include "core/present/benchmark_bars.h"

#include "core/bench/benchmark_rows.h"
#include "core/model/words.h"
#include "core/present/benchmark_sections.h"

namespace dieshot {
namespace {

using ResultsBySet = QMap<qsizetype, BenchmarkResult>;

QString figureOf(const BenchmarkResult& result)
{
    const BenchmarkRow row = benchmarkRow(result);
    QStringList parts{row.value, row.share, result.verdict() == Verdict::Normal ? QString() : row.verdict};
    parts.removeAll(QString());
    return parts.join(" · ");
}

BenchmarkBars::Row rowOf(const QString& id, const ResultsBySet& results, std::optional<double> fullLength)
{
    BenchmarkBars::Row row{benchmarkLabel(id)};
    for (const auto& [set, result] : results.asKeyValueRange()) {
        BenchmarkBars::Bar bar{.set = set, .figure = figureOf(result), .isLow = result.verdict() == Verdict::Low};
        if (fullLength) {
            bar.length = std::min(1.0, result.outcome->value / *fullLength);
            bar.peakLength = result.peak.transform([&](double peak) { return peak / *fullLength; });
        }
        row.bars << bar;
    }
    return row;
}

} // namespace

BenchmarkBars benchmarkBars(const QList<ResultSet>& sets)
{
    QStringList ids;
    QMap<QString, ResultsBySet> results;
    QMap<QString, double> longestOfTest;
    QMap<QString, double> longestOfGroup;
    bool hasPeaks = false;
    for (qsizetype set = 0; set < sets.size(); ++set) {
        for (const BenchmarkResult& result : sets[set].results) {
            if (!result.isTrustworthy() || !findBenchmark(result.id))
                continue;
            ids << result.id;
            results[result.id].insert(set, result);
            hasPeaks = hasPeaks || result.peak;
            double& ofTest = longestOfTest[result.id];
            ofTest = std::max({ofTest, result.outcome->value, result.peak.value_or(0)});
            double& ofGroup = longestOfGroup[benchmarkGroupOf(result.id)];
            ofGroup = std::max(ofGroup, ofTest);
        }
    }
    ids.removeDuplicates();

    BenchmarkBars chart{.areSharesOfPeaks = sets.size() == 1 && hasPeaks};
    if (sets.size() > 1)
        chart.caption = Words::tr("Each test has its own scale. Longer is better, except for latency.");
    else if (hasPeaks)
        chart.caption = Words::tr("A test without a known peak has no bar.");
    else
        chart.caption = Words::tr("No theoretical peak is known, so each bar is relative to the longest of its group.");
    QString group;
    for (const QString& id : inGroupOrder(ids)) {
        if (std::exchange(group, benchmarkGroupOf(id)) != benchmarkGroupOf(id))
            chart.rows << BenchmarkBars::Row{group};
        const double longest = sets.size() > 1 ? longestOfTest[id] : longestOfGroup[group];
        chart.rows << rowOf(id, results[id], chart.areSharesOfPeaks ? results[id].first().peak : longest);
    }
    return chart;
}

} // namespace dieshot
