#include "core/report/html_report.h"

#include "core/health/doctor.h"
#include "core/model/embedded_snapshots.h"
#include "core/model/redact.h"
#include "core/model/snapshot_format.h"
#include "core/platform/parallel.h"
#include "core/present/summary.h"
#include "core/report/comparison_section.h"
#include "core/report/machine_section.h"
#include "core/report/templates.h"
#include "core/text/plain_text.h"

namespace dieshot {
namespace {

using namespace templates;
using namespace health;

Data findingData(const FindingGroup& group)
{
    const Finding& finding = group.finding;
    return fields({{"severity", nameOf(finding.severity)},
                   {"word", finding.acknowledgement ? QString("acknowledged") : nameOf(finding.severity)},
                   {"heading", ruleTitle(finding)},
                   {"rule", finding.rule},
                   {"where", group.where()},
                   {"message", group.text()},
                   {"advice", finding.acknowledgement ? QString() : finding.advice}});
}

void addFindings(Data& page, const QList<Checkup>& machines, bool isLab)
{
    QMap<Severity, QList<FindingGroup>> groups;
    for (const FindingGroup& group : grouped(machines, isLab ? Severity::Info : Severity::Ok)) {
        // A lab's notes would reapLater its warnings.
        const bool isShown = group.finding.isAlarm() || (group.finding.severity == Severity::Info && !isLab);
        groups[isShown ? Severity::Warning : Severity::Ok] << group;
    }
    setList(page, "findings", groups[Severity::Warning], findingData);
    setList(page, "other_findings", groups[Severity::Ok], findingData);
    page.set("others", isLab ? "Notes" : "Checks that passed or were skipped");
    page.set("tally", tally(machines).toStdString());
}

QByteArray jsonOf(const ReportContent& content, qsizetype place)
{
    const Snapshot snapshot = withoutCommands(content.machines[place].snapshot);
    // A masked or narrowed snapshot is no longer the one that was written.
    const bool isAtHand = place < content.written.size() && content.written[place].first == snapshot;
    return isAtHand ? content.written[place].second : writeSnapshot(snapshot, QJsonDocument::Compact);
}

Data heading(const ReportContent& content, qsizetype cards)
{
    const Snapshot first = content.machines.value(0).snapshot;
    QDateTime oldest = first.takenAt;
    QDateTime latest = first.takenAt;
    for (const Checkup& machine : content.machines) {
        oldest = std::min(oldest, machine.snapshot.takenAt);
        latest = std::max(latest, machine.snapshot.takenAt);
    }
    QString name = first.hostName();
    QString about = tagline(first);
    if (content.comparison) {
        name = "Side by side";
        about.clear();
    } else if (content.machines.size() > 1) {
        name = QString("%1 machines").arg(content.machines.size());
        about = QString("GPUs: %1").arg(cards);
    } else if (first.devices.size() == 1 && content.machines.first().isNarrowed) {
        name = first.devices.first().displayName() + " in " + name;
    }
    return fields(
        {{"title", "GPU report: " + name},
         {"name", name},
         {"tagline", about},
         {"taken", timeText(oldest) + (timeText(oldest) == timeText(latest) ? QString() : " to " + timeText(latest))}});
}

} // namespace

QByteArray htmlReport(const ReportContent& content)
{
    const QList<Checkup>& machines = content.machines;
    std::vector<Data> cards;
    for (qsizetype i = 0; i < machines.size(); ++i)
        std::ranges::move(cardRows(machines[i], i), std::back_inserter(cards));
    constexpr qsizetype mostCardsInFull = 16;
    const bool isLab
        = machines.size() > 1 && (std::ssize(cards) > mostCardsInFull || machines.size() > mostCardsInFull);

    Data page = heading(content, std::ssize(cards));
    addFindings(page, machines, isLab);
    setList(page, "cards", cards.size() > 1 ? cards : std::vector<Data>(), std::identity());
    page.set("several?", Data(machines.size() > 1));
    page.set("comparison", content.comparison ? comparisonData(*content.comparison) : Data(false));
    page.set("changes", content.changes.columns.isEmpty() ? Data(false) : sectionData(content.changes));
    setList(page, "totals", content.totals, sectionData);
    setList(page, "usage", content.usage, sectionData);
    const Recording none;
    const std::vector<Data> links
        = machines.size() == 1 ? sectionLinks(machines.first(), content.monitored) : std::vector<Data>();
    setList(page, "links", links, std::identity());

    // The template engine copies its data often, so the bulk goes around it.
    const auto parts = platform::mapInParallel(machines.size(), [&](qsizetype i) {
        const SectionStyle style{.place = i, .hasHeading = machines.size() > 1, .isFolded = isLab};
        return std::array{machineSections(machines[i], i == 0 ? content.monitored : none, style),
                          machineProperties(machines[i], style), embedded(jsonOf(content, i))};
    });
    // No text can hold the mark, since a text's "<" is escaped.
    constexpr QByteArrayView mark("<!-- each machine -->\n");
    const QByteArray frame = render("report", page);
    QByteArrayList html;
    qsizetype done = 0;
    for (size_t slot = 0; slot < 3; ++slot) {
        const qsizetype place = frame.indexOf(mark, done);
        html << frame.mid(done, place - done);
        for (const auto& machine : parts)
            html << machine[slot];
        done = place + mark.size();
    }
    return withControlsEscaped((html << frame.mid(done)).join());
}

} // namespace dieshot
