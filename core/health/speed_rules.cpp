// The benchmarks' results against the card's limits, its twins and its own past.
#include "core/bench/benchmark_rows.h"
#include "core/cards/verdicts.h"
#include "core/health/advice.h"
#include "core/health/rule.h"

namespace dieshot::health {
namespace {

using enum Severity;

Outcome notMeasured()
{
    return skipped("The card's speed has not been measured", adviceToTestUnderLoad);
}

QStringList breakdownsOf(const CheckedDevice& checked)
{
    QStringList broken;
    for (const BenchmarkResult& result : checked.results()) {
        const bool hasFailed = !result.outcome && result.outcome.error().reason == Absence::Failed;
        if (hasFailed && checked.card.status() == DeviceStatus::Ok
            && result.outcome.error().cause != Cause::OutOfMemory)
            broken << benchmarkLabel(result.id) + ": " + result.outcome.error().detail;
        else if (result.outcome && !result.outcome->verified && result.id != memoryCheckId)
            broken << benchmarkLabel(result.id) + " gave a wrong result";
    }
    return broken;
}

Judgement workAgainstLimit(const CheckedDevice& checked)
{
    const QList<BenchmarkResult> results = checked.results();
    if (results.isEmpty())
        return notMeasured();
    if (const QStringList broken = breakdownsOf(checked); !broken.isEmpty())
        return Outcome{Failure, broken.mid(0, 3).join("; "),
                       "Undo any overclocking and test again. If the problem persists, `sudo dmesg` may say why"};
    QStringList low;
    for (const BenchmarkResult& result : results) {
        if (const BenchmarkRow row = benchmarkRow(result); result.workVerdict == Verdict::Low)
            low << QString("%1 reaches %2, which is %3 of its theoretical peak (%4)")
                       .arg(row.label, row.value, row.share, result.verdictNotes.join(", "));
    }
    if (!low.isEmpty())
        return Outcome{Warning, low.join("; "),
                       "Make sure that nothing else uses the card, undo any tuning, and test again; `dieshot-cli "
                       "bench` shows the test conditions"};
    if (const auto normal = std::ranges::count(results, Verdict::Normal, &BenchmarkResult::workVerdict); normal > 0)
        return ok(QString("Tests that reach the usual percentage of their theoretical peak: %1 of %1").arg(normal));
    return skipped(results.first().outcome
                       ? QString("There are no reference results for this kind of card, or the card was in use")
                       : results.first().outcome.error().detail);
}

Judgement clockAgainstRated(const CheckedDevice& checked)
{
    QList<BenchmarkResult> results = checked.results();
    if (results.isEmpty())
        return notMeasured();
    results.removeIf([](const BenchmarkResult& result) { return !result.clockVerdict; });
    if (results.isEmpty())
        return skipped(
            "The clock under load or the rated clock is not known, or the card does not control its own clock");
    const BenchmarkResult slowest = std::ranges::min(results, {}, [](const BenchmarkResult& result) {
        return std::pair(result.clockVerdict != Verdict::Low, result.clock);
    });
    QString evidence = benchmarkLabel(slowest.id) + " ran at " + formatNumber(slowest.clock.value_or(0), Unit::Hertz);
    if (checked.number("compute.boost_clock"_key))
        evidence += ", and the card is rated at " + checked.shown("compute.boost_clock"_key);
    const ClockHold hold = clockHoldOf(slowest, checked.card);
    if (slowest.clockVerdict != Verdict::Low)
        return ok(hold == ClockHold::DefaultPowerLimit ? evidence + "; only the default power limit capped the clock"
                                                       : evidence);
    // Heat and a lowered limit have their own rules, and one cause gives one warning.
    if (hold == ClockHold::HeatOrFault)
        return Outcome{Info, evidence,
                       "Heat or a fault throttles the clock; see the clock throttling check (heat.slowdown)"};
    if (hold == ClockHold::LoweredPowerLimit)
        return Outcome{Info, evidence,
                       "The lowered power limit caps the clock; see the power limit check (power.limit)"};
    return Outcome{Warning, evidence,
                   "If the clocks were locked or lowered, reset them with the vendor's tool or acknowledge this. "
                   "Otherwise check its power supply and cables"};
}

/// `speedsOf` gives the speeds that a result of that kind is held against.
Judgement slowerThan(const CheckedDevice& checked, const QString& whom,
                     const std::function<QList<Speed>(const BenchmarkResult&, const QString& kind)>& speedsOf)
{
    QStringList losses;
    bool hasCompared = false;
    for (const BenchmarkResult& result : checked.results()) {
        const auto own = comparableOf(result, checked.card);
        const QList<Speed> others = own ? speedsOf(result, own->kind) : QList<Speed>();
        if (others.isEmpty())
            continue;
        hasCompared = true;
        const Speed usual = usualSpeed(others);
        if (own->speed.isNotablyBelow(usual))
            losses << QString("%1 reaches %2 against %3%4")
                          .arg(benchmarkLabel(result.id), formatNumber(result.outcome->value, result.unit),
                               formatNumber(result.outcome->value * usual.figure / own->speed.figure, result.unit),
                               result.clock ? QString(" at the same clock") : QString());
    }
    if (!losses.isEmpty())
        return Outcome{
            Warning, QString("The card is slower than %1: %2").arg(whom, losses.join("; ")),
            "Make sure that nothing else uses the card, and test again; `dieshot-cli compare` shows what differs"};
    return hasCompared ? Judgement(ok("The card is as fast as " + whom)) : std::nullopt;
}

Judgement twinSpeed(const CheckedDevice& checked)
{
    return amongTwins(checked, Warning, [&](const Cohort& twins, const QString& where) {
        return slowerThan(checked, "identical cards " + where, [&](const BenchmarkResult& result, const QString& kind) {
            const bool dependsOnTheHost = result.id.startsWith(u"transfer.") || checked.isIntegrated();
            const QList<Speed> speeds = twins.speeds(kind); // The card's own is among them.
            return speeds.size() < 2 || (dependsOnTheHost && &twins == &checked.inLab) ? QList<Speed>() : speeds;
        });
    });
}

Judgement pastSpeed(const CheckedDevice& checked)
{
    if (checked.record && checked.results().isEmpty())
        return notMeasured();
    const auto earlier
        = [&](const BenchmarkResult&, const QString& kind) { return checked.record->speeds.value(kind); };
    const Judgement outcome = checked.record ? slowerThan(checked, "it used to be", earlier) : std::nullopt;
    return outcome.value_or(noPast(checked, "comparable benchmark"));
}

} // namespace

std::span<const Rule> speedRules()
{
    static constexpr std::array all{
        Rule{"speed.peak", "Benchmark results", workAgainstLimit},
        Rule{"speed.clock", "Clock under load", clockAgainstRated, "The clock is low under load"},
        Rule{"twins.speed", "Speed consistency", twinSpeed, "The card is slower than identical cards"},
        Rule{"past.speed", "Speed history", pastSpeed, "The card is slower than it used to be"},
    };
    return all;
}

} // namespace dieshot::health
