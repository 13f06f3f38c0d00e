#include "app/commands/commands.h"
#include "app/terminal/machine_command.h"
#include "app/terminal/monitor_run.h"

namespace dieshot::cli {
namespace {

class MonitorCommand : public MachineCommand
{
public:
    MonitorCommand()
        : MachineCommand("monitor", "Watch or record memory, load, power and temperature",
                         "monitor --format csv --output run.csv")
    {
        options().named("--output").help
            = "Append the samples to FILE. In the prometheus format, replace FILE with each sample";
        options().list("DEVICE", m_settings.selectors, {},
                       deviceHelp + " (default: every GPU, or the CPU if there is none)");
        options().seconds(
            "--interval", [this](double seconds) { m_settings.intervalSeconds = seconds; },
            "The time between samples (default: 1)");
        options().count(
            "--count", std::numeric_limits<int>::max(), [this](int count) { m_settings.count = count; },
            "Stop after N samples");
        options()
            .choice("--format", m_settings.format, {"table", "csv", "jsonl", "prometheus"}, "The output format",
                    "table")
            .excludes
            = "--json";
        options().flag("--dcgm-names", m_settings.hasDcgmNames,
                       "Print Prometheus metrics with dcgm-exporter's names and units");
        options()
            .choice("--dcgm-host-label", m_settings.dcgmHostLabel, {"hostname", "Hostname"},
                    "How to spell the Prometheus label that holds the host's name. Use Hostname for dashboards made "
                    "for a dcgm-exporter from before May 2026. The spellings are",
                    "hostname")
            .needs
            = "--dcgm-names";
        options().flag("--keep", m_settings.keepsHistory,
                       "Also save the samples in the history on disk, which the window and `usage` read");
        options().flag("--quiet", m_settings.isQuiet, "Print no samples, and skip the slow readings").needs = "--keep";
        addActivityOption(options(), probeOptions());
        refuseRecords("monitor watches live machines");
        probeOptions().isOnlyLive = true;
    }

private:
    ExitStatus run() override
    {
        if (m_settings.isQuiet
            && (output().isJson || output().isFile() || m_settings.hasDcgmNames || !m_settings.format.isEmpty()))
            reject("--quiet prints nothing, so it cannot go with --format, --json, --dcgm-names or --output");
        if (output().isJson)
            m_settings.format = "jsonl";
        else if (m_settings.format.isEmpty())
            m_settings.format = m_settings.hasDcgmNames ? QString("prometheus") : QString("table");
        if (m_settings.hasDcgmNames && m_settings.format != "prometheus")
            reject("--dcgm-names goes with --format prometheus");
        constexpr double shortestInterval = 0.01;
        if (m_settings.intervalSeconds < shortestInterval)
            reject("--interval must be at least 0.01 s");
        return MonitorRun(m_settings, output(), readsOtherHosts() ? waysToHosts() : QList<remote::Way>())
            .run(probeOptions());
    }

    MonitorSettings m_settings;
};

} // namespace

std::unique_ptr<Command> makeMonitorCommand()
{
    return std::make_unique<MonitorCommand>();
}

} // namespace dieshot::cli
