#include "core/probe/needed_runtimes.h"

namespace dieshot {
namespace {

/// A sleeping card counts as described, because no runtime would be started while it sleeps.
bool isDescribed(const Device& card)
{
    const auto isTold = [&](const Key& key) {
        const Reading* reading = card.properties.find(key);
        return reading && reading->outcome && reading->source != derivedSource;
    };
    return card.status() == DeviceStatus::Asleep
        || (card.status() == DeviceStatus::Ok && isTold("name"_key) && isTold("memory.total"_key));
}

} // namespace

bool isNeededForASummary(const BackendInfo& runtime, const Snapshot& soFar)
{
    QList<const Device*> cards = soFar.devicesOf(DeviceKind::Gpu);
    cards.removeIf([](const Device* card) { return !isComputeCard(*card) || isNpu(*card); });
    if (cards.isEmpty()) // Under WSL and on many Arm boards, only a runtime finds the GPU.
        return true;
    const bool isHiding = std::ranges::any_of(
        runtime.hidingVariables, [&](const QString& variable) { return soFar.environment.contains(variable); });
    return std::ranges::any_of(cards, [&](const Device* card) {
        const bool isOwn = nativeBackendOf(*card).name == runtime.name;
        return isOwn ? isHiding || !isDescribed(*card) : runtime.vendor.isEmpty() && !isDescribed(*card);
    });
}

} // namespace dieshot
