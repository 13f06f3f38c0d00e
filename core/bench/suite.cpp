#include "core/bench/suite.h"

#include "core/bench/memory_benchmarks.h"

#include <QMap>

namespace dieshot {

Measurement runBenchmark(const QString& id, ComputeDevice& device, const ReportProgress& progress)
{
    using Benchmark = Measurement (*)(ComputeDevice&, const ReportProgress&);
    static const QMap<QString, Benchmark> suite{
        {"memory.read", measureRead},
        {"memory.write", measureWrite},
        {"memory.copy", measureCopy},
        {"memory.triad", measureTriad},
    };
    const Benchmark benchmark = suite.value(id);
    if (!benchmark)
        throw ComputeError({Absence::Unsupported, "This dieshot-cli has no benchmark " + id});
    return benchmark(device, progress);
}

} // namespace dieshot
