#include "core/present/badges.h"

#include "core/cards/activity.h"
#include "core/cards/condition.h"
#include "core/model/catalog.h"
#include "core/model/words.h"

namespace dieshot {
namespace {

/// Names the process that holds most memory, and how many more there are.
QString usersOf(const Device& device)
{
    if (device.processes.isEmpty())
        return {};
    const Process& largest = *std::ranges::max_element(
        device.processes, {}, [](const Process& process) { return process.properties.number("process.memory"_key); });
    QString text = largest.job().isEmpty() ? Words::tr("pid %1").arg(largest.pid) : largest.job();
    if (const auto user = largest.properties.text("process.user"_key))
        text += " (" + *user + u')';
    return device.processes.size() == 1 ? text : text + QString(" +%1").arg(device.processes.size() - 1);
}

QList<Badge> activityBadges(const Device& device)
{
    const Activity activity = activityOf(device);
    const QString users = usersOf(device);
    if (activity == Activity::Working)
        return {{users.isEmpty() ? Words::tr("Busy") : Words::tr("Busy: %1").arg(users), Concern::Activity}};
    if (!users.isEmpty())
        return {{Words::tr("Held by %1").arg(users)}};
    if (activity == Activity::Held)
        return {{Words::tr("Memory in use")}};
    return device.properties.number("load.core"_key) ? QList<Badge>{{Words::tr("Idle")}} : QList<Badge>();
}

QList<Badge> errorBadges(const Properties& properties, Concern concern)
{
    const auto raised = [&](std::initializer_list<Key> keys) {
        QStringList lines;
        for (const Key& key : keys) {
            if (properties.number(key) > 0 || properties.flag(key) == true)
                lines << describe(key).label + ": " + formatProperty(properties, key);
        }
        return lines;
    };
    const QStringList serious
        = raised({"ecc.uncorrected"_key, "amd.ras_uncorrected"_key, "remapped_rows.failed"_key,
                  "remapped_rows.pending"_key, "retired_pages.pending"_key, "amd.bad_pages_unretired"_key,
                  "ecc.sram_threshold_exceeded"_key, "ecc.unrepairable"_key, "ecc.repair_pending"_key});
    // Every link resends a packet now and then.
    const QStringList all = serious + raised({"ecc.corrected"_key, "amd.ras_corrected"_key})
        + (concern == Concern::None ? QStringList() : raised({"pcie.replays"_key}));
    if (all.isEmpty())
        return properties.number("ecc.uncorrected"_key)
            ? QList<Badge>{{Words::tr("No new errors"), Concern::None, Words::tr("Since the driver was loaded")}}
            : QList<Badge>();
    return {
        {all.size() == 1 ? all.first() : all.first() + QString(" +%1").arg(all.size() - 1), concern, all.join(u'\n')}};
}

} // namespace

Concern concernOf(health::Severity severity)
{
    switch (severity) {
    case health::Severity::Failure:
        return Concern::Serious;
    case health::Severity::Warning:
        return Concern::Notable;
    case health::Severity::Info:
        return Concern::Activity;
    default:
        return Concern::None;
    }
}

Concern concernOver(const health::Findings& findings, const QString& deviceId, const QStringList& rules)
{
    Concern worst = Concern::None;
    for (const health::Finding& finding : findings) {
        if (finding.isAlarm() && finding.deviceId == deviceId && rules.contains(finding.rule))
            worst = std::max(worst, concernOf(finding.severity));
    }
    return worst;
}

QList<Badge> badgesOf(const Device& device, const health::Findings& findings)
{
    QList<Badge> badges;
    if (const Missing why = device.whySilent(); why.reason == Absence::Failed) {
        const QMap<DeviceStatus, QString> words{{DeviceStatus::Lost, Words::tr("Lost")},
                                                {DeviceStatus::Unresponsive, Words::tr("Unresponsive")},
                                                {DeviceStatus::Unreachable, Words::tr("Unreachable")}};
        badges << Badge{words.value(device.status().value_or(DeviceStatus::Ok), Words::tr("Partly read")),
                        Concern::Serious, why.detail};
    } else if (device.status() == DeviceStatus::Asleep) {
        badges << Badge{Words::tr("Asleep"), Concern::None, why.detail};
    }
    badges << activityBadges(device);
    if (const QStringList throttles = throttlesIn(device.properties); !throttles.isEmpty()) {
        const bool isAlarm = !alarmingThrottles(device.properties, device.properties).isEmpty();
        badges << Badge{
            (isAlarm ? Words::tr("Throttled: %1") : Words::tr("At its limit: %1")).arg(throttles.join(", ")),
            isAlarm ? concernOver(findings, device.id, {"heat.slowdown"}) : Concern::None};
    }
    return badges << errorBadges(device.properties,
                                 concernOver(findings, device.id,
                                             {"memory.ecc", "memory.retired_pages", "memory.remapped_rows",
                                              "memory.bad_pages", "pcie.replays"}));
}

} // namespace dieshot
