#include "core/present/process_sections.h"

#include "core/cards/activity.h"
#include "core/cards/bottleneck.h"
#include "core/model/catalog.h"
#include "core/model/words.h"

namespace dieshot {
namespace {

QList<Process> largestFirst(QList<Process> processes)
{
    std::ranges::sort(processes, std::greater(), [](const Process& each) {
        return std::pair(each.properties.number("process.memory"_key), -each.pid);
    });
    return processes;
}

Section::Cell quantityCell(const Process& process, const Key& key)
{
    const auto number = process.properties.number(key);
    if (!number)
        return {};
    const Unit unit = describe(key).unit;
    if (unit == Unit::Seconds) // A list may be ten seconds old.
        return {durationText(*number < 60 ? *number : *number - std::fmod(*number, 60)), *number};
    return {formatNumber(unit == Unit::Ratio ? std::round(100 * *number) / 100 : *number, unit), *number};
}

QString surroundingsOf(const Process& process)
{
    QStringList parts;
    if (const auto job = process.properties.text("process.slurm_job"_key))
        parts << Words::tr("Slurm job %1").arg(*job);
    if (const auto container = process.properties.text("process.container"_key))
        parts << *container;
    return parts.join(", ");
}

Section::Row processRow(const Device& device, const Process& process)
{
    const Properties& properties = process.properties;
    const auto memory = properties.number("process.memory"_key);
    return {.cells = {{device.number},
                      {QString::number(process.pid), process.pid},
                      {process.user()},
                      {jobText(process)},
                      {formatProperty(properties, "process.memory"_key),
                       memory ? std::optional<Value>(*memory) : std::nullopt},
                      quantityCell(process, "process.load"_key),
                      quantityCell(process, "process.cpu"_key),
                      quantityCell(process, "process.host_memory"_key),
                      quantityCell(process, "process.age"_key),
                      {surroundingsOf(process)},
                      {formatProperty(properties, "process.kind"_key)},
                      {properties.text("process.command"_key).value_or(QString())}},
            .id = device.number + u' ' + QString::number(process.pid)};
}

void dropColumn(Section& section, qsizetype column)
{
    section.columns.removeAt(column);
    for (Section::Row& row : section.rows)
        row.cells.removeAt(column);
}

void dropEmptyColumns(Section& section)
{
    for (qsizetype column = section.columns.size() - 1; column >= 0; --column) {
        const auto isEmpty = [&](const Section::Row& row) { return row.cells[column].text.isEmpty(); };
        if (std::ranges::all_of(section.rows, isEmpty))
            dropColumn(section, column);
    }
}

} // namespace

Section processSection(const QList<Device>& devices, ProcessColumns columns)
{
    Section section{Words::tr("Processes"),
                    {{Words::tr("GPU")},
                     {Words::tr("PID"), ColumnKind::Quantity},
                     {Words::tr("User")},
                     {Words::tr("Job")},
                     {Words::tr("GPU memory"), ColumnKind::Quantity},
                     {Words::tr("GPU load"), ColumnKind::Quantity},
                     {Words::tr("CPU"), ColumnKind::Quantity},
                     {Words::tr("RAM"), ColumnKind::Quantity},
                     {Words::tr("Age"), ColumnKind::Quantity},
                     {Words::tr("Runs in")},
                     {Words::tr("Kind"), ColumnKind::Secondary},
                     {Words::tr("Command"), ColumnKind::Secondary}}};
    for (const Device& device : devices) {
        for (const Process& process : largestFirst(device.processes))
            section.rows << processRow(device, process);
    }
    if (!columns.hasCommand)
        dropColumn(section, section.columns.size() - 1);
    if (!columns.hasGpu)
        dropColumn(section, 0);
    if (!columns.keepsEmpty)
        dropEmptyColumns(section);
    return section;
}

bool hasOwnProcesses(const Device& device, const Snapshot& machine)
{
    const Device* card = machine.device(device.parent);
    return device.kind != DeviceKind::Cpu && (!card || card->processes.isEmpty());
}

QList<Device> devicesWithOwnProcesses(const Snapshot& machine)
{
    QList<Device> devices = machine.devices;
    devices.removeIf([&](const Device& device) { return !hasOwnProcesses(device, machine); });
    return devices;
}

QString whyProcessesMayBeMissing(const Device& device)
{
    const Reading* count = device.properties.find("processes.count"_key);
    if (count && count->outcome)
        return count->note;
    if (device.status() == DeviceStatus::Asleep)
        return {};
    return Words::tr("Its processes are not known: %1").arg(count ? count->detail() : device.whySilent().detail);
}

QString jobText(const Process& process)
{
    const Reading* name = process.properties.find("process.name"_key);
    return process.job().isEmpty() && name ? name->detail() : process.job();
}

QString usersText(const Device& device)
{
    QStringList users;
    for (const Process& process : largestFirst(device.processes))
        users << process.user();
    users.removeAll(QString());
    users.removeDuplicates();
    if (users.isEmpty() && !device.processes.isEmpty())
        return Words::tr("unknown");
    constexpr qsizetype mostNamed = 3;
    return users.mid(0, mostNamed).join(", ")
        + (users.size() > mostNamed ? QString(" +%1").arg(users.size() - mostNamed) : QString());
}

QStringList bottleneckLines(const QList<Device>& devices)
{
    QStringList lines;
    for (const Device& device : devices) {
        if (const Reading* limit = device.properties.find("activity.limit"_key))
            lines << (devices.size() > 1 ? Words::tr("GPU %1: ").arg(device.number) : QString())
                    + (limit->outcome ? limit->note : limit->detail() + u'.');
    }
    return lines;
}

QString bottleneckSummary(const QList<Device>& devices)
{
    const QList<std::pair<Bottleneck, QString>> phrases{
        {Bottleneck::Compute, Words::tr("limited by compute")},
        {Bottleneck::Memory, Words::tr("limited by memory bandwidth")},
        {Bottleneck::Transfer, Words::tr("limited by transfers")},
        {Bottleneck::Parallelism, Words::tr("too little parallel work")},
        {Bottleneck::Host, Words::tr("waiting for the host")},
        {Bottleneck::Idle, Words::tr("idle")}};
    QStringList parts;
    for (const auto& [bottleneck, phrase] : phrases) {
        QStringList numbers;
        for (const Device& device : devices) {
            if (device.properties.text("activity.limit"_key) == nameOf(bottleneck))
                numbers << device.number;
        }
        if (!numbers.isEmpty())
            parts << Words::tr("GPU %1: %2").arg(numbers.join(", "), phrase);
    }
    QStringList unexplained;
    for (const Device& device : devices) {
        if (!device.properties.text("activity.limit"_key) && activityOf(device) == Activity::Working)
            unexplained << device.number;
    }
    if (!unexplained.isEmpty())
        parts.prepend(Words::tr("GPU %1: busy").arg(unexplained.join(", ")));
    return parts.join("  ·  ");
}

} // namespace dieshot
