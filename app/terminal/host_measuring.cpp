#include "app/terminal/host_measuring.h"

#include "app/common/console.h"
#include "app/terminal/machine_command.h"
#include "core/bench/device_choice.h"
#include "core/cards/reachability.h"
#include "core/cards/runtime_notices.h"
#include "core/platform/interrupt.h"

#include <QEventLoop>
#include <numeric>

namespace dieshot::cli {
namespace {

/// A card that cannot run kernels is among them, so that the cluster's table has it with its reason.
QStringList gpusToMeasure(const Snapshot& snapshot, const QString& via)
{
    auto [ids, passedOver] = chooseDevicesToMeasure(snapshot, via);
    passedOver.removeIf([&](const QString& id) {
        return isHeldForAGuest(*snapshot.device(id)) || !isComputeCard(*snapshot.device(id))
            || std::ranges::count(snapshot.devices, id, &Device::parent) > 0;
    });
    ids << passedOver;
    ids.removeIf([&](const QString& id) { return snapshot.device(id)->kind == DeviceKind::Cpu; });
    return ids;
}

QStringList idsOn(qsizetype machine, const QList<DeviceRef>& devices)
{
    QStringList ids;
    for (const DeviceRef& ref : devices) {
        if (ref.machine == machine)
            ids << ref.id;
    }
    return ids;
}

/// Whether they are one machine under two names, whose two runs would slow each other down.
bool areOneMachine(const Snapshot& one, const Snapshot& other)
{
    const auto marksOf = [](const Snapshot& machine) {
        QStringList marks{machine.host.text("host.machine_id"_key).value_or(QString())};
        for (const Device* card : machine.devicesOf(DeviceKind::Gpu))
            marks << card->properties.text("uuid"_key).value_or(QString());
        return marks;
    };
    return marksOf(one) == marksOf(other) && !marksOf(one).mid(1).join(QString()).isEmpty();
}

/// One host's part of the run.
struct HostRun
{
    const OtherHosts::Host* host;
    Snapshot snapshot;
    double fraction = 1;
    bool isMissed = false;
    bool hasStarted = false;

    void keep(const BenchmarkResult& result)
    {
        if (snapshot.device(result.device))
            snapshot.setBenchmark(result);
    }

    void start(const QStringList& ids, const BenchmarkOptions& options)
    {
        const auto started = host->machine->startBenchmarks(ids, options);
        hasStarted = started.has_value();
        fraction = hasStarted ? 0 : 1;
        if (hasStarted)
            return;
        isMissed = true;
        tell(host->label + " is not measured: " + started.error());
        for (const QString& id : ids) {
            const BenchmarkJob job = planBenchmarks(snapshot, *snapshot.device(id), options);
            for (const QString& test : job.ids)
                keep(job.result(test, job.via, unsupported("Its host cannot run benchmarks")));
        }
    }

    void finish()
    {
        const Machine& machine = *host->machine;
        if (hasStarted && machine.link().state == Link::State::Failed) {
            isMissed = true;
            tell(host->label + " was lost during the run: " + host->whySilent());
            // A host that goes down under load must not pass for the tests that it finished.
            for (BenchmarkResult& result : snapshot.benchmarks) {
                if (!result.outcome && result.outcome.error().reason == Absence::Denied
                    && result.outcome.error().cause != Cause::InUse)
                    result.outcome = std::unexpected(Missing{Absence::Failed, "The host was lost during the run"});
            }
        } else if (machine.link().isLive() && std::ranges::any_of(snapshot.devices, needsWaking)) {
            // A card that slept has told what it is only now.
            for (const BenchmarkResult& result : std::exchange(snapshot, machine.snapshot()).benchmarks)
                keep(result);
        }
    }
};

} // namespace

Measured measureHosts(const OtherHosts& hosts, const QStringList& selectors, const BenchmarkOptions& options)
{
    const QList<DeviceRef> chosen
        = selectors.isEmpty() ? QList<DeviceRef>() : chooseDevices(DeviceList(hosts.answers()), selectors);
    std::deque<HostRun> runs;
    QEventLoop loop;
    const auto hasEnded = [&] {
        return std::ranges::none_of(runs, [](const HostRun& run) { return run.host->machine->isBenchmarking(); });
    };
    for (const Snapshot& snapshot : hosts.answers()) {
        const qsizetype place = std::ssize(runs);
        const auto twin = std::ranges::find_if(
            runs, [&](const HostRun& earlier) { return areOneMachine(earlier.snapshot, snapshot); });
        const QString twinsLabel = twin == runs.end() ? QString() : twin->host->label;
        HostRun& run = runs.emplace_back(HostRun{hosts.answering().at(place), snapshot});
        const QStringList ids = selectors.isEmpty() ? gpusToMeasure(snapshot, options.via) : idsOn(place, chosen);
        if (!twinsLabel.isEmpty())
            tell(QString("%1 is the same machine as %2, and is measured once").arg(run.host->label, twinsLabel));
        else if (!ids.isEmpty())
            run.start(ids, options);
        else if (selectors.isEmpty())
            tell(run.host->label + " has no GPU to measure");

        const Machine* machine = run.host->machine.get();
        QObject::connect(machine, &Machine::measured, &loop,
                         [&run](const BenchmarkResult& result) { run.keep(result); });
        QObject::connect(machine, &Machine::benchmarkProgressed, &loop, [&](double fraction, const QString& activity) {
            run.fraction = fraction;
            const double sum
                = std::transform_reduce(runs.begin(), runs.end(), 0.0, std::plus(), std::mem_fn(&HostRun::fraction));
            showProgress(sum / static_cast<double>(runs.size()), run.host->label + ": " + activity);
        });
        QObject::connect(machine, &Machine::changed, &loop, [&] {
            if (hasEnded())
                loop.quit();
        });
    }
    bool wasInterrupted = false;
    const platform::InterruptWatch watch([&] {
        wasInterrupted = true;
        for (const HostRun& run : runs)
            run.host->machine->cancelBenchmarks();
        QTimer::singleShot(std::chrono::seconds(3), &loop, &QEventLoop::quit);
    });
    if (!hasEnded())
        loop.exec();

    QList<Snapshot> snapshots;
    QStringList labels;
    for (HostRun& run : runs) {
        run.finish();
        snapshots << run.snapshot;
        labels << run.host->label;
    }
    Measured measured = concluded(snapshots, wasInterrupted);
    measured.hasMissedAHost = hosts.hasFailures() || std::ranges::any_of(runs, &HostRun::isMissed);
    measured.labels = labels;
    return measured;
}

} // namespace dieshot::cli
