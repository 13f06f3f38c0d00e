#pragma once

#include "core/model/context_limits.h"

namespace dieshot {

/// A new CUDA or HIP context, as far as its limits go.
class LimitedContext
{
public:
    virtual ~LimitedContext() = default;

    virtual Maybe<size_t> limit(ContextLimit which) const = 0;
    virtual Maybe<void> setLimit(ContextLimit which, size_t bytes) = 0;
    virtual Maybe<size_t> freeBytes() const = 0;

    /// Runs a kernel that needs what the limit bounds, since a driver sets the memory aside only then.
    virtual Maybe<void> use(ContextLimit which) = 0;
};

QList<LimitFinding> examineLimits(LimitedContext& context, const LimitRequests& requests);

} // namespace dieshot
