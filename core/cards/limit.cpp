#include "core/cards/limit.h"

#include "core/cards/peaks.h"

namespace dieshot {
namespace {

/// Timers and stated clocks are right to a percent.
constexpr double roundingAllowance = 1.02;

/// A sensor is read after the samples, and a card at its power limit may have been this much faster during them.
constexpr double sensorAllowance = 1.15;

/// A desktop can interrupt a kernel and resume it on another compute unit, whose counter differs. And a counter that
/// runs at a fixed rate gives fewer cycles than the work needs.
std::optional<double> credibleCountedClock(const BenchmarkResult& result, const Maybe<double>& perCycle, double fastest)
{
    const auto counted = result.outcome->countedClock;
    const double highest = std::max(fastest, sensedClockOf(result).value_or(0)) * sensorAllowance;
    const double lowest = perCycle ? result.outcome->value / *perCycle / roundingAllowance : 0;
    return counted > lowest && (highest == 0 || counted <= highest) ? counted : std::nullopt;
}

Limit setRateLimit(BenchmarkResult& result, const Device& device, const CardKnowledge& known, const Key& peakKey)
{
    const Maybe<double> perCycle = peakPerCycle(device, known, peakKey);
    const auto boost = device.properties.number("compute.boost_clock"_key);
    constexpr double unlistedHeadroom = 1.3; // Radeons run well above both their boost and their driver's maximum.
    const double fastest = std::max(boost.value_or(0) * (known.maxClockIsBoost ? 1 : unlistedHeadroom),
                                    device.properties.number("compute.max_clock"_key).value_or(0));
    const auto counted = credibleCountedClock(result, perCycle, fastest);
    result.clock = counted ? counted : sensedClockOf(result);
    if (!perCycle)
        return {};
    const double ceiling
        = *perCycle * std::max(result.clock.value_or(0) * sensorAllowance, fastest * roundingAllowance);
    const double rate = result.outcome->value;
    if (result.clock && rate > *perCycle * *result.clock * roundingAllowance && rate <= ceiling)
        result.clock.reset(); // The rate itself shows that the sensor told of a slower moment.
    if (!result.clock) {
        if (rate > result.peak && rate <= ceiling) // It ran above its boost, by an amount that is not known.
            result.peak.reset();
        return {.ceiling = ceiling, .note = "the clock during the test is not known"};
    }

    result.peak = *perCycle * *result.clock;
    const bool isAtBoost
        = boost && *result.clock < *boost * roundingAllowance && *result.clock * roundingAllowance > *boost;
    return {ceiling, true,
            isAtBoost ? QString()
                      : "the peak is calculated for the measured clock of " + formatNumber(*result.clock, Unit::Hertz)};
}

/// Memory that runs below its clock has lost bandwidth, so only a raised clock moves the limit.
Limit setMemoryLimit(BenchmarkResult& result, const Device& device)
{
    const auto seen = result.outcome->conditions.number("memory.clock"_key);
    const auto most = device.properties.number("memory.max_clock"_key);
    constexpr double highestOverclock = 1.5; // Beyond this, the two clocks are counted in different ways.
    constexpr double notablyLow = 0.9;
    const double ratio = seen && most > 0 ? *seen / *most : 1;
    const bool isRaised = ratio > 1 && ratio < highestOverclock;
    *result.peak *= isRaised ? ratio : 1;
    Limit limit{*result.peak * roundingAllowance, true};
    if (isRaised || (ratio < notablyLow && result.outcome->value <= *result.peak * ratio))
        limit.note = QString("the memory ran at %1, and is rated at %2")
                         .arg(formatNumber(*seen, Unit::Hertz), formatNumber(*most, Unit::Hertz));
    return limit;
}

/// A link that is slower than it could be has its own finding, so a transfer is held against the link as it ran.
Limit setLinkLimit(BenchmarkResult& result, const Device& device)
{
    const Properties& seen = result.outcome->conditions;
    const double generation = seen.number("pcie.generation"_key).value_or(0);
    const double width = seen.number("pcie.width"_key).value_or(0);
    const double agreed = linkBandwidth(generation, width).value_or(0);
    const double share = agreed / device.properties.number("pcie.peak_bandwidth"_key).value_or(1);
    if (result.outcome->value > *result.peak * share * roundingAllowance) // The link was not seen, or not in time.
        return {.ceiling = *result.peak * roundingAllowance};
    *result.peak *= share;
    // An enclosure's four lanes, and a board's switch of the newest generation, lead on to a slower link.
    constexpr double newestGeneration = 6;
    return {*result.peak * roundingAllowance, width > 4 && generation < newestGeneration,
            share == 1
                ? QString()
                : QString("the peak is calculated for the measured link, PCIe %1 ×%2").arg(generation).arg(width)};
}

} // namespace

bool dependsOnTheClock(const BenchmarkResult& result)
{
    const BenchmarkInfo* info = findBenchmark(result.id);
    return info && followsTheClock(info->peakKey);
}

bool isClockCounted(const BenchmarkResult& result)
{
    return result.clock && result.clock == result.outcome->countedClock;
}

std::optional<double> sensedClockOf(const BenchmarkResult& result)
{
    QList<double> clocks;
    for (const TimelinePoint& point : result.timeline) {
        if (point.clock > 0)
            clocks << *point.clock;
    }
    if (!clocks.isEmpty())
        return median(clocks);
    const auto clock = result.outcome ? result.outcome->conditions.number("compute.clock"_key) : std::nullopt;
    return clock > 0 ? clock : std::nullopt;
}

Limit setLimit(BenchmarkResult& result, const Device& device, const CardKnowledge& known)
{
    const BenchmarkInfo* info = findBenchmark(result.id);
    result.clock.reset();
    result.peak = info ? device.properties.number(info->peakKey) : std::nullopt;
    if (!info || !result.outcome)
        return {};

    // No newer instruction has taken over FP64.
    const QString legacy = known.architecture ? known.architecture->legacyInstruction : QString();
    result.isLegacy = !legacy.isEmpty() && result.outcome->instruction.startsWith(legacy) && info->id != "matrix.fp64";
    if (result.isLegacy) {
        result.peak.reset();
        return {.note = "a legacy instruction, which reaches only a part of this card's rate"};
    }
    if (followsTheClock(info->peakKey))
        return setRateLimit(result, device, known, info->peakKey);
    if (result.peak <= 0)
        return {};
    return info->id.startsWith(u"transfer.") ? setLinkLimit(result, device) : setMemoryLimit(result, device);
}

} // namespace dieshot
