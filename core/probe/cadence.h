#pragma once

#include "core/probe/protocol.h"

#include <QSet>

namespace dieshot {

/// The readings that are taken only while someone wants them, since they cost much or share their counters.
const QList<Key>& expensiveKeys();

/// False for an expensive or a slow reading in a sample that leaves it out. It then keeps its value.
bool isAskedFor(const Key& key, protocol::Extras extras);

/// The periods, counted in samples, of the readings that not every sample takes.
struct Periods
{
    int slow = 1;
    /// 0 for never. It divides `slow`, since energy is read only when both are due.
    int expensive = 0;
    /// Whether the activity counters are read, which every sample then does.
    bool activity = false;
};

/// Says what each of a backend's cards is asked next. The cards take turns, so that no single sample takes every card's
/// slow readings.
class ExtrasSchedule
{
public:
    void setPeriods(Periods periods);
    bool wantsExpensive() const { return m_periods.expensive > 0; }
    protocol::Extras next(int ordinal);

private:
    Periods m_periods;
    QMap<int, qint64> m_turns;
    QSet<int> m_haveExpensive;
};

} // namespace dieshot
