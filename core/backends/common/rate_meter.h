#pragma once

#include "core/model/reading.h"

#include <chrono>

namespace dieshot {

/// Turns a growing counter, such as energy or busy time, into its rate.
class RateMeter
{
public:
    /// Drivers' counters move in steps, so a shorter span gives a wrong rate.
    static constexpr std::chrono::milliseconds shortestSpan{100};

    /// The reason for a value that waits for its second reading.
    static std::unexpected<Missing> needsTwoReadings();

    /// Sleeps for long enough that a second reading of a counter gives a rate.
    static void waitForSecondReading();

    /// A steady clock in seconds, for counters that come without a time stamp.
    static double secondsNow();

    /// The growth per second since an earlier reading that is old enough.
    Maybe<double> advance(double count, double seconds);

private:
    struct Point
    {
        double count = 0;
        double seconds = 0;
    };
    std::optional<Point> m_last;
};

} // namespace dieshot
