// What the driver itself says is wrong with a card that it has started.
//
// driver.recovery follows NVML's recovery action, or its reset status before driver 570. driver.inforom follows DCGM's
// health watch, driver.xid follows NVIDIA's Xid catalog, and driver.log follows the drivers' sources and gpud.
//
// Some checks of DCGM and gpud are left out on purpose. The time spent at the power cap and persistence mode raise
// alarms on sound cards, and IMEX, InfiniBand and the Grace processor are not part of the GPU. NVLink's bit error rates
// are not checked either.
#include "core/cards/condition.h"
#include "core/cards/xids.h"
#include "core/health/advice.h"
#include "core/health/stated_causes.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

using enum Severity;

const QString ifItComesBack
    = QStringLiteral(". If it happens again, send the vendor the output of nvidia-bug-report.sh");

Outcome outcomeOfRecovery(const QString& action)
{
    if (action == "none")
        return ok("The driver requests no recovery action");
    if (action == "reboot")
        return {Failure, "The driver asks for a reboot", "Stop all programs that use the GPUs, and reboot"};
    if (action == "drain P2P")
        return {Warning, "The driver asks for peer-to-peer traffic to be drained",
                "Stop the programs that use several cards, and check again"};
    if (action == "recover IMEX domain")
        return {Warning, "The driver asks that its IMEX domain be recovered",
                "Restart nvidia-imex on the machines of the domain"};
    if (action == "drain and reset")
        return {Failure, "The driver asks for a reset once the running work has ended",
                "Start nothing new on the card. Then run `sudo nvidia-smi -r`, or reboot"};
    return {Failure,
            action.contains(u"reset") ? QString("The driver asks for a reset")
                                      : "The driver asks for a recovery: " + action,
            adviceToReset};
}

Judgement recoveryAction(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::nvidia))
        return std::nullopt;
    const QString action = checked.text("nvidia.recovery_action"_key);
    if (action.isEmpty())
        return unknown(checked, "nvidia.recovery_action"_key);
    return outcomeOfRecovery(action).restingOn({checked.inThisBoot(action)});
}

Judgement failingSensors(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::nvidia) || checked.card.status() != DeviceStatus::Ok)
        return std::nullopt;
    const QList<Key> failing = failingReadings(checked.facts());
    if (failing.isEmpty())
        return checked.number("temperature.core"_key) ? ok("The sensors can be read")
                                                      : unknown(checked, "temperature.core"_key);
    QStringList labels;
    for (const Key& key : failing)
        labels << describe(key).label.toLower();
    const QString evidence = QString("These readings fail: %1. %2")
                                 .arg(labels.join(", "), checked.facts().find(failing.first())->detail());
    // Some sound boards and drivers cannot read one of these two.
    if (failing == QList{"fan.speed"_key} || failing == QList{"power.draw"_key})
        return Outcome{Info, evidence, "If this is new, check that the fans turn, and reboot"};
    return Outcome{Warning, evidence,
                   "Part of the card has stopped responding. " + adviceToReset + ". " + adviceToReadTheLog(checked)};
}

Judgement inforom(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::nvidia))
        return std::nullopt;
    const auto isValid = checked.flag("nvml.inforom_valid"_key);
    if (!isValid)
        return unknown(checked, "nvml.inforom_valid"_key);
    if (*isValid)
        return ok("The InfoROM checksums are valid");
    return Outcome{Warning,
                   "The InfoROM of " + checked.facts().text("pci.address"_key).value_or("the card")
                       + " is corrupted, so its error counts and its record of bad memory may be lost",
                   "Disconnect the machine's power for a minute. If the problem persists, ask the vendor to reflash it "
                   "or to replace the card"};
}

/// The severity of an action of NVIDIA's catalog, and what it asks of the user.
Outcome outcomeOfAction(XidAction action, const CheckedDevice& checked)
{
    using enum XidAction;
    // A driver that asks for no recovery now has had its reset, or has recovered by itself.
    const bool hasRecovered = checked.text("nvidia.recovery_action"_key) == "none";
    switch (action) {
    case None:
        return {Info, {}, "This needs no action"};
    case RestartProgram:
        return {Info,
                {},
                "Restart the program. The cause is usually a bug in the program; suspect the card only if other "
                "programs get the error too"};
    case AsLogged: {
        const QString asked = checked.text("nvidia.logged_recovery"_key);
        if (asked == "none" || hasRecovered)
            return {Info, {}, "The driver no longer asks for a recovery"};
        return asked.isEmpty() ? Outcome{Warning, {}, "Do what that line of the log asks for"}
                               : outcomeOfRecovery(asked);
    }
    case Report:
        return {Warning, {}, "Reboot" + ifItComesBack};
    case Update:
        return {Warning, {}, "Install drivers that match in the host and the guest"};
    case ResetWhenFree:
        return {Warning, {}, "Restart the affected program, and reset the card or reboot when the card is idle"};
    case Reset:
        return hasRecovered
            ? Outcome{Warning,
                      {},
                      "This needs a reset, unless the card has had one since; the driver asks for none now"
                          + ifItComesBack}
            : Outcome{Failure, {}, adviceToReset + ifItComesBack};
    case Reboot:
        return {Failure, {}, "Restart the machine" + ifItComesBack};
    case CheckLink:
        return {Failure, {}, adviceToReset + ". If it happens again, reseat the card and its NVLink bridge"};
    case BadMemory:
        return {Failure,
                {},
                "Do not trust results computed at the time. " + adviceToReset
                    + ". If it happens again, replace the card"};
    case CheckPower:
        return {Failure, {}, adviceToPlugIn};
    case Reseat:
        return {Failure, {}, adviceForALostCard};
    }
    return {Warning, {}, {}};
}

struct XidSummary
{
    Outcome worst{Info, {}};
    QStringList entries;
    /// The numbers that are more than a program's own trouble.
    QStringList serious;
};

XidSummary summaryOfXids(const QStringList& numbers, const CheckedDevice& checked)
{
    XidSummary summary;
    std::optional<std::pair<Severity, XidAction>> worst;
    for (const QString& number : numbers) {
        const Xid xid = xidNumbered(number.toInt());
        const Outcome outcome = outcomeOfAction(xid.action, checked);
        const QString asked
            = xid.action == XidAction::AsLogged ? checked.text("nvidia.logged_recovery"_key) : QString();
        summary.entries << QString("%1 (%2)").arg(number, asked.isEmpty() ? xid.meaning : xid.meaning + " to " + asked);
        if (outcome.severity > Info)
            summary.serious << number;
        if (const std::pair rank(outcome.severity, xid.action); rank > worst) {
            worst = rank;
            summary.worst = outcome;
        }
    }
    return summary;
}

Judgement xids(const CheckedDevice& checked)
{
    if (!checked.isOf(vendor::nvidia))
        return std::nullopt;
    const auto numbers = checked.facts().texts("nvidia.xids"_key);
    if (!numbers)
        return unknown(checked, "nvidia.xids"_key);
    const XidSummary now = summaryOfXids(*numbers, checked);
    const XidSummary earlier
        = summaryOfXids(checked.facts().texts("nvidia.earlier_xids"_key).value_or(QStringList()), checked);
    QStringList parts;
    if (!now.entries.isEmpty())
        parts << "Xid " + now.entries.join(", ");
    if (!earlier.entries.isEmpty())
        parts << "Xid " + earlier.entries.join(", ") + " from before the last boot";
    if (parts.isEmpty())
        return ok("The available kernel log has no Xid error for this card");

    Outcome outcome = now.entries.isEmpty() ? Outcome{Info, {}, earlier.worst.advice} : now.worst;
    if (outcome.severity == Info && earlier.worst.severity == Failure)
        outcome = {Warning,
                   {},
                   "The machine has been restarted since. If it happens again, check the card's seating, power and "
                   "cooling, and send the vendor the log"};
    outcome.message = "The kernel log has " + parts.join("; and ");
    const QStringList latest = checked.facts().texts("nvidia.latest_xids"_key).value_or(QStringList());
    for (const QString& number : now.serious) {
        const auto entry
            = std::ranges::find(latest, number, [](const QString& each) { return each.section(u' ', 0, 0); });
        outcome.events << checked.inThisBoot("Xid " + (entry == latest.end() ? number : *entry));
    }
    return outcome;
}

struct LoggedFault
{
    DriverEvent event;
    Severity severity;
    QString what;
    QString advice;
};

/// The most serious comes first.
const QList<LoggedFault>& loggedFaults()
{
    using enum DriverEvent;
    static const QList<LoggedFault> all{
        {ResetFailed, Failure, "a reset of the card has failed",
         "Reboot. If it happens again, try a newer kernel and firmware, and undo any overclocking"},
        {FatalNvLinkError, Failure, "an NVLink has had a fatal error", adviceToReset + ifItComesBack},
        {FatalSwitchError, Failure, "an NVSwitch has had a fatal error (SXid)",
         "Stop all programs that use the GPUs, and reboot" + ifItComesBack},
        {FellOffBus, Warning, "the card has fallen off the bus",
         "If it was not unplugged, reseat it and its power cables, and check the power supply"},
        {Overheated, Warning, "the card has overheated", adviceToCool},
        {FatalPcieError, Warning, "its PCIe link has had a fatal error", "Reseat the card and any riser"},
        {Reset, Warning, "the driver has had to reset the card",
         "Restart the programs that used it. If other programs cause it too, try a newer kernel and firmware, and undo "
         "any overclocking"},
        {Hang, Info, "a program's work has hung", "Restart the program. The cause is usually a bug in the program"},
    };
    return all;
}

Judgement otherLoggedFaults(const CheckedDevice& checked)
{
    if (!checked.facts().texts("driver.events"_key))
        return unknown(checked, "driver.events"_key);
    const auto hasXid79
        = [&](const Key& list) { return checked.facts().texts(list).value_or(QStringList()).contains("79"); };
    // The rules for the bus and for Xids tell of a fall themselves.
    const bool isFallTold = checked.card.status() != DeviceStatus::Ok || hasXid79("nvidia.xids"_key);
    Outcome outcome{Ok, {}};
    QStringList parts;
    for (const auto& [event, severity, what, advice] : loggedFaults()) {
        const bool isAFall = event == DriverEvent::FellOffBus;
        const auto now = loggedEvent(checked.facts(), event);
        const auto item = now ? now : loggedEvent(checked.facts(), event, "driver.earlier_events"_key);
        if (!item || (isAFall && (now ? isFallTold : hasXid79("nvidia.earlier_xids"_key))))
            continue;
        parts << (now ? what : what + " before the last boot");
        if (const Severity graded = now ? severity : std::min(severity, Warning); graded > outcome.severity)
            outcome = {graded, {}, advice, false, outcome.events};
        if (severity > Info)
            outcome.events << checked.inThisBoot(*item);
    }
    if (parts.isEmpty())
        return ok("The available kernel log has no hang, reset or fatal error for this card");
    outcome.message = "The kernel log says that " + parts.join(", and that ");
    return outcome;
}

} // namespace

std::span<const Rule> driverRules()
{
    static constexpr std::array all{
        Rule{"driver.recovery", "GPU recovery action", recoveryAction, "The driver requests a recovery action"},
        Rule{"driver.readings", "Sensor readings", failingSensors, "Sensor readings fail"},
        Rule{"driver.inforom", "InfoROM", inforom, "The InfoROM is corrupted"},
        Rule{"driver.xid", "Xid errors", xids, "The driver has logged Xid errors"},
        Rule{"driver.log", "Kernel log", otherLoggedFaults, "The kernel log reports a fault"},
    };
    return all;
}

} // namespace dieshot::health
