#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "app/cli/output.h"
#include "app/common/files.h"
#include "core/report/comparison_formats.h"

#include <QFileInfo>

namespace dieshot::cli {
namespace {

/// Each snapshot's file, or with --redact its place, since a file is often named after its host.
QStringList sourcesOf(const CliArguments& arguments, const QList<Snapshot>& snapshots)
{
    QStringList sources(snapshots.size() - arguments.from.size(), "this machine");
    for (const QString& path : arguments.from) {
        if (arguments.redact && !snapshots[sources.size()].isExample())
            sources << QString("file %1").arg(sources.size() + 1);
        else
            sources << (path == "-" ? QString("standard input") : QFileInfo(path).fileName());
    }
    return sources;
}

QList<Contestant> contestantsOf(const CliArguments& arguments)
{
    QList<Snapshot> original = loadFiles(arguments.from);
    if (original.isEmpty() || arguments.comparing.includesThisMachine)
        original.prepend(probeMachine(arguments.probe));
    const QList<Snapshot> shown = forOutput(arguments, original);
    const QStringList sources = sourcesOf(arguments, shown);

    QList<Contestant> contestants;
    if (arguments.comparing.isOfHosts) {
        for (const Snapshot& snapshot : shown)
            contestants << contestantFor(snapshot, {}, sources[contestants.size()]);
        return contestants;
    }
    for (const ListedDevice& listed : counterparts(chooseDevices(original, arguments.devices), original, shown)) {
        if (!arguments.devices.isEmpty() || listed.device->kind == DeviceKind::Gpu)
            contestants << contestantFor(*listed.snapshot, listed.device->id,
                                         sources[listed.snapshot - shown.constData()]);
    }
    return contestants;
}

} // namespace

ExitStatus comparison(const CliArguments& arguments)
{
    const QList<Contestant> contestants = contestantsOf(arguments);
    const auto all = compare(contestants);
    if (!all)
        throw Fatal(ExitStatus::BadInput,
                    all.error()
                        + (contestants.size() < 2 ? QString("; add one with --live --from FILE, such as example:h100")
                                                  : QString("; name some of them")));

    const QMap<QString, QByteArray (*)(const Comparison&)> formats{
        {"markdown", comparisonAsMarkdown}, {"csv", comparisonAsCsv}, {"html", comparisonAsHtml}};
    const auto format = arguments.json ? comparisonAsJson : formats.value(arguments.format, comparisonAsText);
    const Comparison matching = all->matching(arguments.comparing.filter);
    deliver(arguments, format(arguments.comparing.showsAll ? matching : matching.differences()));
    return ExitStatus::Done;
}

} // namespace dieshot::cli
