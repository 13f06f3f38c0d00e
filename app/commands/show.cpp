#include "app/commands/commands.h"
#include "app/terminal/machine_command.h"
#include "core/present/benchmark_sections.h"
#include "core/present/machine_sections.h"
#include "core/present/process_sections.h"
#include "core/present/renderers.h"
#include "core/present/software_sections.h"
#include "core/present/summary.h"

namespace dieshot::cli {
namespace {

class ShowCommand : public MachineCommand
{
public:
    ShowCommand() : MachineCommand("show", "Show every property of the machine and its devices", "show 0 --deep")
    {
        options().list("DEVICE", m_selectors, {}, deviceHelp + " (default: the machine and all its devices)");
    }

private:
    static constexpr TextLayout layout{.depth = 1, .showsHeadings = false};

    ExitStatus run() override
    {
        const DeviceList original(readMachines());
        const DeviceList devices = output().shown(original);
        QList<DeviceRef> chosen = chooseDevices(original, m_selectors);
        for (DeviceRef& ref : chosen)
            ref.id = output().shownId(original.machineOf(ref), ref.id);
        if (output().isJson) {
            output().deliver(devicesAsJson(devices, chosen));
            return ExitStatus::Done;
        }

        TextOutput out;
        for (qsizetype machine = 0; machine < devices.machines().size(); ++machine) {
            if (m_selectors.isEmpty())
                showMachine(out, devices.machines()[machine]);
            for (const DeviceRef& ref : std::as_const(chosen)) {
                if (ref.machine == machine)
                    showDevice(out, devices.machineOf(ref), devices.device(ref));
            }
        }
        output().deliver(out);
        return ExitStatus::Done;
    }

    static void showHeading(TextOutput& out, const QString& title, const QStringList& notices)
    {
        out.gap();
        out.line(title, TextStyle::Heading);
        for (const QString& notice : notices)
            out.line("  ! " + notice);
    }

    static void showMachine(TextOutput& out, const Snapshot& machine)
    {
        showHeading(out, QString("%1, at %2").arg(machine.hostName(), machine.takenAt.toString(Qt::ISODate)),
                    machineNotices(machine));
        for (const Section& section :
             propertySections(machine.host) + QList{backendSection(machine), environmentSection(machine)})
            renderText(out, section, layout);
    }

    static void showDevice(TextOutput& out, const Snapshot& machine, const Device& device)
    {
        showHeading(out, device.title(), noticesOf(device));
        for (const Section& section : propertySections(device.properties))
            renderText(out, section, layout);
        for (const Section& section :
             {processSection({device}, {.hasGpu = false}), benchmarkSection(machine.benchmarksOf(device.id))})
            renderText(out, section, {.depth = 1});
    }

    QStringList m_selectors;
};

} // namespace

std::unique_ptr<Command> makeShowCommand()
{
    return std::make_unique<ShowCommand>();
}

} // namespace dieshot::cli
