// A card beside others of its model, and beside its own past.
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

/// Sources differ in what they count, so only one source's readings are compared.
std::optional<std::pair<Value, Value>> thenAndNow(const Properties& then, const Properties& now, const Key& key)
{
    for (const Reading& reading : now.readings(key)) {
        const Reading* earlier = then.find(key, reading.source);
        if (reading.outcome && earlier && earlier->outcome && *earlier->outcome != *reading.outcome)
            return std::pair(*earlier->outcome, *reading.outcome);
    }
    return std::nullopt;
}

bool sharesAReading(const Properties& then, const Properties& now, const Key& key)
{
    return std::ranges::any_of(now.readings(key), [&](const Reading& reading) {
        const Reading* earlier = then.find(key, reading.source);
        return reading.outcome && earlier && earlier->outcome;
    });
}

Severity severityOfChange(const Key& key, const Value& then, const Value& now)
{
    const PropertyInfo info = describe(key);
    if (!then.number() || !now.number())
        return Info;
    if (info.nature == Nature::Counter)
        return now.number() > then.number() ? Warning : Ok;
    if (key == "power.limit"_key) // Its own rule warns.
        return Info;
    // ECC takes up to an eighth of the memory.
    const double tolerated = key == "memory.total"_key ? 0.85 : 1;
    return *now.number() < *then.number() * tolerated ? Warning : Ok;
}

Judgement pastState(const CheckedDevice& checked)
{
    if (!checked.record || checked.record->states.isEmpty())
        return noPast(checked, "scan");
    Severity worst = Ok;
    QStringList changes;
    QStringList events;
    bool hasCompared = false;
    for (const Key& key :
         {"pcie.max_generation"_key, "pcie.max_width"_key, "memory.total"_key, "compute.units"_key,
          "ecc.uncorrected_lifetime"_key, "retired_pages.uncorrected"_key, "remapped_rows.uncorrected"_key,
          "amd.bad_pages"_key, "power.limit"_key, "vbios.version"_key, "ecc.enabled"_key}) {
        for (const auto& [time, facts] : checked.record->states) {
            hasCompared = hasCompared || sharesAReading(facts, checked.facts(), key);
            const auto values = thenAndNow(facts, checked.facts(), key);
            const Severity severity = values ? severityOfChange(key, values->first, values->second) : Ok;
            if (severity == Ok)
                continue;
            const PropertyInfo info = describe(key);
            changes << QString("%1 was %2 on %3, and is %4")
                           .arg(info.label, formatValue(values->first, info.unit),
                                time.toLocalTime().date().toString(Qt::ISODate),
                                formatValue(values->second, info.unit));
            if (severity == Warning)
                events << key + u'=' + formatValue(values->second, info.unit);
            worst = std::max(worst, severity);
            break;
        }
    }
    if (!hasCompared)
        return skipped("The card's earlier scans came from other sources, whose readings cannot be compared");
    if (changes.isEmpty())
        return ok("The link, memory, error counts and settings are no worse than in earlier scans");
    return Outcome{worst, changes.join("; "),
                   QString("`dieshot-cli inventory history id:%1` shows what else changed").arg(checked.record->id)}
        .restingOn(events);
}

} // namespace

std::span<const Rule> peerRules()
{
    static constexpr std::array all{
        Rule{"twins.vbios", "VBIOS consistency", twinVbios, "The VBIOS differs from identical cards"},
        Rule{"twins.link", "PCIe link consistency", twinLink, "The PCIe link differs from identical cards"},
        Rule{"twins.power_limit", "Power limit consistency", twinPower,
             "The power limit is lower than on identical cards"},
        Rule{"past.state", "Changes since earlier scans", pastState, "A reading is worse than in an earlier scan"},
    };
    return all;
}

} // namespace dieshot::health
