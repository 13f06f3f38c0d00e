#include "app/commands/commands.h"
#include "app/terminal/machine_command.h"
#include "app/terminal/measuring.h"
#include "core/model/snapshot_format.h"
#include "core/present/acceptance_sections.h"
#include "core/present/benchmark_plots.h"
#include "core/present/benchmark_sections.h"
#include "core/present/renderers.h"

namespace dieshot::cli {
namespace {

class BenchCommand : public MachineCommand
{
public:
    BenchCommand()
        : MachineCommand("bench", "Measure bandwidth, latency and compute rates against each card's peak",
                         "bench 0 --only memory.read,memory.copy")
    {
        options().list("DEVICE", m_selectors, {}, deviceHelp + " (default: every GPU, or the CPU if there is none)");
        addBenchmarkOptions(options(), m_benchmarks);
        addClusterOptions();
    }

private:
    ExitStatus run() override
    {
        checkMeasuring(m_benchmarks);
        output().checkWritable(); // A burn-in may take hours.
        probeOptions().listsSoftware = output().isJson;
        const Measured measured
            = readsRecords() ? Measured{{savedResults()}, ExitStatus::Done} : measure(m_selectors, m_benchmarks);
        if (readsSeveralHosts()) {
            deliverCluster(shownCluster(measured));
            return measured.status;
        }
        const Snapshot snapshot = output().shown(measured.machines.first());
        if (output().isJson)
            output().deliver(writeSnapshot(snapshot));
        else if (!snapshot.benchmarks.isEmpty())
            output().deliver(asText(snapshot));
        return measured.status;
    }

    void deliverCluster(const QList<Snapshot>& machines) const
    {
        QJsonArray snapshots;
        for (const Snapshot& machine : machines)
            snapshots << snapshotAsJson(machine);
        if (output().isJson)
            output().deliver(QJsonObject{{"models", acceptanceAsJson(machines)}, {"machines", snapshots}});
        else
            output().deliver(renderText(acceptanceSections(machines), {.coloursWarnings = true}));
    }

    /// A file's card is out of reach, so `bench --from` shows what was measured then.
    Snapshot savedResults() const
    {
        Snapshot snapshot = readOneMachine();
        const QStringList deviceIds = chooseDeviceIds(snapshot, m_selectors);
        snapshot.benchmarks.removeIf([&](const BenchmarkResult& result) {
            return !deviceIds.contains(result.device)
                || (!m_benchmarks.ids.isEmpty() && !m_benchmarks.ids.contains(result.id))
                || (!m_benchmarks.via.isEmpty() && m_benchmarks.via != result.via);
        });
        if (snapshot.benchmarks.isEmpty())
            reject(files().value(0, "the inventory's snapshot")
                   + ": it holds no such results, and benchmarks run only on a live machine");
        return snapshot;
    }

    static TextOutput asText(const Snapshot& snapshot)
    {
        TextOutput out;
        for (const Device& device : snapshot.devices) {
            for (const ResultSet& set : resultSets({}, snapshot.benchmarksOf(device.id))) {
                Section section = benchmarkSection(set.results);
                section.title = device.title() + ", " + set.name;
                const bool hasFigures = std::ranges::any_of(
                    set.results, [](const BenchmarkResult& each) { return each.outcome.has_value(); });
                renderText(out, section, {.showsHeadings = hasFigures});
                for (const BenchmarkResult& result : set.results)
                    renderText(out, benchmarkDetailSection(result), {.depth = 1, .showsTitle = false});
            }
        }
        return out;
    }

    QStringList m_selectors;
    BenchmarkOptions m_benchmarks;
};

} // namespace

std::unique_ptr<Command> makeBenchCommand()
{
    return std::make_unique<BenchCommand>();
}

} // namespace dieshot::cli
