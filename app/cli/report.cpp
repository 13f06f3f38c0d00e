#include "app/cli/benchmarking.h"
#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "app/cli/output.h"
#include "core/report/html_report.h"

namespace dieshot::cli {

ExitStatus report(const CliArguments& arguments)
{
    if (arguments.json)
        throw Fatal(ExitStatus::BadInput, "a report is HTML; `snapshot` gives the same data as JSON");
    const QList<Snapshot> snapshots
        = arguments.withBenchmarks ? QList{measureMachine(arguments)} : readSnapshots(arguments);
    deliver(arguments, htmlReport(forOutput(arguments, snapshots)));
    return arguments.withBenchmarks ? statusOf(snapshots.first().benchmarks) : ExitStatus::Done;
}

} // namespace dieshot::cli
