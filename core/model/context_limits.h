#pragma once

#include "core/model/context_limit_kind.h"
#include "core/model/reading.h"

#include <QMap>

namespace dieshot {

template<>
struct Names<ContextLimit>
{
    static constexpr std::array all{"stack", "printf_buffer", "heap"};
};

/// New sizes to try, in bytes.
using LimitRequests = QMap<ContextLimit, qint64>;

struct LimitTrial
{
    qint64 requested = 0;
    /// What the context then had, which the driver may have rounded or capped; or why it refused.
    Maybe<qint64> granted = {};
    /// By how much the device's free memory fell.
    Maybe<qint64> cost = {};

    bool operator==(const LimitTrial&) const = default;
};

/// One limit of a fresh context, in bytes.
struct LimitFinding
{
    ContextLimit limit = ContextLimit::Stack;
    Maybe<qint64> initial = {};
    std::optional<LimitTrial> trial = {};

    bool operator==(const LimitFinding&) const = default;
};

using LimitFindings = Maybe<QList<LimitFinding>>;

} // namespace dieshot
