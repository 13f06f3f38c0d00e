// Environment variables that hide the card from programs, or make ROCm take it for another chip.
#include "core/cards/support_tables.h"
#include "core/health/rule.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

using enum Severity;

QString whyHidden(const Device& card)
{
    const Reading* index = card.properties.find(nativeBackendOf(card).indexKey);
    return index && index->cause() == Cause::HiddenByVariable ? index->detail() : QString();
}

Judgement hidden(const CheckedDevice& checked)
{
    const Key indexKey = nativeBackendOf(checked.card).indexKey;
    if (const QString why = whyHidden(checked.card); !why.isEmpty()) {
        const bool seesAnother = std::ranges::any_of(checked.snapshot.devices, [&](const Device& other) {
            return other.properties.number(indexKey).has_value();
        });
        const bool hidesAll = !seesAnother && !checked.snapshot.host.contains("host.partial"_key);
        return Outcome{hidesAll ? Warning : Info,
                       "The card is " + why + (hidesAll ? QString(", and so is every other card") : QString()),
                       "Unset the variable, unless a job scheduler has set it"};
    }
    const auto index = checked.number(indexKey);
    if (!index)
        return skipped("The compute runtime has not reported this card");
    const auto managed = checked.number("nvml.index"_key);
    if (managed && managed != index)
        return Outcome{
            Info, QString("The card is device %1 in CUDA programs, and %2 in nvidia-smi").arg(*index).arg(*managed),
            "Choose cards by UUID, or set CUDA_DEVICE_ORDER=PCI_BUS_ID"};
    return ok("No environment variable hides the card");
}

Judgement disguised(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::amd))
        return std::nullopt;
    const QString wanted = checked.snapshot.environment.value("HSA_OVERRIDE_GFX_VERSION");
    if (wanted.isEmpty())
        return checked.snapshot.backend(BackendRole::Host) ? ok("HSA_OVERRIDE_GFX_VERSION is not set")
                                                           : skipped("The environment was not recorded");
    const Version as = Version::fromString(wanted);
    const QString family = QString("gfx%1%2").arg(as.majorVersion()).arg(as.minorVersion(), 0, 16);
    const QString claimed = family + QString::number(as.microVersion(), 16);
    const QString real = checked.text("compute.target"_key);
    const QString setting = "HSA_OVERRIDE_GFX_VERSION=" + wanted;
    if (real.isEmpty() || real == claimed)
        return Outcome{Info, setting + (real.isEmpty() ? QString(" is set") : QString(" names the card's own target"))};
    return Outcome{real.chopped(1) == family ? Info : Warning,
                   QString("%1 makes ROCm treat this %2 as a %3").arg(setting, real, claimed),
                   "Code for a chip of another family can hang or give wrong results; prefer a build for " + real};
}

} // namespace

std::span<const Rule> environmentRules()
{
    static constexpr std::array all{
        Rule{"environment.hidden", "Device visibility", hidden, "An environment variable hides the card"},
        Rule{"environment.disguised", "ROCm target override", disguised, "The ROCm target is overridden"},
    };
    return all;
}

} // namespace dieshot::health
