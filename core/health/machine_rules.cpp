// These rules judge the machine as a whole. machine.expected follows gpud, and the others are our own.
#include "core/health/machine_rules.h"

#include "core/cards/frameworks.h"
#include "core/cards/reachability.h"
#include "core/health/advice.h"
#include "core/model/vendors.h"

namespace dieshot::health {
namespace {

using enum Severity;

/// Why the snapshot need not hold all of the machine's cards; empty where it should.
QString whyCardsMayLack(const Snapshot& snapshot)
{
    if (snapshot.host.contains("host.partial"_key))
        return "The snapshot holds only selected cards";
    QString why;
    for (const BackendStatus& source : snapshot.backends) {
        if (findBackend(source.name) || (source.state == BackendState::Ok && source.detail.isEmpty()))
            return {};
        why = source.name + ": " + source.detail;
    }
    return why;
}

Judgement cardsFound(const Snapshot& snapshot, const MachineRecord& /*record*/)
{
    const auto cards = std::ranges::count_if(snapshot.devices, isExamined);
    if (cards > 0)
        return ok(QString("Cards: %1").arg(cards));
    for (const Framework& framework : frameworksIn(snapshot.stack)) {
        if (framework.isRequested && framework.builtFor == BuiltFor::Cpu)
            return Outcome{
                Info, QString("No GPU is listed, and %1 is built for the CPU only").arg(framework.title()),
                "If the machine has one, `dieshot-cli doctor --python PATH` there says which build to install"};
    }
    if (const QString why = whyCardsMayLack(snapshot); !why.isEmpty())
        return skipped("The text does not show which cards the machine has; " + why);
    const QStringList reasons = whyVendorsWereNotFound(snapshot);
    const bool isContainer = snapshot.host.flag("host.container"_key) == true;
    return Outcome{Info, reasons.isEmpty() ? QString("No GPU was found") : reasons.join(". "),
                   snapshot.backend(BackendRole::Bus) && !isContainer
                       ? QString("If this machine should have a GPU, check that its slot is enabled in the BIOS and "
                                 "that the card and its power cables are connected")
                       : QString("`lspci` on the machine itself shows whether it has a GPU")};
}

Judgement expectedCards(const Snapshot& snapshot, const MachineRecord& record)
{
    if (!record.expectedCards)
        return std::nullopt;
    const int expected = *record.expectedCards;
    const auto all = std::ranges::count_if(snapshot.devices, isExamined);
    const auto discrete = std::ranges::count_if(
        snapshot.devices, [](const Device& device) { return isExamined(device) && !device.isIntegrated(); });
    // An integrated GPU must not stand in for a card that has gone, unless the machine computes on it.
    const bool hasOnlyIntegrated
        = discrete == 0 && std::ranges::any_of(snapshot.devices, [](const Device& device) {
              return isExamined(device)
                  && (device.vendor() == vendor::nvidia || device.properties.number(nativeBackendOf(device).indexKey));
          });
    const auto found = hasOnlyIntegrated ? all : discrete;
    const QString evidence = QString("GPUs found: %1; expected: %2").arg(found).arg(expected)
        + (found < all ? QString("; integrated GPUs do not count") : QString());
    if (found == expected)
        return ok(evidence);
    if (found > expected)
        return Outcome{Warning, evidence, "If a card has been added, raise the expected count (`doctor --expect`)"};
    if (const QString why = whyCardsMayLack(snapshot); !why.isEmpty())
        return Outcome{Warning, evidence + "; " + why, "Check the whole output of the machine"};
    return Outcome{Failure, evidence,
                   "Turn the machine off and on. If a card is still missing, reseat it and its power cables"};
}

Judgement vanished(const Snapshot& /*snapshot*/, const MachineRecord& record)
{
    if (!record.whyUnavailable.isEmpty())
        return skipped("The inventory cannot be read: " + record.whyUnavailable);
    if (!record.isKnownHost)
        return skipped("The inventory does not have this host", adviceToAddTheMachine);
    if (record.vanished.isEmpty())
        return record.mayLackCards
            ? skipped("Earlier scans show cards that this file does not, but the file may not list every card")
            : ok("Every card from earlier scans is still present");
    return Outcome{Warning, "The machine no longer has " + record.vanished.join("; "),
                   "Turn the machine off and on, and reseat the card. If it was removed on purpose, retire it "
                   "(`dieshot-cli inventory retire`)"};
}

Judgement contact(const Snapshot& /*snapshot*/, const MachineRecord& record)
{
    if (!record.contact)
        return std::nullopt;
    if (record.contact->state == Contact::State::ScanShowsFault) // Another rule names that fault.
        return ok("The host answered " + record.contact->lastSeen);
    const Finding finding = judgeContact(*record.contact);
    return Outcome{finding.severity, finding.message, finding.advice};
}

Judgement unreadInput(const Snapshot& snapshot, const MachineRecord& /*record*/)
{
    if (const auto notes = snapshot.host.texts("host.input_notes"_key))
        return Outcome{Info, "Part of the text was not checked: " + notes->join("; ")};
    const bool isImported = !snapshot.backends.isEmpty() && !findBackend(snapshot.backends.first().name);
    return isImported ? ok("No part of the text was left out") : Judgement();
}

} // namespace

bool isExamined(const Device& device)
{
    return isComputeCard(device) && !isNpu(device);
}

std::span<const MachineRule> machineRules()
{
    static constexpr std::array all{
        MachineRule{"machine.cards", "GPU detection", cardsFound},
        MachineRule{"machine.expected", "GPU count", expectedCards, "The GPU count is not as expected"},
        MachineRule{"machine.vanished", "Cards from earlier scans", vanished, "A card is missing"},
        MachineRule{"machine.contact", "Last scan", contact},
        MachineRule{"machine.input", "Imported text", unreadInput},
    };
    return all;
}

} // namespace dieshot::health
