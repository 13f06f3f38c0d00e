#include "app/cli/benchmarking.h"
#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "app/cli/output.h"
#include "core/model/snapshot_format.h"

namespace dieshot::cli {
namespace {

/// A file's card is out of reach, so `bench --from` shows what was measured then.
Snapshot savedResults(const CliArguments& arguments)
{
    const QList<Snapshot> file{readOneSnapshot(arguments)};
    QStringList deviceIds;
    for (const ListedDevice& listed : chooseDevices(file, arguments.devices))
        deviceIds << listed.device->id;
    Snapshot snapshot = file.first();
    snapshot.benchmarks.removeIf([&](const BenchmarkResult& result) {
        return !deviceIds.contains(result.device)
            || (!arguments.benchmarks.isEmpty() && !arguments.benchmarks.contains(result.id));
    });
    if (snapshot.benchmarks.isEmpty())
        throw Fatal(ExitStatus::BadInput,
                    arguments.from.first() + ": it holds no such results, and benchmarks run only on this machine");
    return snapshot;
}

QByteArray asText(const QList<Snapshot>& snapshots)
{
    TextOutput out;
    for (const ListedDevice& listed : listDevices(snapshots)) {
        const QList<QStringList> rows = benchmarkTable(listed.snapshot->benchmarksOf(listed.device->id));
        if (rows.isEmpty())
            continue;
        out.gap();
        out.line(heading(listed));
        out.table(rows, "  ");
    }
    return out.bytes();
}

} // namespace

ExitStatus bench(const CliArguments& arguments)
{
    const Snapshot snapshot
        = forOutput(arguments, arguments.from.isEmpty() ? measureMachine(arguments) : savedResults(arguments));
    if (arguments.json || !snapshot.benchmarks.isEmpty())
        deliver(arguments, arguments.json ? writeSnapshot(snapshot) : asText({snapshot}));
    return arguments.from.isEmpty() ? statusOf(snapshot.benchmarks) : ExitStatus::Done;
}

} // namespace dieshot::cli
