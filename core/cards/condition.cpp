#include "core/cards/condition.h"

#include "core/model/backend_list.h"
#include "core/model/units.h"

#include <QRegularExpression>

namespace dieshot {
namespace {

bool isAtRest(const Properties& look)
{
    constexpr double leastLoad = 0.05;
    const auto load = look.number("load.core"_key);
    return load ? *load < leastLoad : look.texts("throttle.reasons"_key).value_or(QStringList()).contains("idle");
}

/// A cool chip under load may still be slowed by its memory's heat, which GeForce cards do not show.
bool isMeantToSlowDown(const Properties& look, const Properties& card)
{
    constexpr double coolChip = 60;
    constexpr double swing = 3;
    const auto celsius = look.number("temperature.core"_key);
    const auto target = card.number("temperature.target"_key);
    return (celsius && *celsius < coolChip && isAtRest(look))
        || (celsius && target && *celsius <= *target + 1 && *celsius >= *target - swing);
}

} // namespace

bool isHarmless(const QString& throttleReason)
{
    static const QStringList harmless{"idle", "application clocks", "sync boost", "display clock",
                                      "hardware clock range"};
    return harmless.contains(throttleReason) || throttleReason.startsWith(u"reason 0x");
}

QStringList throttlesIn(const Properties& properties)
{
    QStringList reasons = properties.texts("throttle.reasons"_key).value_or(QStringList());
    reasons.removeIf(
        [&](const QString& reason) { return isHarmless(reason) || (!isAlarming(reason) && isAtRest(properties)); });
    return reasons;
}

bool isAlarming(const QString& throttleReason)
{
    static const QRegularExpression alarm("thermal|temperature|heat|hardware slowdown|brake");
    return throttleReason.contains(alarm);
}

QStringList alarmingThrottles(const Properties& look, const Properties& card)
{
    QStringList reasons = look.texts("throttle.reasons"_key).value_or(QStringList());
    reasons.removeIf([&](const QString& reason) {
        return !isAlarming(reason) || isMobile(card)
            || (reason == u"software thermal slowdown" && isMeantToSlowDown(look, card));
    });
    return reasons;
}

bool isUnderLoad(const Properties& look)
{
    // A desktop can keep a card busy in a low-power state, which does not count as load.
    constexpr double busyLoad = 0.5;
    const auto state = look.text("performance.state"_key);
    return look.number("load.core"_key) >= busyLoad && (!state || QStringList{"P0", "P1", "P2"}.contains(*state));
}

bool isMobile(const Properties& card)
{
    if (card.flag("integrated"_key) == true || card.flag("laptop"_key) == true)
        return true;
    // A name from pci.ids may list several products with slashes, of which only one is a laptop's.
    static const QRegularExpression own(R"(Laptop|Mobile|with Max-Q|\bMX ?\d{3}\b|^[^/]*(\d{3}MX?|RX \d{4}S)\b[^/]*$)");
    // Before the RTX 30 series, laptops' GPUs had the names of desktop cards, but no fan that the driver knows.
    static const QRegularExpression shared(R"(GeForce (GTX|RTX 20)|(GeForce|RTX|Quadro|NVIDIA T\d).*…$)");
    const QString name = card.text("name"_key).value_or(QString());
    const Reading* fan = card.find("fan.speed"_key);
    const bool hasNoFan = fan && !fan->outcome && fan->outcome.error().reason == Absence::Unsupported;
    return name.contains(own) || (hasNoFan && name.contains(shared));
}

bool isInAGuest(const Device& card)
{
    if (const auto mode = card.properties.text("driver.virtualization"_key))
        return mode == "pass-through" || mode == "vGPU guest";
    // Only a hypervisor puts a card on a first bus, with no port above it.
    return card.pciAddress() && card.pciAddress()->bus == 0 && !card.isIntegrated();
}

bool isTimeShared(const Device& device)
{
    return device.properties.text("driver.virtualization"_key) == "vGPU guest";
}

QList<Key> failingReadings(const Properties& card)
{
    QList<Key> keys{"performance.state"_key, "load.core"_key, "temperature.core"_key, "power.draw"_key,
                    "fan.speed"_key};
    keys.removeIf([&](const Key& key) {
        const Reading* reading = card.find(key);
        return !reading || reading->cause() != Cause::UnknownError;
    });
    return keys;
}

std::optional<Missing> signOfLoss(const Properties& card)
{
    for (const QList<Reading>& readings : card.all()) {
        const Reading& reading = readings.first();
        if (!reading.outcome && (reading.cause() == Cause::CardLost || reading.cause() == Cause::ResetRequired))
            return reading.outcome.error();
    }
    QList<Key> failing = failingReadings(card);
    failing.removeAll("fan.speed"_key);
    const bool answers
        = card.text("performance.state"_key) || card.number("load.core"_key) || card.number("temperature.core"_key);
    if (answers || failing.size() < 2)
        return std::nullopt;
    return card.find(failing.first())->outcome.error();
}

bool hasLoweredPowerLimit(const Device& card)
{
    constexpr double rounding = 0.98;
    const auto limit = card.properties.number("power.limit"_key);
    return limit && *limit < card.properties.number("power.default_limit"_key).value_or(0) * rounding;
}

bool sharesItsPowerBudget(const Device& card)
{
    static const QRegularExpression graceModule(R"(\bG[HB][23]00\b)");
    return isMobile(card.properties) || card.displayName().contains(graceModule);
}

Key barSizeKey(const Device& card)
{
    return card.properties.number("memory.bar1_total"_key) ? "memory.bar1_total"_key : "pci.largest_bar"_key;
}

std::optional<bool> hasSmallBar(const Device& card)
{
    constexpr double classicBar = 256 * units::mebi;
    const auto bar = card.properties.number(barSizeKey(card));
    if (!bar)
        return std::nullopt;
    return *bar <= classicBar || *bar < 0.9 * card.properties.number("memory.total"_key).value_or(0);
}

bool isLeftOutForItsSmallBar(const Device& card)
{
    const Properties& properties = card.properties;
    return hasSmallBar(card) == true && properties.text("driver.kernel"_key) == "xe"
        && properties.flag("integrated"_key) != true && !properties.number(nativeBackendOf(card).indexKey);
}

} // namespace dieshot
