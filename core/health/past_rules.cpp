// Compares a card with its own earlier scans in the inventory.
#include "core/health/rule.h"

namespace dieshot::health {
namespace {

using enum Severity;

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

std::span<const Rule> pastRules()
{
    static constexpr std::array all{
        Rule{"past.state", "Changes since earlier scans", pastState, "A reading is worse than in an earlier scan"},
    };
    return all;
}

} // namespace dieshot::health
