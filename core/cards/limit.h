#pragma once

#include "core/cards/card_knowledge.h"
#include "core/model/benchmark.h"

/// A result's limit in the circumstances of its run: at the clock that was reached, or over the link that was agreed.
namespace dieshot {

/// Whether the test's rate is a fixed amount of work per cycle of the compute units' clock.
bool dependsOnTheClock(const BenchmarkResult& result);

/// Whether the result's `clock` is the kernel's own count, and not a sensor's reading.
bool isClockCounted(const BenchmarkResult& result);

/// The clock that the card's sensor gave under the load, or the median of a burn-in's.
std::optional<double> sensedClockOf(const BenchmarkResult& result);

struct Limit
{
    /// The most that a right measurement can be, with room for what is not known of the clocks.
    double ceiling = 0;
    /// Whether the circumstances are known well enough for a low share to be the card's fault.
    bool isSharp = false;
    /// How the limit differs from the card's rated one, if it does.
    QString note = {};
};

/// Sets the result's `peak`, `clock` and `isLegacy`.
Limit setLimit(BenchmarkResult& result, const Device& device, const CardKnowledge& known);

} // namespace dieshot
