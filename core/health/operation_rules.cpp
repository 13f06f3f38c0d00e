// Heat and power.
//
// heat.temperature follows gpuledger, and heat.slowdown follows the descriptions of the throttle reasons in nvml.h.
#include "core/cards/condition.h"
#include "core/health/advice.h"
#include "core/health/rule.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

using enum Severity;

struct Headroom
{
    double degrees;
    QString evidence;
    bool isAgainstAGuess = false;
};

/// For each sensor, how far it is from a warning.
QList<Headroom> headroomsIn(const Properties& look, const Properties& limits)
{
    // Laptops and integrated GPUs are built to run at their limits, so only a temperature beyond one counts.
    const bool isAtItsLimitByDesign = isMobile(limits);
    const double margin = isAtItsLimitByDesign ? -1 : 5;
    // Workstation cards slow down at 95 °C. NVIDIA's laptop GPUs aim at 87 °C, and processors with a GPU in them at up
    // to 105 °C.
    const double usualLimit = !isAtItsLimitByDesign                                            ? 90
        : limits.text("vendor"_key) == vendor::nvidia && limits.flag("integrated"_key) != true ? 95
                                                                                               : 106;
    const auto celsius = [](double degrees) { return formatNumber(degrees, Unit::Celsius); };
    QList<Headroom> all;
    const auto hold = [&](const QString& part, const Key& key, std::optional<double> limit, double allowance) {
        if (const auto now = look.number(key); now && limit)
            all << Headroom{
                *limit - allowance - *now,
                QString("%1 is at %2, and the card throttles at %3").arg(part, celsius(*now), celsius(*limit))};
    };
    auto slowdown = limits.number("temperature.slowdown"_key);
    const auto core = limits.number("temperature.core"_key);
    // Recent cards state no limit, only how far they are from it.
    if (const auto left = limits.number("temperature.margin"_key); !slowdown && core && left)
        slowdown = *core + *left - limits.number("temperature.slowdown_margin"_key).value_or(0);
    const auto target = limits.number("temperature.target"_key);
    const bool holdsItsTarget = target && look.number("temperature.core"_key) <= *target + 1;
    hold("The GPU", "temperature.core"_key, slowdown, holdsItsTarget ? std::min(margin, 0.0) : margin);
    hold("The hot spot", "temperature.hotspot"_key, limits.number("temperature.hotspot_max"_key), margin);
    hold("The memory", "temperature.memory"_key, limits.number("temperature.memory_max"_key), std::min(margin, 0.0));
    if (const auto now = look.number("temperature.core"_key); now && !slowdown)
        all << Headroom{usualLimit - *now,
                        QString("The GPU is at %1; its slowdown temperature is not known, so %2 is assumed")
                            .arg(celsius(*now), celsius(usualLimit)),
                        true};
    return all;
}

Judgement heat(const CheckedDevice& checked)
{
    QList<Headroom> all;
    for (const Properties& look : checked.looks())
        all << headroomsIn(look, checked.facts());
    if (all.isEmpty())
        return unknown(checked, "temperature.core"_key);
    const Headroom least = std::ranges::min(all, {}, &Headroom::degrees);
    constexpr double limitOfServerCards = 85;
    if (least.degrees > 0 && least.isAgainstAGuess && !isMobile(checked.facts())
        && checked.number("temperature.core"_key) >= limitOfServerCards)
        return Outcome{Info, least.evidence,
                       "Some cards throttle at this temperature; `nvidia-smi -q` or `dieshot-cli doctor` on the "
                       "machine shows this card's limit"};
    return least.degrees <= 0 ? Outcome{Warning, least.evidence, adviceToCool} : ok(least.evidence);
}

Judgement slowdown(const CheckedDevice& checked)
{
    QStringList flags;
    QStringList alarms;
    bool isKnown = false;
    for (const Properties& look : checked.looks()) {
        isKnown = isKnown || look.texts("throttle.reasons"_key);
        std::ranges::copy_if(throttlesIn(look), std::back_inserter(flags), isAlarming);
        alarms << alarmingThrottles(look, checked.facts());
    }
    if (!isKnown)
        return unknown(checked, "throttle.reasons"_key);
    if (flags.isEmpty())
        return ok("The clocks are not throttled by heat or by a fault");

    // NVIDIA raises the bare flag for a moment whenever the clocks change, and laptops raise all of them now and then.
    const bool isSeenTwice
        = std::ranges::any_of(QStringList{"hardware slowdown", "hardware thermal slowdown", "power brake"},
                              [&](const QString& flag) { return flags.count(flag) > 1; });
    flags.removeDuplicates();
    const QString evidence = "The clocks are throttled by: " + flags.join(", ");
    const bool mayBePower = flags.contains("power brake") || flags == QStringList{"hardware slowdown"};
    if (isMobile(checked.facts()) && isSeenTwice && !checked.isIntegrated())
        return Outcome{Warning, evidence,
                       mayBePower ? QString("Check that the laptop's own power supply is plugged in") : adviceToCool};
    if (isMobile(checked.facts()))
        return Outcome{Info, evidence,
                       "That is how laptops and integrated GPUs control their temperature. The test under load "
                       "(`doctor --load`) shows more"};
    if (alarms.isEmpty())
        return Outcome{Info, evidence + ", while the card is idle and cool, or at its target temperature",
                       "Better cooling would let the card boost higher under load"};
    const bool isByHardware
        = alarms.contains("hardware thermal slowdown") || alarms.contains("power brake") || isSeenTwice;
    return Outcome{isByHardware ? Failure : Warning, evidence,
                   mayBePower ? QString("Check the power supply and the card's power cables, and then its cooling")
                              : adviceToCool};
}

Judgement powerLimit(const CheckedDevice& checked)
{
    const auto limit = checked.number("power.limit"_key);
    const auto usual = checked.number("power.default_limit"_key);
    if (!limit || !usual)
        return unknown(checked, limit ? "power.default_limit"_key : "power.limit"_key);
    const QString evidence = QString("The power limit is %1, and the default is %2")
                                 .arg(checked.shown("power.limit"_key), checked.shown("power.default_limit"_key));
    if (!hasLoweredPowerLimit(checked.card))
        return ok(evidence);
    if (sharesItsPowerBudget(checked.card))
        return Outcome{Info, evidence,
                       "The GPU shares a power budget with the CPU, and the firmware adjusts the limit"};
    return Outcome{Warning, evidence,
                   "Raise the limit with the vendor's tool, or acknowledge this if it is deliberate"};
}

} // namespace

std::span<const Rule> operationRules()
{
    static constexpr std::array all{
        Rule{"heat.temperature", "Temperature", heat, "The card is running hot"},
        Rule{"heat.slowdown", "Clock throttling", slowdown, "The clocks are throttled"},
        Rule{"power.limit", "Power limit", powerLimit, "The power limit is below the default"},
    };
    return all;
}

} // namespace dieshot::health
