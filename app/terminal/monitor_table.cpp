#include "app/terminal/monitor_table.h"

#include "app/common/console.h"
#include "app/terminal/output.h"
#include "core/cards/condition.h"
#include "core/present/process_sections.h"
#include "core/present/renderers.h"

namespace dieshot::cli {
namespace {

QStringList rowOf(const MonitoredDevices::Entry& entry, const QString& clock)
{
    const Device& device = entry.device;
    const bool hasCore = device.properties.number("temperature.core"_key).has_value();
    const auto units = device.properties.number("activity.units"_key);
    QStringList state = throttlesIn(device.properties);
    if (device.status() != DeviceStatus::Ok)
        state << cell(device, "status"_key);
    return {clock,
            entry.number,
            device.displayName(),
            cellWithLimit(device, "memory.used"_key, "memory.total"_key),
            cell(device, "load.core"_key),
            units ? formatNumber(std::round(100 * *units) / 100, Unit::Ratio) : QString("-"),
            cell(device, "activity.limit"_key),
            cellWithLimit(device, "power.draw"_key, "power.limit"_key),
            cell(device, hasCore ? "temperature.core"_key : "temperature.hotspot"_key),
            cell(device, "compute.clock"_key),
            cell(device, "pcie.received"_key),
            cell(device, "pcie.sent"_key),
            state.join(", ")};
}

} // namespace

QByteArray MonitorTable::next(const QList<MonitoredDevices::Entry>& devices, double time)
{
    const QString clock = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(time)).toString("HH:mm:ss");
    // The headings are as wide as their columns can get, so that these stay in place.
    QList<QStringList> rows{{"Time", "#", "Name", QString("Memory").leftJustified(23), "Load ", "SMs  ", "Limited by ",
                             QString("Power").leftJustified(16), "Temp   ", "Clock    ", "PCIe in   ", "PCIe out  ",
                             "Held back by"}};
    if (m_namesHosts)
        rows.first().insert(1, "Host");
    for (const MonitoredDevices::Entry& entry : devices) {
        rows << rowOf(entry, clock);
        if (m_namesHosts)
            rows.last().insert(1, entry.host);
    }
    TextOutput out;
    out.table(rows, {},
              [](qsizetype row, qsizetype /*column*/) { return row == 0 ? TextStyle::Heading : TextStyle::Plain; });
    if (!m_redraws)
        return std::exchange(m_linesShown, 1) == 0 ? out.bytes() : out.bytes().mid(out.bytes().indexOf('\n') + 1);

    Snapshot watched;
    for (const auto& [device, number, host] : devices) {
        Device& shown = watched.devices.emplace_back(device);
        shown.number = m_namesHosts ? host + u':' + number : number;
        shown.id.prepend(host); // Two hosts may have cards at the same address.
        if (!shown.parent.isEmpty())
            shown.parent.prepend(host);
    }
    renderText(out, {.notes = bottleneckLines(watched.devices)}, {.showsTitle = false});
    renderText(out, processSection(devicesWithOwnProcesses(watched), {.hasCommand = true}), {.showsTitle = false});
    const QByteArray up = m_linesShown > 0 ? "\x1b[" + QByteArray::number(m_linesShown) + "F\x1b[J" : QByteArray();
    m_linesShown = out.bytes().count('\n');
    return up + "\x1b[?7l" + forStandardOutput(out) + "\x1b[?7h"; // A line that wrapped would spoil the count.
}

} // namespace dieshot::cli
