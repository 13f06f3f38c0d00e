#pragma once

#include "core/bench/suite/workload.h"

namespace dieshot {

/// One thread following the shuffled chain of kernels/pattern.h.
class Chase
{
public:
    virtual ~Chase() = default;

    /// Links that many lines, and stands at the lap's start with the caches as the last `warmSteps` of a lap leave
    /// them.
    virtual void prepare(quint32 lines, quint32 bits, quint32 warmSteps) = 0;
    /// Goes on for each of these numbers of rounds in turn, and returns the seconds of all but the first.
    virtual QList<double> follow(const QList<quint32>& rounds, const Meanwhile& meanwhile) = 0;
    /// The byte offset at which it stands.
    virtual quint32 place() = 0;
};

using MakeChase = std::function<std::unique_ptr<Chase>(size_t bytes)>;

std::unique_ptr<Chase> chaseOnDevice(ComputeDevice& device, size_t bytes);

/// The headline is the latency of memory. A full run climbs through every size, and else tries one in L1 and one in L2.
Measurement measureLadder(const MakeChase& makeChase, const Capacity& capacity, bool isFull, const Meanwhile& meanwhile,
                          const ReportProgress& progress);

/// The plateaus of a ladder whose last step is in memory. `cacheNames` are for the first of them.
QList<BenchmarkCase> findLevels(const QList<BenchmarkCase>& ladder, const QStringList& cacheNames);

} // namespace dieshot
