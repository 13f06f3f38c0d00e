#include "app/terminal/measuring.h"

#include "app/common/console.h"
#include "app/terminal/machine_command.h"
#include "app/terminal/probing.h"
#include "core/bench/benchmark_run.h"
#include "core/bench/device_choice.h"
#include "core/cards/runtime_notices.h"
#include "core/platform/interrupt.h"
#include "core/present/summary.h"
#include "core/text/plain_text.h"

#include <QEventLoop>

namespace dieshot::cli {
namespace {

/// Measuring wakes a card anyway, and its limits must be known, so a chosen card that sleeps gets a deep scan.
Snapshot probeAwake(ProbeOptions probe, const QStringList& selectors, StartedWorkers& started)
{
    Snapshot snapshot = probeMachine(probe, &started);
    const auto mustBeWoken
        = [&](const QString& id) { return needsWaking(*snapshot.device(id)) && canRunKernels(*snapshot.device(id)); };
    if (std::ranges::none_of(chooseDeviceIds(snapshot, selectors), mustBeWoken))
        return snapshot;
    started.clear();
    probe.deep = true;
    return probeMachine(probe);
}

QStringList defaultDeviceIds(const Snapshot& snapshot, const QString& via)
{
    const DeviceChoice choice = chooseDevicesToMeasure(snapshot, via);
    for (const QString& id : choice.passedOver) {
        const Device& device = *snapshot.device(id);
        tell(QString("skipping %1: %2")
                 .arg(device.title(), planBenchmarks(snapshot, device, {.via = via}).routes.error().detail));
    }
    return choice.measured;
}

void replaceLastLine(const QString& line)
{
    if (platform::standardErrorIsTerminal())
        std::ignore = std::fputs(("\r\x1b[K" + printable(line).left(78)).toUtf8().constData(), stderr);
}

bool areFine(const QList<BenchmarkResult>& results)
{
    const auto isBroken = [](const BenchmarkResult& result) {
        return result.outcome ? !result.outcome->verified : result.outcome.error().reason == Absence::Failed;
    };
    return std::ranges::any_of(results, &BenchmarkResult::isTrustworthy) && std::ranges::none_of(results, isBroken);
}

bool wasLeftAlone(const BenchmarkResult& result)
{
    return !result.outcome && result.outcome.error().cause == Cause::InUse;
}

} // namespace

void showProgress(double fraction, const QString& activity)
{
    constexpr int length = 20;
    replaceLastLine(u'[' + QString(qRound(fraction * length), u'#').leftJustified(length) + "] " + activity);
}

Measured concluded(const QList<Snapshot>& machines, bool wasInterrupted)
{
    replaceLastLine({});
    if (wasInterrupted)
        tell("interrupted");
    QList<BenchmarkResult> results;
    for (const Snapshot& machine : machines)
        results << machine.benchmarks;
    if (std::ranges::any_of(results, wasLeftAlone))
        tell("cards that are in use were skipped; --force measures them anyway");
    return {machines, areFine(results) && !wasInterrupted ? ExitStatus::Done : ExitStatus::WorkFailed, wasInterrupted};
}

Measured measureMachine(const ProbeOptions& probe, const QStringList& selectors, const BenchmarkOptions& options,
                        WithoutGpu otherwise)
{
    StartedWorkers started;
    Snapshot snapshot = probeAwake(probe, selectors, started);
    QList<BenchmarkJob> jobs;
    for (const QString& id :
         selectors.isEmpty() ? defaultDeviceIds(snapshot, options.via) : chooseDeviceIds(snapshot, selectors))
        jobs << planBenchmarks(snapshot, *snapshot.device(id), options);

    if (otherwise == WithoutGpu::MeasureNothing)
        jobs.removeIf([](const BenchmarkJob& job) { return job.device.kind == DeviceKind::Cpu; });
    else if (selectors.isEmpty() && snapshot.devicesOf(DeviceKind::Gpu).isEmpty())
        tell(jobs.isEmpty() ? "there is nothing to measure. " + machineNotices(snapshot).join(". ")
                            : QString("no GPU was found, so the CPU is measured; `list` says why"));

    BenchmarkRun run(jobs, probe, std::move(started));
    QEventLoop loop;
    QObject::connect(&run, &BenchmarkRun::measured,
                     [&](const BenchmarkResult& result) { snapshot.setBenchmark(result); });
    QObject::connect(&run, &BenchmarkRun::progressed, showProgress);
    QObject::connect(&run, &BenchmarkRun::finished, &loop, &QEventLoop::quit);
    bool wasInterrupted = false;
    const platform::InterruptWatch watch([&] {
        wasInterrupted = true;
        run.cancel();
    });
    run.start();
    loop.exec();
    return concluded({snapshot}, wasInterrupted);
}

} // namespace dieshot::cli
