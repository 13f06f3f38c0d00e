#include "core/backends/common/rate_meter.h"

#include <thread>
#include <utility>

namespace dieshot {

std::unexpected<Missing> RateMeter::needsTwoReadings()
{
    return unsupported("This needs two readings of a counter, which the window or a deep scan takes");
}

void RateMeter::waitForSecondReading()
{
    std::this_thread::sleep_for(shortestSpan * 6 / 5);
}

double RateMeter::secondsNow()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Maybe<double> RateMeter::advance(double count, double seconds)
{
    if (!m_last || count < m_last->count || seconds < m_last->seconds) // The counter was reset.
        m_last = {count, seconds};
    const double span = seconds - m_last->seconds;
    if (span < std::chrono::duration<double>(shortestSpan).count())
        return needsTwoReadings();
    return (count - std::exchange(*m_last, {count, seconds}).count) / span;
}

} // namespace dieshot
