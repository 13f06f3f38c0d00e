#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/terminal/machine_command.h"
#include "core/model/json.h"
#include "core/present/process_sections.h"
#include "core/present/renderers.h"
#include "core/present/summary.h"

namespace dieshot::cli {
namespace {

class ProcessesCommand : public MachineCommand
{
public:
    ProcessesCommand() : MachineCommand("processes", "List the processes on each GPU", "processes")
    {
        options().list("DEVICE", m_selectors, {}, deviceHelp + " (default: every GPU)");
        options().choice("--format", m_format, {"table", "csv"}, "The output format", "table").excludes = "--json";
        probeOptions().isOnlyLive = true;
        probeOptions().isForProcesses = true;
    }

private:
    ExitStatus run() override
    {
        const DeviceList original(readMachines());
        const DeviceList devices = output().shown(original);
        QList<DeviceRef> chosen;
        for (const DeviceRef& ref : chooseDevices(original, m_selectors))
            chosen << devices.all()[original.all().indexOf(ref)];
        if (m_selectors.isEmpty())
            chosen.removeIf(
                [&](const DeviceRef& ref) { return !hasOwnProcesses(devices.device(ref), devices.machineOf(ref)); });

        const QStringList gaps = gapsIn(devices, chosen);
        if (output().isJson || m_format == "csv") {
            for (const QString& gap : gaps)
                tell(gap);
        }
        if (output().isJson)
            output().deliver(asJson(devices, chosen));
        else if (m_format == "csv")
            output().deliver(renderCsv(tableOf(devices, chosen, true)));
        else
            output().deliver(asText(tableOf(devices, chosen, false), gaps, !chosen.isEmpty()));
        return ExitStatus::Done;
    }

    /// An empty list must not pass for an idle card where the processes could not be read.
    static QStringList gapsIn(const DeviceList& devices, const QList<DeviceRef>& chosen)
    {
        QStringList gaps;
        for (const DeviceRef& ref : chosen) {
            const Device& device = devices.device(ref);
            if (const QString why = whyProcessesMayBeMissing(device);
                !why.isEmpty() && device.kind == DeviceKind::Gpu && isComputeCard(device))
                gaps << QString("GPU %1: %2").arg(device.number, why);
        }
        for (const Snapshot& machine : devices.machines()) {
            for (const QString& notice : machineNotices(machine))
                gaps << (devices.machines().size() > 1 ? machine.hostName() + ": " : QString()) + notice;
        }
        return gaps;
    }

    static Section tableOf(const DeviceList& devices, const QList<DeviceRef>& chosen, bool keepsEmptyColumns)
    {
        QList<Device> listed;
        QStringList hosts;
        for (const DeviceRef& ref : chosen) {
            listed << devices.device(ref);
            hosts << QStringList(listed.last().processes.size(), devices.machineOf(ref).hostName());
        }
        Section table = processSection(listed, {.keepsEmpty = keepsEmptyColumns});
        if (devices.machines().size() > 1) {
            table.columns.prepend({"Host"});
            for (qsizetype row = 0; row < hosts.size(); ++row)
                table.rows[row].cells.prepend({hosts[row]});
        }
        return table;
    }

    static TextOutput asText(Section table, const QStringList& gaps, bool hasGpus)
    {
        if (table.rows.isEmpty() && gaps.isEmpty())
            table.notes << (hasGpus ? QString("No process is using a GPU.") : QString("No GPU was found."));
        return renderText({table, Section{.notes = gaps}}, {.showsTitle = false});
    }

    static QJsonObject asJson(const DeviceList& devices, const QList<DeviceRef>& chosen)
    {
        QJsonArray processes;
        for (const DeviceRef& ref : chosen) {
            const Device& device = devices.device(ref);
            const auto host = devices.machineOf(ref).host.text("host.name"_key);
            for (const Process& process : device.processes) {
                QJsonObject line = toJson(process);
                line.insert("host", host ? QJsonValue(*host) : QJsonValue());
                line.insert("device", device.id);
                line.insert("number", device.number);
                processes << line;
            }
        }
        return {{"processes", processes}};
    }

    QStringList m_selectors;
    QString m_format;
};

} // namespace

std::unique_ptr<Command> makeProcessesCommand()
{
    return std::make_unique<ProcessesCommand>();
}

} // namespace dieshot::cli
