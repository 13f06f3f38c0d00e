#include "core/bench/benchmark_rows.h"

#include "core/model/catalog.h"
#include "core/model/words.h"

namespace dieshot {
namespace {

QString ratioText(std::optional<double> ratio)
{
    return ratio ? formatNumber(*ratio, Unit::Ratio) : Words::tr("unknown");
}

QStringList throttleReasonsOf(const Measurement& measurement)
{
    QStringList reasons = measurement.conditions.texts("throttle.reasons"_key).value_or(QStringList());
    reasons.removeAll("idle");
    return reasons;
}

/// Curves are for the charts; here each has its last point, unless the headline or the levels tell that.
QStringList otherCases(const BenchmarkResult& result)
{
    const Measurement& measurement = *result.outcome;
    const auto sizeOf = [](const BenchmarkCase& each) {
        return formatNumber(static_cast<double>(each.bytes.value_or(0)), Unit::Bytes);
    };
    QStringList texts;
    for (const BenchmarkCase& level : measurement.levels) {
        if (level.bytes)
            texts << Words::tr("%1 up to %2: %3").arg(level.name, sizeOf(level), formatResult(result, level.value));
    }
    for (qsizetype i = 0; i < measurement.series.size(); ++i) {
        const BenchmarkCase& each = measurement.series[i];
        const bool endsCurve = measurement.series.value(i + 1).name != each.name;
        if (!each.bytes || (endsCurve && each.value != measurement.value))
            texts << each.name + ": " + formatResult(result, each.value);
        else if (each.name == "ladder" && measurement.levels.isEmpty() && !endsCurve)
            texts << Words::tr("in %1: %2").arg(sizeOf(each), formatResult(result, each.value));
    }
    return texts;
}

} // namespace

QString formatResult(const BenchmarkResult& result, double value)
{
    const auto cycles = result.inCycles(value);
    return formatNumber(value, result.unit) + (cycles ? Words::tr(" (%1 cycles)").arg(std::round(*cycles)) : QString());
}

BenchmarkRow benchmarkRow(const BenchmarkResult& result)
{
    BenchmarkRow row;
    row.label = benchmarkLabel(result.id);
    if (!result.outcome) {
        row.value = formatAbsence(result.outcome.error().reason);
        const QString when = result.timeline.isEmpty()
            ? QString()
            : Words::tr("After %1: ").arg(formatNumber(result.timeline.last().seconds, Unit::Seconds));
        row.remark = (QStringList{when + result.outcome.error().detail} + result.warnings).join("; ");
        return row;
    }
    row.value = formatResult(result, result.outcome->value);
    row.peak = result.peak ? formatNumber(*result.peak, result.unit)
                           : (result.isLegacy ? Words::tr("legacy") : Words::tr("unknown"));
    row.share = result.peak ? ratioText(result.shareOfPeak()) : QString();
    row.spread = ratioText(spread(result.outcome->samples));
    row.check = result.outcome->verified ? Words::tr("passed") : Words::tr("FAILED");
    if (const auto verdict = result.verdict())
        row.verdict = verdict == Verdict::Normal ? Words::tr("normal") : nameOf(*verdict).toUpper().replace(u'_', u' ');
    if (result.clockVerdict == Verdict::Low && result.workVerdict != Verdict::Low)
        row.verdict = Words::tr("LOW CLOCK");

    QStringList remarks = result.warnings + result.verdictNotes + result.outcome->remarks;
    if (const QStringList reasons = throttleReasonsOf(*result.outcome); !reasons.isEmpty())
        remarks << Words::tr("throttled by ") + reasons.join(", ");
    remarks << result.outcome->instruction << otherCases(result);
    remarks.removeAll(QString());
    row.remark = remarks.join("; ");
    return row;
}

QString circumstancesOf(const BenchmarkResult& result)
{
    if (!result.outcome)
        return {};
    QStringList readings;
    for (const Key& key : {"compute.clock"_key, "power.draw"_key, "temperature.core"_key}) {
        if (result.outcome->conditions.number(key))
            readings << formatProperty(result.outcome->conditions, key);
    }
    QStringList parts{result.outcome->method, Words::tr("through ") + result.via,
                      readings.isEmpty() ? QString() : Words::tr("at ") + readings.join(", ")};
    parts.removeAll(QString());
    return parts.join("; ");
}

} // namespace dieshot
