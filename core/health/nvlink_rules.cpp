// NVLink, and the fabric of NVSwitches.
//
// Both rules follow DCGM's health watch.
#include "core/health/advice.h"
#include "core/health/rule.h"

namespace dieshot::health {
namespace {

using enum Severity;

qsizetype linksToSwitches(const Device& card)
{
    return card.properties.texts("nvlink.peers"_key).value_or(QStringList()).count("switch");
}

/// A link without a bridge is down too, and some models have links turned off, so only twins tell that one has failed.
Judgement activeLinks(const CheckedDevice& checked)
{
    const auto peers = checked.facts().texts("nvlink.peers"_key);
    if (!peers || checked.flag("mig.enabled"_key) == true)
        return std::nullopt;
    qsizetype most = 0;
    for (const Device& other : checked.snapshot.devices) {
        if (Cohort::modelOf(other) == Cohort::modelOf(checked.card))
            most = std::max(most, linksToSwitches(other));
    }
    if (linksToSwitches(checked.card) < most && checked.number("nvlink.inactive"_key) > 0)
        return Outcome{Warning,
                       QString("Active NVLinks to the switches: %1, where identical cards have %2")
                           .arg(linksToSwitches(checked.card))
                           .arg(most),
                       "Multi-GPU jobs wait for the slowest card. Reboot; if the problem persists, send the vendor the "
                       "output of nvidia-bug-report.sh"};
    if (peers->isEmpty())
        return std::nullopt;
    const QString evidence = QString("Active NVLinks: %1").arg(peers->size());
    if (checked.number("nvlink.recoveries"_key) > 0 || checked.number("nvlink.errors"_key) > 0)
        return Outcome{Info,
                       QString("%1; corrected errors: %2; recoveries: %3")
                           .arg(evidence, checked.shown("nvlink.errors"_key), checked.shown("nvlink.recoveries"_key)),
                       adviceToWatchTheCount};
    return ok(evidence);
}

Judgement fabricHealth(const CheckedDevice& checked)
{
    const auto faults = checked.facts().texts("fabric.faults"_key);
    if (!faults)
        return std::nullopt;
    if (faults->isEmpty())
        return ok("The driver reports no fault in the NVSwitch fabric");
    return Outcome{*faults == QStringList{"degraded bandwidth"} ? Warning : Failure,
                   "The NVSwitch fabric reports: " + faults->join(", "),
                   "The fabric manager's log says why. Restart it, and then reset the cards or reboot"}
        .restingOn(*faults);
}

} // namespace

std::span<const Rule> nvLinkRules()
{
    static constexpr std::array all{
        Rule{"nvlink.links", "NVLink status", activeLinks, "An NVLink is down"},
        Rule{"nvlink.fabric", "NVSwitch fabric", fabricHealth, "The NVSwitch fabric reports a fault"},
    };
    return all;
}

} // namespace dieshot::health
