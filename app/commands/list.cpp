#include "app/commands/commands.h"
#include "app/terminal/machine_command.h"
#include "core/health/doctor.h"
#include "core/present/process_sections.h"
#include "core/present/renderers.h"
#include "core/present/summary.h"

#include <QJsonArray>

namespace dieshot::cli {
namespace {

class ListCommand : public MachineCommand
{
public:
    ListCommand() : MachineCommand("list", "List the GPUs and the CPU (the default command)", "list --from ws07.json")
    {
    }

private:
    ExitStatus run() override
    {
        probeOptions().isSummary = !output().isJson;
        const QList<Snapshot> machines = readMachines();
        const DeviceList devices = output().shown(DeviceList(machines));
        const QList<health::Checkup> checkups = examineBriefly(machines);
        if (output().isJson)
            output().deliver(asJson(devices, checkups));
        else
            output().deliver(asText(devices, checkups));
        return ExitStatus::Done;
    }

    static health::Findings failuresOf(const DeviceRef& ref, const QList<health::Checkup>& checkups)
    {
        health::Findings failures = checkups[ref.machine].findings;
        failures.removeIf([&](const health::Finding& each) {
            return each.deviceId != ref.id || each.severity != health::Severity::Failure;
        });
        return failures;
    }

    static QJsonObject asJson(const DeviceList& devices, const QList<health::Checkup>& checkups)
    {
        const QJsonArray plain = devicesAsJson(devices, devices.all()).value("devices").toArray();
        QJsonArray marked;
        for (const DeviceRef& ref : devices.all()) {
            QJsonArray rules;
            for (const health::Finding& failure : failuresOf(ref, checkups))
                rules << failure.rule;
            QJsonObject device = plain[marked.size()].toObject();
            device.insert("failures", rules);
            marked << device;
        }
        return {{"devices", marked}};
    }

    /// The first row holds the headings.
    static TextOutput tableOf(const QList<QStringList>& rows, const QList<qsizetype>& failedRows)
    {
        TextOutput out;
        if (rows.size() > 1)
            out.table(rows, {}, [&](qsizetype row, qsizetype column) {
                if (row == 0)
                    return TextStyle::Heading;
                return failedRows.contains(row) && rows.first()[column] == "Status" ? TextStyle::Failure
                                                                                    : TextStyle::Plain;
            });
        return out;
    }

    static TextOutput asText(const DeviceList& devices, const QList<health::Checkup>& checkups)
    {
        const bool hasSeveralHosts = devices.machines().size() > 1;
        QStringList headings{"#", "Name", "PCI address", "Memory", "Load", "Temp", "Power", "Driver", "Status"};
        const bool hasUsers = std::ranges::any_of(
            devices.all(), [&](const DeviceRef& ref) { return !devices.device(ref).processes.isEmpty(); });
        if (hasUsers)
            headings << "Users";
        if (hasSeveralHosts)
            headings.insert(1, "Host");
        QList<QStringList> rows{headings};
        QList<qsizetype> failedRows;
        Section notices;
        for (const DeviceRef& ref : devices.all()) {
            const Device& device = devices.device(ref);
            const health::Findings failures = failuresOf(ref, checkups);
            // Any other status already shows that something is wrong.
            const bool needsAMark = !failures.isEmpty()
                && (device.status() == DeviceStatus::Ok || device.status() == DeviceStatus::Unread);
            QStringList cells{device.number,
                              device.displayName(),
                              cell(device, "pci.address"_key),
                              cellWithLimit(device, "memory.used"_key, "memory.total"_key),
                              cell(device, "load.core"_key),
                              cell(device, "temperature.core"_key),
                              cellWithLimit(device, "power.draw"_key, "power.limit"_key),
                              cell(device, "driver.version"_key),
                              needsAMark ? QString("FAILURE") : cell(device, "status"_key)};
            if (hasUsers)
                cells << usersText(device);
            if (hasSeveralHosts)
                cells.insert(1, devices.machineOf(ref).hostName());
            if (!failures.isEmpty())
                failedRows << rows.size();
            rows << cells;
            for (const QString& notice : noticesOf(device))
                notices.notes << QString("GPU %1: %2").arg(device.number, notice);
            for (const health::Finding& failure : needsAMark ? failures : health::Findings())
                notices.notes << QString("GPU %1: %2. `doctor` says what to do").arg(device.number, failure.message);
        }
        for (const Snapshot& machine : devices.machines()) {
            for (const QString& notice : machineNotices(machine))
                notices.notes << (hasSeveralHosts ? machine.hostName() + ": " : QString()) + notice;
        }
        TextOutput out = tableOf(rows, failedRows);
        renderText(out, notices, {.showsTitle = false});
        return out;
    }
};

} // namespace

std::unique_ptr<Command> makeListCommand()
{
    return std::make_unique<ListCommand>();
}

} // namespace dieshot::cli
