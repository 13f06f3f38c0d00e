// Compares a card with the other cards of its model, which are called its twins.
#include "core/cards/derived.h"
#include "core/health/rule.h"

namespace dieshot::health {
namespace {

using enum Severity;

Judgement twinVbios(const CheckedDevice& checked)
{
    const QString own = checked.text("vbios.version"_key);
    if (own.isEmpty())
        return unknown(checked, "vbios.version"_key);
    return amongTwins(checked, Info, [&](const Cohort& twins, const QString& where) -> Judgement {
        const auto usual = twins.usualVbios(checked.card);
        if (!usual)
            return std::nullopt;
        if (usual->first == own.toUpper())
            return ok(QString("The VBIOS is the most common one among identical cards %1").arg(where));
        return Outcome{
            Warning,
            QString("The VBIOS is %1, but %3 is on %4 of the identical cards %2")
                .arg(own, where, usual->first)
                .arg(usual->second),
            "Ask the vendor for one VBIOS version for all these cards, or acknowledge this for a replacement board"};
    });
}

Judgement twinLink(const CheckedDevice& checked)
{
    if (checked.isIntegrated())
        return std::nullopt;
    const auto generation = linkLimit(checked.facts(), "generation");
    const auto width = linkLimit(checked.facts(), "width");
    if (!generation || !width)
        return unknown(checked, width ? "pcie.max_generation"_key : "pcie.max_width"_key);
    return amongTwins(checked, Info, [&](const Cohort& twins, const QString& where) -> Judgement {
        const auto usualGeneration = twins.usual("generation");
        const auto usualWidth = twins.usual("width");
        if (!usualGeneration || !usualWidth)
            return std::nullopt;
        if (*generation >= usualGeneration->value && *width >= usualWidth->value)
            return ok("The link's maximum is no lower than on identical cards " + where);
        return Outcome{Warning,
                       QString("The link allows PCIe %1 ×%2, but identical cards %5 have PCIe %3 ×%4")
                           .arg(*generation)
                           .arg(*width)
                           .arg(usualGeneration->value)
                           .arg(usualWidth->value)
                           .arg(where),
                       "Multi-GPU jobs wait for the slowest card. Try another slot or riser, or acknowledge this"};
    });
}

Judgement twinPower(const CheckedDevice& checked)
{
    const auto own = checked.number("power.limit"_key);
    if (!own)
        return unknown(checked, "power.limit"_key);
    return amongTwins(checked, Info, [&](const Cohort& twins, const QString& where) -> Judgement {
        const auto usual = twins.usual("power.limit"_key);
        if (!usual)
            return std::nullopt;
        const QString evidence
            = QString("The power limit is %1, and identical cards %2 have %3")
                  .arg(checked.shown("power.limit"_key), where, formatNumber(usual->value, Unit::Watts));
        constexpr double rounding = 0.02;
        if (std::abs(*own - usual->value) <= rounding * usual->value)
            return ok(evidence);
        // Boards of one model come with different defaults.
        const auto ownDefault = checked.number("power.default_limit"_key);
        const bool isLowered = *own < usual->value && (!ownDefault || *own < *ownDefault * (1 - rounding));
        return Outcome{isLowered ? Warning : Info, evidence,
                       "Set the same limit on all of them if they run jobs together"};
    });
}

} // namespace

std::span<const Rule> twinRules()
{
    static constexpr std::array all{
        Rule{"twins.vbios", "VBIOS consistency", twinVbios, "The VBIOS differs from identical cards"},
        Rule{"twins.link", "PCIe link consistency", twinLink, "The PCIe link differs from identical cards"},
        Rule{"twins.power_limit", "Power limit consistency", twinPower,
             "The power limit is lower than on identical cards"},
    };
    return all;
}

} // namespace dieshot::health
