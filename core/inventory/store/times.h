#pragma once

#include "core/inventory/store/records.h"

#include <limits>

namespace dieshot::inventory {

/// A stretch of time, from its first second to its last.
struct Span
{
    Time first = std::numeric_limits<Time>::min() + 1;
    Time last = std::numeric_limits<Time>::max();
};

/// Takes an ISO time, day, month or year, which is local unless it names a zone; `now`, `today`, `this-month` and
/// `this-year`; a time ago such as `12h`, `7d`, `2w` or `1y`; and one ahead such as `+90d`.
std::optional<Span> parseSpan(const QString& text);
/// Like `parseSpan`, but it refuses what it cannot read. `what` names the argument.
Span spanOf(const QString& text, const QString& what);

/// Splits `NAME@DATE`. The time is the date's last second, or without one the end of all time.
std::pair<QString, Time> splitDated(const QString& text);

Time now();
/// `2026-12-25T09:30:00Z`
QString isoText(Time time);
/// The local time, such as "2026-12-25 10:30".
QString localText(Time time);
/// How long ago the time was, such as "3 days ago".
QString ageText(Time time);

} // namespace dieshot::inventory
