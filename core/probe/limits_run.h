#pragma once

#include "core/probe/route.h"
#include "core/probe/worker.h"

namespace dieshot {

/// The route to a CUDA or HIP context on the device, or why it has none.
Maybe<Route> routeToLimits(const Device& device);

/// Reads a context's limits and tries new ones, in a worker that is then thrown away.
class LimitsRun : public QObject
{
    Q_OBJECT

public:
    /// A trial can take all free memory for a moment, so a device in use gets none unless `force`.
    /// `finished` comes after this returns.
    LimitsRun(const Device& device, const LimitRequests& requests, bool force, const WorkerSettings& settings);

Q_SIGNALS:
    void finished(const dieshot::LimitFindings& findings);

private:
    void conclude(const LimitFindings& findings);

    Worker::Handle m_worker;
};

} // namespace dieshot
