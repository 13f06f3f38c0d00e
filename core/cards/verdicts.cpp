#include "core/cards/verdicts.h"

#include "core/cards/condition.h"
#include "core/cards/limit.h"
#include "core/cards/same_model.h"

namespace dieshot {
namespace {

constexpr double nearlyRated = 0.95;

bool isMatrixTest(const BenchmarkResult& result)
{
    return findBenchmark(result.id)->id.startsWith(u"matrix.");
}

/// During a matrix test the clock jumps too much for a sensor's reading to stand for it.
std::optional<ExampleResult> exampleToMatch(const BenchmarkResult& result, const Device& device)
{
    const auto own = comparableOf(result, device);
    return own && (own->speed.isPrecise || !isMatrixTest(result)) ? exampleFor(result, device) : std::nullopt;
}

void judgeWork(BenchmarkResult& result, const Device& device, const CardKnowledge& known, const Limit& limit)
{
    const auto share = result.shareOfPeak();
    if (!share)
        return;
    if (limit.ceiling > 0 && result.outcome->value > limit.ceiling) {
        result.workVerdict = Verdict::AboveLimit;
        result.verdictNotes << "Above the theoretical limit, so the measurement or the limit is wrong";
        return;
    }
    if (result.wasInUse || isTimeShared(device))
        return;
    if (const auto example = exampleToMatch(result, device)) {
        const Speed own = comparableOf(result, device)->speed;
        result.workVerdict = own.isNotablyBelow(example->speed) ? Verdict::Low : Verdict::Normal;
        if (result.workVerdict == Verdict::Low)
            result.verdictNotes << QString("%1 below a healthy card of the same model (%2)")
                                       .arg(formatNumber(1 - own.figure / example->speed.figure, Unit::Ratio),
                                            example->name);
        return;
    }

    const auto lowest = known.lowestShares.constFind(findBenchmark(result.id)->id);
    if (lowest == known.lowestShares.cend()) {
        result.verdictNotes << "no verdict: there are no reference results for this GPU family";
        return;
    }
    // The published results are few, so a sound card may be somewhat below them all.
    constexpr double allowance = 0.85;
    // At the power limit the clock jumps about, and a sensor may have caught it at a height.
    const bool isClockUnsure
        = result.clock && !isClockCounted(result) && !throttlesIn(result.outcome->conditions).isEmpty();
    if (*share >= *lowest * allowance * (isClockUnsure ? allowance : 1)) {
        result.workVerdict = Verdict::Normal;
    } else if (limit.isSharp) {
        result.workVerdict = Verdict::Low;
        result.verdictNotes
            << QString("healthy cards of this family reach %1 or more").arg(formatNumber(*lowest, Unit::Ratio));
    }
}

/// The share of the rated clock below which that cause is a fault; 0 where it is none.
double leastClockShare(ClockHold hold, const BenchmarkResult& result, const Device& device, double rated)
{
    constexpr double belowDefaultSettings = 0.75; // Some data-centre cards come set below their boost.
    constexpr double belowAnyCap = 0.6; // A card may meet its power limit for moments without saying so.
    if (hold == ClockHold::LoweredPowerLimit || hold == ClockHold::HeatOrFault)
        return nearlyRated;
    if (hold != ClockHold::Setting && hold != ClockHold::Nothing)
        return 0;
    // Matrix units draw so much that cards lower their clock for them unasked.
    const bool isMatrix = isMatrixTest(result);
    if (const auto example = exampleToMatch(result, device); !isMatrix && example && example->clock >= 0.99 * rated)
        return nearlyRated;
    return hold == ClockHold::Setting ? belowDefaultSettings : isMatrix ? 0 : belowAnyCap;
}

/// A broken power sensor or supply keeps a card near its idle clock, and the card may even blame its power limit.
bool isStuckAtIdle(const BenchmarkResult& result, const Device& device, const Device& card)
{
    constexpr double idleShare = 0.25;
    constexpr double cappedDraw = 0.6;
    const Properties& facts = device.properties;
    const double top
        = facts.number("compute.boost_clock"_key).value_or(facts.number("compute.max_clock"_key).value_or(0));
    const auto limit = card.properties.number("power.limit"_key);
    const bool isReallyCapped = limit && result.outcome->conditions.number("power.draw"_key) >= *limit * cappedDraw;
    // Without a limit, the rate cannot show that a sensor was read too early.
    const bool isClockSure = isClockCounted(result) || result.peak;
    return result.clock < top * idleShare && isClockSure && !isReallyCapped && facts.flag("integrated"_key) != true;
}

void judgeClock(BenchmarkResult& result, const Device& device, const Device& card)
{
    if (!result.clock || result.wasInUse || isTimeShared(card))
        return;
    if (isStuckAtIdle(result, device, card)) {
        result.clockVerdict = Verdict::Low;
        result.verdictNotes << "the clock stayed near its idle speed";
        return;
    }
    const auto rated = device.properties.number("compute.boost_clock"_key);
    if (!rated || sharesItsPowerBudget(card))
        return;
    // The throttle reasons are of the sensor's moment, so they explain a clock only if that was low too.
    const double clock = std::max(*result.clock, sensedClockOf(result).value_or(0));
    const ClockHold hold = clockHoldOf(result, card);
    if (clock < *rated * leastClockShare(hold, result, device, *rated)) {
        result.clockVerdict = Verdict::Low;
        result.verdictNotes << "the clock is below the rated " + formatNumber(*rated, Unit::Hertz);
    } else if (hold != ClockHold::Unknown || clock >= *rated * nearlyRated) {
        result.clockVerdict = Verdict::Normal;
    }
}

} // namespace

void judge(BenchmarkResult& result, const Device& device, const Device& card)
{
    result.workVerdict.reset();
    result.clockVerdict.reset();
    result.verdictNotes.clear();
    const CardKnowledge known = knowledgeOf(card);
    const Limit limit = setLimit(result, device, known);
    if (!result.isTrustworthy())
        return;
    if (!limit.note.isEmpty())
        result.verdictNotes << limit.note;
    judgeWork(result, device, known, limit);
    judgeClock(result, device, card);
}

ClockHold clockHoldOf(const BenchmarkResult& result, const Device& card)
{
    const Properties& seen = result.outcome->conditions;
    auto reasons = seen.texts("throttle.reasons"_key);
    for (const TimelinePoint& point : result.timeline) {
        if (!point.throttleReasons.isEmpty())
            reasons = reasons.value_or(QStringList()) + point.throttleReasons;
    }
    if (!reasons)
        return ClockHold::Unknown;
    if (std::ranges::any_of(*reasons, isAlarming))
        return ClockHold::HeatOrFault;

    // Every other reason against the user's will is a limit on power, current or voltage.
    constexpr double nearTheLimit = 0.85;
    const auto limit = card.properties.number("power.limit"_key);
    const bool isCapped = !std::ranges::all_of(*reasons, isHarmless)
        || (limit && seen.number("power.draw"_key) >= *limit * nearTheLimit);
    if (isCapped)
        return hasLoweredPowerLimit(card) ? ClockHold::LoweredPowerLimit : ClockHold::DefaultPowerLimit;
    return reasons->contains("application clocks") ? ClockHold::Setting : ClockHold::Nothing;
}

} // namespace dieshot
