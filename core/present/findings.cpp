#include "core/present/findings.h"

#include "core/health/doctor.h"
#include "core/model/device_list.h"
#include "core/model/redact.h"
#include "core/model/words.h"
#include "core/present/summary.h"
#include "core/text/exposition.h"
#include "core/text/number_list.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace dieshot::health {
namespace {

void nameCards(FindingGroup& group, const QList<Checkup>& checkups)
{
    QMap<qsizetype, QStringList> byMachine;
    QStringList models;
    for (const auto& [machine, id] : std::as_const(group.devices)) {
        QStringList& cards = byMachine[machine];
        if (const Device* card = checkups[machine].snapshot.device(id)) {
            cards << card->number;
            models << card->displayName();
        }
    }
    QStringList places;
    for (const auto& [machine, cards] : byMachine.asKeyValueRange()) {
        const QString host = checkups.size() > 1 || cards.isEmpty() ? checkups[machine].snapshot.hostName() : QString();
        places << (host + (cards.isEmpty() ? QString() : Words::tr(" GPU %1").arg(numberList(cards)))).trimmed();
    }
    models.removeDuplicates();
    group.cards = places.join("; ");
    group.model = models.size() == 1 ? models.first() : QString();
}

} // namespace

Checkup redacted(const Checkup& checkup)
{
    Checkup masked{redacted(checkup.snapshot), checkup.findings, checkup.isNarrowed};
    const QMap<QString, QString> newIds = redactedIds(checkup.snapshot);
    for (Finding& finding : masked.findings) {
        finding.deviceId = newIds.value(finding.deviceId, finding.deviceId);
        finding.message = redactedMessage(finding.message);
        finding.advice = redactedMessage(finding.advice);
        if (finding.acknowledgement) // People's reasons may name anyone.
            finding.acknowledgement->reason = maskedText;
    }
    return masked;
}

QString FindingGroup::text() const
{
    return finding.acknowledgement
        ? Words::tr("%1. Acknowledged: %2").arg(finding.message, finding.acknowledgement->reason)
        : finding.message;
}

QList<FindingGroup> grouped(const QList<Checkup>& checkups, Severity least)
{
    QList<FindingGroup> groups;
    QHash<QString, qsizetype> places;
    for (qsizetype machine = 0; machine < checkups.size(); ++machine) {
        for (const Finding& finding : checkups[machine].findings) {
            if (finding.severity < least)
                continue;
            const FindingGroup alone{finding, {}};
            const QString key = finding.rule + nameOf(finding.severity) + alone.text();
            if (!places.contains(key)) {
                places.insert(key, groups.size());
                groups << alone;
            }
            groups[places[key]].devices << DeviceRef{machine, finding.deviceId};
        }
    }
    static const QStringList order = ruleIds();
    std::ranges::stable_sort(groups, {}, [](const FindingGroup& group) {
        const Severity severity = group.finding.severity;
        return std::tuple(severity == Severity::Skipped, -std::to_underlying(severity),
                          order.indexOf(group.finding.rule));
    });
    for (FindingGroup& group : groups)
        nameCards(group, checkups);
    return groups;
}

bool couldCheckLittle(const Checkup& checkup)
{
    return std::ranges::none_of(checkup.findings, [](const Finding& finding) {
        const bool isWithoutCards = finding.rule == u"machine.cards" && finding.severity == Severity::Info;
        return isWithoutCards
            || (finding.severity != Severity::Skipped
                && (finding.rule.startsWith(u"heat.") || finding.rule.startsWith(u"memory.")));
    });
}

qsizetype countOf(const QList<Checkup>& checkups, Severity severity)
{
    qsizetype count = 0;
    for (const Checkup& checkup : checkups)
        count += std::ranges::count(checkup.findings, severity, &Finding::severity);
    return count;
}

QString tally(const QList<Checkup>& checkups)
{
    QStringList parts;
    const auto mention = [&](Severity severity, const QString& one, const QString& several) {
        if (const qsizetype count = countOf(checkups, severity); count > 0)
            parts << (count == 1 ? one : several.arg(count));
    };
    mention(Severity::Failure, Words::tr("1 failure"), Words::tr("%1 failures"));
    mention(Severity::Warning, Words::tr("1 warning"), Words::tr("%1 warnings"));
    if (parts.isEmpty())
        parts << (std::ranges::all_of(checkups, couldCheckLittle)
                      ? Words::tr("Little could be checked, so a fault may not show")
                      : Words::tr("No warning"));
    mention(Severity::Info, Words::tr("1 note"), Words::tr("%1 notes"));
    return Words::tr("%1; checks passed: %2, skipped: %3")
        .arg(parts.join(", "))
        .arg(countOf(checkups, Severity::Ok))
        .arg(countOf(checkups, Severity::Skipped));
}

Severity worstOf(const Findings& findings, const std::optional<QString>& deviceId)
{
    Severity worst = Severity::Ok;
    for (const Finding& finding : findings) {
        if (!deviceId || finding.deviceId == deviceId)
            worst = std::max(worst, finding.severity);
    }
    return worst;
}

QStringList noticesBeside(const Findings& findings, const Device& device)
{
    const bool isTold = std::ranges::any_of(findings, [&](const Finding& finding) {
        return finding.isAlarm() && finding.deviceId == device.id
            && (finding.rule.startsWith(u"setup.") || finding.rule.startsWith(u"environment."));
    });
    return isTold && device.status() != DeviceStatus::Asleep ? QStringList() : noticesOf(device);
}

void renderText(TextOutput& out, const QList<Checkup>& checkups, Severity least)
{
    constexpr std::array styles{TextStyle::Good, TextStyle::Dim, TextStyle::Plain, TextStyle::Warning,
                                TextStyle::Failure};
    out.gap();
    const QString indent(9, u' ');
    for (const FindingGroup& group : grouped(checkups, least)) {
        const Finding& finding = group.finding;
        const QString word = nameOf(finding.severity);
        out.line({{(finding.isAlarm() ? word.toUpper() : word).leftJustified(indent.size()),
                   styles.at(static_cast<size_t>(finding.severity))},
                  {finding.rule + "  " + group.where(), TextStyle::Heading}});
        out.line(indent + group.text());
        if (!finding.advice.isEmpty() && !finding.acknowledgement)
            out.line(indent + "→ " + finding.advice);
        if (finding.severity >= Severity::Info)
            out.gap();
    }
    out.gap();
    out.line(tally(checkups) + (least > Severity::Skipped ? QString(". --all lists every check.") : QString()));
}

QByteArray asJson(const QList<Checkup>& checkups)
{
    const auto textOrNull = [](const QString& text) { return text.isEmpty() ? QJsonValue() : text; };
    QJsonArray findings;
    for (const Checkup& checkup : checkups) {
        for (const Finding& finding : checkup.findings) {
            const Device* card = checkup.snapshot.device(finding.deviceId);
            QJsonObject entry{{"rule", finding.rule},
                              {"severity", nameOf(finding.severity)},
                              {"device", textOrNull(finding.deviceId)},
                              {"number", textOrNull(card ? card->number : QString())},
                              {"host", textOrNull(checkup.snapshot.host.text("host.name"_key).value_or(QString()))},
                              {"message", finding.message},
                              {"advice", finding.advice}};
            if (const auto& given = finding.acknowledgement)
                entry.insert("acknowledged",
                             QJsonObject{{"reason", given->reason}, {"severity", nameOf(given->severity)}});
            findings << entry;
        }
    }
    return QJsonDocument(QJsonObject{{"findings", findings}}).toJson();
}

QByteArray asPrometheus(const QList<Checkup>& checkups, double time)
{
    Exposition out;
    out.add("dieshot_doctor_timestamp_seconds", "When the machine was examined.", false, {}, time);
    for (const Checkup& checkup : checkups) {
        const Exposition::Labels machine{{"host", checkups.size() > 1 ? checkup.snapshot.hostName() : QString()}};
        for (const Severity severity :
             {Severity::Ok, Severity::Skipped, Severity::Info, Severity::Warning, Severity::Failure})
            out.add("dieshot_doctor_findings", "How many findings have that severity.", false,
                    machine + Exposition::Labels{{"severity", nameOf(severity)}},
                    static_cast<double>(std::ranges::count(checkup.findings, severity, &Finding::severity)));
        for (const Finding& finding : checkup.findings) {
            Exposition::Labels labels = machine + Exposition::Labels{{"rule", finding.rule}};
            if (const Device* card = checkup.snapshot.device(finding.deviceId))
                labels << Exposition::Labels{{"device", card->id},
                                             {"gpu", card->number},
                                             {"name", card->displayName()},
                                             {"uuid", card->properties.text("uuid"_key).value_or(QString())}};
            static const QList<Severity> levels{Severity::Ok, Severity::Info, Severity::Warning, Severity::Failure};
            if (finding.severity != Severity::Skipped)
                out.add("dieshot_doctor_severity", "A rule's finding: 0 is ok, 1 info, 2 a warning and 3 a failure.",
                        false, labels, static_cast<double>(levels.indexOf(finding.severity)));
        }
    }
    return out.bytes();
}

} // namespace dieshot::health
