#pragma once

#include "core/model/context_limits.h"

namespace dieshot {

/// The operations of a new CUDA or HIP context that are needed to read and try its limits.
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

/// Calls a runtime's function that sets a limit. Both runtimes answer a size that is too large with the error that
/// elsewhere means "unknown question".
template<class Function>
Maybe<void> setLimitThrough(const Function& function, ContextLimit which, size_t bytes)
{
    const Maybe<void> set = function(which, bytes);
    if (set || set.error().cause != Cause::InvalidValue)
        return set;
    return std::unexpected(function.explain(set.error(), Absence::Denied, "the size is beyond what the device allows"));
}

} // namespace dieshot
