#include "app/cli/benchmarking.h"

#include "app/cli/input.h"
#include "app/cli/output.h"
#include "app/common/console.h"
#include "core/analysis/runtime_notices.h"
#include "core/analysis/summary.h"
#include "core/bench/benchmark_run.h"
#include "core/platform/files.h"

#include <QEventLoop>

namespace dieshot::cli {
namespace {

/// Measuring wakes a card anyway, and its limit must be known, so a chosen sleeper gets a deep look.
Snapshot probeAwake(const CliArguments& arguments)
{
    const QList<Snapshot> probed{probeMachine(arguments.probe)};
    if (std::ranges::none_of(chooseDevices(probed, arguments.devices), [](const ListedDevice& listed) {
            return needsWaking(*listed.device) && canRunKernels(*listed.device);
        }))
        return probed.first();
    ProbeOptions deep = arguments.probe;
    deep.deep = true;
    return probeMachine(deep);
}

/// Every GPU and slice that can run kernels. If none can, every GPU, so that each gets its reason.
QList<ListedDevice> defaultDevices(QList<ListedDevice> all)
{
    all.removeIf([](const ListedDevice& listed) { return listed.device->kind == DeviceKind::Cpu; });
    QList<ListedDevice> able;
    QStringList passedOver;
    for (const ListedDevice& listed : std::as_const(all)) {
        const BenchmarkJob job = planBenchmarks(*listed.device, {}, true);
        if (job.identity)
            able << listed;
        else
            passedOver << QString("passing over %1: %2").arg(heading(listed), job.identity.error().detail);
    }
    if (able.isEmpty())
        return all;
    std::ranges::for_each(passedOver, tell);
    return able;
}

void showProgress(const QString& line)
{
    if (platform::standardErrorIsTerminal())
        std::ignore = std::fputs(("\r\x1b[K" + printable(line).left(78)).toUtf8().constData(), stderr);
}

} // namespace

Snapshot measureMachine(const CliArguments& arguments)
{
    const QList<Snapshot> probed{probeAwake(arguments)};
    const QList<ListedDevice> chosen = chooseDevices(probed, arguments.devices);
    QList<BenchmarkJob> jobs;
    for (const ListedDevice& listed : arguments.devices.isEmpty() ? defaultDevices(chosen) : chosen)
        jobs << planBenchmarks(*listed.device, arguments.benchmarks.isEmpty() ? benchmarkIds() : arguments.benchmarks,
                               arguments.force);

    Snapshot snapshot = probed.first();
    if (jobs.isEmpty())
        tell("there is no GPU to measure. " + machineNotices(snapshot).join(". "));
    BenchmarkRun run(jobs, arguments.probe.workers);
    QEventLoop loop;
    QObject::connect(&run, &BenchmarkRun::measured,
                     [&](const BenchmarkResult& result) { snapshot.setBenchmark(result); });
    QObject::connect(&run, &BenchmarkRun::progressed, [](double fraction, const QString& activity) {
        constexpr int length = 20;
        showProgress(u'[' + QString(qRound(fraction * length), u'#').leftJustified(length) + "] " + activity);
    });
    QObject::connect(&run, &BenchmarkRun::finished, &loop, &QEventLoop::quit);
    run.start();
    loop.exec();
    showProgress({});
    return snapshot;
}

ExitStatus statusOf(const QList<BenchmarkResult>& results)
{
    const auto isBroken = [](const BenchmarkResult& result) {
        return result.outcome ? !result.outcome->verified : result.outcome.error().reason == Absence::Failed;
    };
    const bool isFine
        = std::ranges::any_of(results, &BenchmarkResult::isTrustworthy) && std::ranges::none_of(results, isBroken);
    return isFine ? ExitStatus::Done : ExitStatus::WorkFailed;
}

QList<QStringList> benchmarkTable(const QList<BenchmarkResult>& results)
{
    QList<QStringList> rows;
    for (const BenchmarkResult& result : results) {
        const BenchmarkRow row = benchmarkRow(result);
        rows << (result.outcome
                     ? QStringList{result.id, row.value, row.peak, row.share, row.spread, row.check, row.remark}
                     : QStringList{result.id, row.value + ": " + row.remark});
    }
    if (std::ranges::any_of(results, [](const BenchmarkResult& result) { return result.outcome.has_value(); }))
        rows.prepend({"Test", "Median", "Limit", "Share", "Spread", "Check"});
    return rows;
}

} // namespace dieshot::cli
