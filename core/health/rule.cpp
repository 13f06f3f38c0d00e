#include "core/health/rule.h"
#include "core/cards/condition.h"
#include "core/health/advice.h"

namespace dieshot::health {

QString CheckedDevice::inThisBoot(const QString& event) const
{
    const QString boot = snapshot.host.text("host.boot_id"_key).value_or(QString()).left(8);
    return boot.isEmpty() ? event : event + " in boot " + boot;
}

const Properties* CheckedDevice::earlierBusyLook() const
{
    const auto look = machine.busyLooks.constFind(card.id);
    return look == machine.busyLooks.cend() || isUnderLoad(facts()) ? nullptr : &*look;
}

QList<Properties> CheckedDevice::looks() const
{
    QList<Properties> all{facts()};
    if (const Properties* busy = earlierBusyLook())
        all << *busy;
    for (const BenchmarkResult& result : snapshot.benchmarks) {
        if (result.device != card.id)
            continue;
        if (result.outcome)
            all << result.outcome->conditions;
        for (const TimelinePoint& point : result.timeline) {
            const Recorder out(all.emplace_back(), derivedSource);
            if (point.temperature)
                out.value("temperature.core"_key, *point.temperature);
            if (!point.throttleReasons.isEmpty())
                out.value("throttle.reasons"_key, point.throttleReasons);
        }
    }
    return all;
}

Outcome unknown(const CheckedDevice& checked, const Key& key)
{
    const Reading* reading = checked.facts().find(key);
    const QString why = reading && !reading->outcome ? reading->detail() : QString("not reported");
    return skipped(describe(key).label + ": " + why);
}

Outcome noPast(const CheckedDevice& checked, const QString& what)
{
    if (!checked.machine.whyUnavailable.isEmpty())
        return skipped("The inventory cannot be read: " + checked.machine.whyUnavailable);
    return checked.record
        ? skipped(QString("The inventory has no %1 of this card from the previous %2 days").arg(what).arg(recalledDays))
        : skipped("The inventory does not have this card", adviceToAddTheMachine);
}

Judgement amongTwins(const CheckedDevice& checked, Severity acrossTheLab, const TwinComparison& compare)
{
    Judgement near = compare(checked.inHost, "in this machine");
    Judgement far = compare(checked.inLab, "in the lab");
    if (far)
        far->severity = std::min(far->severity, acrossTheLab);
    if (near && (!far || near->severity >= far->severity))
        return near;
    return far.value_or(skipped("There is no identical card with this reading to compare with"));
}

} // namespace dieshot::health
