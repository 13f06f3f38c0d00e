#include "core/health/doctor.h"

#include "core/health/machine_rules.h"
#include "core/model/backend_list.h"
#include "core/model/vendors.h"
#include "core/model/words.h"

namespace dieshot::health {
namespace {

const QList<Rule>& cardRules()
{
    static const QList<Rule> all = [] {
        QList<Rule> rules;
        for (const auto group :
             {driverRules(), modeRules(), softwareRules(), environmentRules(), pythonRules(), errorRules(),
              operationRules(), linkRules(), nvLinkRules(), twinRules(), pastRules(), speedRules()})
            std::ranges::copy(group, std::back_inserter(rules));
        return rules;
    }();
    return all;
}

QList<Rule> allRules()
{
    QList<Rule> rules;
    for (const MachineRule& rule : machineRules())
        rules << Rule{rule.id, rule.title, nullptr, rule.problem};
    return rules + QList<Rule>(layerRules().begin(), layerRules().end()) + cardRules();
}

Finding findingOf(const char* rule, const QString& deviceId, const Outcome& outcome)
{
    return {QString::fromLatin1(rule), outcome.severity, deviceId, outcome.message, outcome.advice, {}, outcome.events};
}

const QString eventSeparator = QStringLiteral("; ");

bool covers(const Acknowledgement& given, const Finding& finding)
{
    const auto hasSeen = [&](const QString& event) {
        return (eventSeparator + given.evidence + eventSeparator).contains(eventSeparator + event + eventSeparator);
    };
    return finding.severity <= given.severity && std::ranges::all_of(finding.events, hasSeen);
}

Findings walkLayers(const CheckedDevice& checked)
{
    Findings findings;
    QString end;
    for (const Rule& rule : layerRules()) {
        const Judgement outcome = rule.judge(checked);
        if (outcome)
            findings << findingOf(
                rule.id, checked.card.id,
                end.isEmpty() ? *outcome : skipped(QString("Not checked, because of the result of \"%1\"").arg(end)));
        if (outcome && end.isEmpty() && (outcome->isTheEnd || outcome->severity >= Severity::Warning))
            end = Words::tr(rule.title);
    }
    return findings;
}

Findings applyRules(std::span<const Rule> rules, const CheckedDevice& checked)
{
    Findings findings;
    for (const Rule& rule : rules) {
        if (const Judgement outcome = rule.judge(checked))
            findings << findingOf(rule.id, checked.card.id, *outcome);
    }
    return findings;
}

Findings examineCard(const CheckedDevice& checked)
{
    Findings findings
        = walkLayers(checked) + applyRules({cardRules().constData(), static_cast<size_t>(cardRules().size())}, checked);
    for (Finding& finding : findings) {
        if (!checked.record || !finding.isAlarm() || !checked.record->acknowledgements.contains(finding.rule))
            continue;
        if (const Acknowledgement given = checked.record->acknowledgements[finding.rule]; covers(given, finding))
            finding.acknowledgement = {given.reason, std::exchange(finding.severity, Severity::Info)};
    }
    return findings;
}

/// A library or a tool may break down before it has named a card, and the bus need not show one, as under WSL.
Findings examineWithoutACard(const Snapshot& snapshot, const MachineRecord& record, const QString& maker)
{
    const bool hasBrokenDown = std::ranges::any_of(snapshot.backends, [&](const BackendStatus& status) {
        return vendorOfSource(status.name) == maker && status.isBroken() && status.cause != Cause::CutShort;
    });
    // A pasted log may tell of a driver without naming a card. Its events then stand on the host, with the vendor as
    // their source.
    const Reading* events = snapshot.host.find("driver.events"_key, maker);
    if ((!hasBrokenDown && !events) || std::ranges::any_of(snapshot.devices, [&](const Device& device) {
            return isExamined(device) && device.vendor() == maker;
        }))
        return {};
    Device none;
    Recorder(none.properties, derivedSource).value("vendor"_key, maker);
    if (events)
        none.properties.set("driver.events"_key, *events);
    const Cohort nobody;
    const CheckedDevice checked{snapshot, none, record, nullptr, nobody, nobody};
    Findings findings = walkLayers(checked) + applyRules(driverRules(), checked);
    findings.removeIf([](const Finding& finding) { return finding.severity < Severity::Info; });
    return findings;
}

using Cohorts = QHash<QString, Cohort>;

void enrol(Cohorts& cohorts, const Snapshot& snapshot)
{
    for (const Device& device : snapshot.devices) {
        if (const QString model = Cohort::modelOf(device); !model.isEmpty() && isExamined(device))
            cohorts[model].add(snapshot, device);
    }
}

} // namespace

QList<Findings> examine(const QList<Snapshot>& machines, const QList<MachineRecord>& records)
{
    Cohorts lab;
    for (const Snapshot& snapshot : machines)
        enrol(lab, snapshot);

    QList<Findings> all;
    for (const Snapshot& snapshot : machines) {
        static const MachineRecord none;
        const MachineRecord& record = all.size() < records.size() ? records[all.size()] : none;
        Findings& findings = all.emplace_back();
        for (const MachineRule& rule : machineRules()) {
            if (const Judgement outcome = rule.judge(snapshot, record))
                findings << findingOf(rule.id, {}, *outcome);
        }
        for (const QString& maker : vendor::all())
            findings << examineWithoutACard(snapshot, record, maker);
        Cohorts host;
        enrol(host, snapshot);
        for (const Device& card : snapshot.devices) {
            const QString model = Cohort::modelOf(card);
            const auto known = record.cards.constFind(card.id);
            if (isExamined(card))
                findings << examineCard({snapshot, card, record, known == record.cards.cend() ? nullptr : &*known,
                                         host[model], lab[model]});
        }
    }
    return all;
}

Findings examineMachine(const Snapshot& machine, const MachineRecord& record)
{
    return examine({machine}, {record}).first();
}

Acknowledgement acknowledgementOf(const Finding& finding, const QString& reason)
{
    return {reason, finding.acknowledgement ? finding.acknowledgement->severity : finding.severity,
            finding.events.join(eventSeparator)};
}

QStringList ruleIds()
{
    QStringList ids;
    for (const Rule& rule : allRules())
        ids << QString::fromLatin1(rule.id);
    return ids;
}

QString ruleTitle(const Finding& finding)
{
    static const QList<Rule> rules = allRules();
    const auto found
        = std::ranges::find_if(rules, [&](const Rule& rule) { return finding.rule == QLatin1StringView(rule.id); });
    if (found == rules.end())
        return finding.rule;
    const bool isProblem = finding.isAlarm() || finding.acknowledgement;
    return Words::tr(isProblem && found->problem ? found->problem : found->title);
}

Findings findingsOf(const Findings& all, const Snapshot& snapshot, const QStringList& deviceIds)
{
    QStringList cards{QString()};
    for (const QString& id : deviceIds)
        cards << (snapshot.device(id) && !snapshot.device(id)->parent.isEmpty() ? snapshot.device(id)->parent : id);
    Findings chosen = all;
    chosen.removeIf([&](const Finding& finding) { return !cards.contains(finding.deviceId); });
    return chosen;
}

} // namespace dieshot::health
