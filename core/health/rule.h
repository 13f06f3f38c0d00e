#pragma once

#include "core/health/cohort.h"
#include "core/health/record.h"
#include "core/model/catalog.h"
#include "core/model/snapshot.h"

namespace dieshot::health {

/// A card with all that the rules may know of it.
struct CheckedDevice
{
    const Snapshot& snapshot;
    /// The card has no id where only a vendor's library complains, and no card of that vendor is seen.
    const Device& card;
    const MachineRecord& machine;
    /// Null where the inventory does not have it.
    const CardRecord* record;
    /// The cards of its model in the machine and in the lab, including the card itself.
    const Cohort& inHost;
    const Cohort& inLab;

    const Properties& facts() const { return card.properties; }
    std::optional<double> number(const Key& key) const { return facts().number(key); }
    QString text(const Key& key) const { return facts().text(key).value_or(QString()); }
    QString shown(const Key& key) const { return formatProperty(facts(), key); }
    bool isOf(const QString& vendor) const { return card.vendor() == vendor; }
    std::optional<bool> flag(const Key& key) const { return facts().flag(key); }
    bool isIntegrated() const { return card.isIntegrated(); }
    QList<BenchmarkResult> results() const { return snapshot.benchmarksOf(card.id); }
    /// Adds the machine's boot, for an event that can happen again in the same words after a restart.
    QString inThisBoot(const QString& event) const;
    /// The readings from when it was last watched under load; null while it is under load, or if it never was.
    const Properties* earlierBusyLook() const;
    /// The snapshot's readings, and those that were taken under load.
    QList<Properties> looks() const;
};

struct Outcome
{
    Severity severity;
    QString message;
    QString advice = {};
    /// Set by a set-up rule whose layer is no fault, but keeps the layers above it from being judged.
    bool isTheEnd = false;
    /// What the outcome rests on, as in Finding. An acknowledgement covers only the events that it has seen.
    QStringList events = {};

    Outcome restingOn(const QStringList& happened) const { return {severity, message, advice, isTheEnd, happened}; }
};

/// Unset where the rule does not concern such a card.
using Judgement = std::optional<Outcome>;

inline Outcome ok(QString evidence)
{
    return {Severity::Ok, std::move(evidence)};
}

inline Outcome skipped(QString why, QString advice = {})
{
    return {Severity::Skipped, std::move(why), std::move(advice)};
}

/// Skips a rule because that reading is missing, and gives the reading's reason.
Outcome unknown(const CheckedDevice& checked, const Key& key);

/// Skipped because the inventory has no `what` of the card, such as "scan".
Outcome noPast(const CheckedDevice& checked, const QString& what);

using TwinComparison = std::function<Judgement(const Cohort& twins, const QString& where)>;

/// The worse of the comparisons with the twins in the machine and in the lab. Twins in one machine were bought and set
/// up together. Across a lab they differ for many good reasons, so that outcome is at most `acrossTheLab`.
Judgement amongTwins(const CheckedDevice& checked, Severity acrossTheLab, const TwinComparison& compare);

struct Rule
{
    /// Stable, since scripts and acknowledgements name it.
    const char* id;
    /// Names the check, so that it reads well after both "Passed" and "Failure".
    const char* title;
    Judgement (*judge)(const CheckedDevice&);
    /// States the problem, as the title of a warning or failure. It must be true of every one that the rule can give.
    const char* problem = nullptr;
};

/// The set-up's layers, from the bus up to the runtime. Only the first that is broken is a finding.
std::span<const Rule> layerRules();
std::span<const Rule> softwareRules();
std::span<const Rule> environmentRules();
std::span<const Rule> pythonRules();
std::span<const Rule> modeRules();
std::span<const Rule> driverRules();
std::span<const Rule> errorRules();
std::span<const Rule> operationRules();
std::span<const Rule> linkRules();
std::span<const Rule> nvLinkRules();
std::span<const Rule> twinRules();
std::span<const Rule> pastRules();
std::span<const Rule> speedRules();

} // namespace dieshot::health
