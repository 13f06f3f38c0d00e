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
    if (!arguments.withBenchmarks) {
        deliver(arguments, htmlReport(forOutput(arguments, readSnapshots(arguments))));
        return ExitStatus::Done;
    }
    const MeasuredMachine measured = measureMachine(arguments);
    deliver(arguments, htmlReport({forOutput(arguments, measured.snapshot)}));
    return measured.status;
}

} // namespace dieshot::cli
