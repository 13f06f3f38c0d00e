#include "core/probe/cadence.h"

#include "core/model/catalog.h"

namespace dieshot {

const QList<Key>& dearKeys()
{
    static const QList<Key> keys{"pcie.sent"_key, "pcie.received"_key, "power.energy"_key};
    return keys;
}

bool isAskedFor(const Key& key, protocol::Extras extras)
{
    static const QList<Key> slow{"memory.bar1_used"_key, "display.active"_key, "temperature.margin"_key,
                                 "processes.count"_key, "fan.speed"_key};
    if (key == u"power.energy")
        return extras.dear && extras.slow;
    if (dearKeys().contains(key))
        return extras.dear;
    return extras.slow || (!slow.contains(key) && describe(key).group != Group::Errors);
}

void Rota::setPeriods(Periods periods)
{
    m_periods = periods;
    if (!wantsDear())
        m_haveDear.clear();
}

protocol::Extras Rota::next(int ordinal)
{
    const qint64 turn = m_turns[ordinal]++ + ordinal;
    const bool isFirstDear = wantsDear() && !m_haveDear.contains(ordinal);
    if (isFirstDear)
        m_haveDear << ordinal;
    constexpr qsizetype mostCardsAtFullPace = 8; // One worker waits 42 ms for each card's traffic.
    const int dearPeriod = m_turns.size() > mostCardsAtFullPace ? m_periods.slow : m_periods.dear;
    return {isFirstDear || turn % m_periods.slow == 0, isFirstDear || (wantsDear() && turn % dearPeriod == 0)};
}

} // namespace dieshot
