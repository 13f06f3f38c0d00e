#include "app/cli/benchmarking.h"
#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "app/cli/output.h"
#include "app/cli/store.h"
#include "core/importers/load.h"
#include "core/monitor/recording.h"
#include "core/text/decoding.h"

namespace dieshot::cli {
namespace {

QString recordedText(const QString& path)
{
    // A day of one card's samples is more than the usual limit.
    return path.isEmpty() ? QString() : cleanedText(readArgumentFile(path, [](const QByteArray&) { return true; }));
}

} // namespace

ExitStatus report(const CliArguments& arguments)
{
    if (arguments.json)
        throw Fatal(ExitStatus::BadInput, "a report is HTML; `snapshot` gives the same data as JSON");
    const QString recorded = recordedText(arguments.recording);
    const auto measured = arguments.withBenchmarks ? std::optional(measureMachine(arguments)) : std::nullopt;
    QByteArrayList jsons;
    QList<Snapshot> snapshots;
    if (measured)
        snapshots << measured->snapshot;
    else if (arguments.stored && arguments.from.isEmpty())
        snapshots = storedSnapshots(arguments, &jsons);
    else
        snapshots = readSnapshots(arguments);
    ReportContent content = reportOn(scopeOf(arguments, snapshots), briefingFor(arguments, snapshots));
    for (qsizetype i = 0; i < jsons.size(); ++i)
        content.written.emplace_back(snapshots[i], jsons[i]);

    if (!arguments.recording.isEmpty()) {
        if (content.machines.size() > 1)
            throw Fatal(ExitStatus::BadInput, "--recording is of one machine, and the report is on several");
        const auto history = readRecording(recorded, content.machines.first().snapshot);
        if (!history)
            throw Fatal(ExitStatus::BadInput, inputName(arguments.recording) + ": " + history.error());
        content.history = *history;
    }
    deliver(arguments, htmlReport(content));
    return measured ? measured->status : ExitStatus::Done;
}

} // namespace dieshot::cli
