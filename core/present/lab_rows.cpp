#include "core/present/lab_rows.h"

#include "core/cards/activity.h"
#include "core/health/doctor.h"
#include "core/model/words.h"
#include "core/monitor/free_cards.h"
#include "core/present/process_sections.h"
#include "core/present/summary.h"
#include "core/present/usage_sections.h"

namespace dieshot {
namespace {

/// The load of the last three minutes, as a block for each fifteen seconds.
QString trendOf(const History& sampled, const QString& deviceId)
{
    static const QString blocks = QStringLiteral("▁▂▃▄▅▆▇█");
    constexpr double step = 15;
    constexpr qsizetype length = 12;
    const double from = (std::floor(sampled.latest() / step) + 1 - length) * step;
    QString trend;
    for (const History::Point& point : sampled.series(deviceId, "load.core"_key, {from, sampled.latest(), step})) {
        if (point.time >= from)
            trend += point.isKnown() ? blocks[qRound(std::clamp(point.mean, 0.0F, 1.0F) * 7)] : u' ';
    }
    return trend.right(length);
}

QString jobsText(const Device& device)
{
    QStringList jobs;
    for (const Process& process : device.processes) {
        if (isJobOn(device, process) && !jobs.contains(jobText(process)))
            jobs << jobText(process);
    }
    return jobs.mid(0, 2).join(", ") + (jobs.size() > 2 ? QString(" +%1").arg(jobs.size() - 2) : QString());
}

QString stateText(const Device& device, const Link& link, bool isFree)
{
    if (!link.isLive())
        return linkText(link);
    if (const DeviceStatus status = device.status().value_or(DeviceStatus::Ok); status != DeviceStatus::Ok && !isFree)
        return nameOf(status);
    if (isFree)
        return Words::tr("free");
    const Activity activity = activityOf(device);
    if (activity == Activity::Working)
        return Words::tr("busy");
    return activity == Activity::Held ? Words::tr("held") : QString("-");
}

Section::Cell memoryCell(const Device& device)
{
    const auto used = device.properties.number("memory.used"_key);
    const auto total = device.properties.number("memory.total"_key);
    if (!used || !total)
        return {"-"};
    return {QString("%1 / %2 GiB").arg(*used / units::gibi, 0, 'f', 1).arg(*total / units::gibi, 0, 'f', 0), *used};
}

LabRow rowOfDevice(const QString& host, const Link& link, const Device& device, const health::Findings& findings,
                   bool isFree)
{
    const health::Finding* worst = nullptr;
    for (const health::Finding& finding : findings) {
        const bool isOwn
            = finding.deviceId.isEmpty() || finding.deviceId == device.id || finding.deviceId == device.parent;
        if (isOwn && finding.isAlarm() && (!worst || finding.severity > worst->severity))
            worst = &finding;
    }
    const auto load = device.properties.number("load.core"_key);
    const QString health = worst ? health::ruleTitle(*worst) : Words::tr("ok");
    const Activity activity = activityOf(device);
    return {.row = {.cells = {{host},
                              {device.number, device.number.toDouble()},
                              {shortName(device.displayName())},
                              {stateText(device, link, isFree)},
                              memoryCell(device),
                              load ? Section::Cell{chartValueText(*load, Unit::Ratio), *load} : Section::Cell{"-"},
                              {},
                              {usersText(device)},
                              {jobsText(device)},
                              {link.isLive() ? health : link.detail}},
                    .id = host + u'\n' + device.id,
                    .tone = worst ? Section::Row::Tone::Warning : Section::Row::Tone::Normal},
            .deviceId = device.id,
            .isInUse = activity == Activity::Working || activity == Activity::Held};
}

} // namespace

QString linkText(const Link& link)
{
    return link.state == Link::State::Connecting ? QString("…") : nameOf(link.state);
}

QList<Section::Column> labColumns()
{
    return {{Words::tr("Host")},
            {Words::tr("GPU"), ColumnKind::Quantity},
            {Words::tr("Model")},
            {Words::tr("State")},
            {Words::tr("Memory"), ColumnKind::Quantity},
            {Words::tr("Load"), ColumnKind::Quantity},
            {Words::tr("Last 3 minutes"), ColumnKind::Secondary},
            {Words::tr("Users")},
            {Words::tr("Jobs")},
            {Words::tr("Health")}};
}

QList<LabRow> labRows(const QString& host, const Link& link, const Snapshot& machine, const health::Findings& findings,
                      const History& sampled)
{
    constexpr qsizetype trendColumn = 6;
    const QList<Device> free = link.isLive() ? freeDevices(machine, findings, 0) : QList<Device>();
    QList<LabRow> rows;
    for (const Device& device : machine.devices) {
        const bool isSliced = device.properties.flag("mig.enabled"_key) == true;
        const bool isFree = std::ranges::count(free, device.id, &Device::id) > 0;
        const auto isItsSlice = [&](const Device& other) { return other.parent == device.id; };
        if (!isFree
            && (device.kind == DeviceKind::Gpu
                    ? !isComputeCard(device) || (isSliced && std::ranges::any_of(machine.devices, isItsSlice))
                    : !device.properties.contains("mig.gpu_instance"_key)))
            continue;
        LabRow& row = rows.emplace_back(rowOfDevice(host, link, device, findings, isFree));
        row.row.cells[trendColumn].text = trendOf(sampled, device.id);
        if (isFree)
            row.freeBytes = roomOn(device);
    }
    if (rows.isEmpty()) {
        Section::Row row{.cells = QList<Section::Cell>(labColumns().size()), .id = host};
        row.cells[0].text = host;
        row.cells[3].text = link.isLive() ? Words::tr("no GPU") : linkText(link);
        const auto alarm = std::ranges::find_if(findings, &health::Finding::isAlarm);
        row.cells.last().text = alarm != findings.end() && link.isLive() ? alarm->message : link.detail;
        row.tone = alarm != findings.end() || link.state == Link::State::Failed ? Section::Row::Tone::Warning
                                                                                : Section::Row::Tone::Dimmed;
        rows << LabRow{row};
    }
    for (LabRow& row : rows) {
        if (!link.isLive() && !row.deviceId.isEmpty())
            row.row.tone = Section::Row::Tone::Dimmed;
    }
    return rows;
}

} // namespace dieshot
