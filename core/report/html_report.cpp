#include "core/report/html_report.h"

#include "core/model/embedded_snapshots.h"
#include "core/model/redact.h"
#include "core/model/snapshot_format.h"
#include "core/platform/parallel.h"
#include "core/present/summary.h"
#include "core/report/comparison_section.h"
#include "core/report/findings_section.h"
#include "core/report/machine_section.h"
#include "core/report/templates.h"
#include "core/text/plain_text.h"

namespace dieshot {
namespace {

using namespace templates;
using namespace health;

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
        about = counted(cards, "GPU");
    } else if (first.devices.size() == 1 && content.machines.first().isNarrowed) {
        name = first.devices.first().displayName() + " in " + name;
    }
    return fields(
        {{"title", "GPU report: " + name},
         {"name", name},
         {"tagline", about},
         {"taken", timeText(oldest) + (timeText(oldest) == timeText(latest) ? QString() : " to " + timeText(latest))}});
}

void addAuthorsChoices(Data& page, const ReportOptions& options)
{
    const QString note = options.note.trimmed().remove(u'\r');
    page.set("note", note.isEmpty() ? Data(false) : Data(note.toStdString()));
    QStringList names;
    for (const ReportPart part : options.leftOut)
        names << nameOf(part);
    page.set("left_out", names.isEmpty() ? Data(false) : Data(names.join(", ").toStdString()));
    page.set("properties", Data(options.shows(ReportPart::Properties)));
}

/// The parts that are not about a single machine.
void addTables(Data& page, const ReportContent& content, const ReportOptions& options)
{
    using enum ReportPart;
    page.set("comparison", content.comparison ? comparisonData(*content.comparison) : Data(false));
    page.set("changes",
             content.changes.columns.isEmpty() || !options.shows(Changes) ? Data(false) : sectionData(content.changes));
    setList(page, "totals", options.shows(Totals) ? content.totals : QList<Section>(), sectionData);
    QList<Section> usage = options.shows(Usage) ? content.usage : QList<Section>();
    // The last table's note sums them all up, so it goes first.
    const QString summary = usage.isEmpty() ? QString() : std::exchange(usage.last().notes, {}).join(u' ');
    page.set("usage_summary", summary.toStdString());
    setList(page, "usage", usage, sectionData);
}

} // namespace

QByteArray htmlReport(const ReportContent& content, const ReportOptions& options)
{
    const QList<Checkup>& machines = content.machines;
    std::vector<Data> cards;
    for (qsizetype i = 0; i < machines.size(); ++i)
        std::ranges::move(cardRows(machines[i], {.place = i, .options = options}), std::back_inserter(cards));
    constexpr qsizetype mostCardsInFull = 16;
    const bool isLab
        = machines.size() > 1 && (std::ssize(cards) > mostCardsInFull || machines.size() > mostCardsInFull);
    const Recording none;
    const Recording& monitored = options.shows(ReportPart::Monitoring) ? content.monitored : none;

    Data page = heading(content, std::ssize(cards));
    addAuthorsChoices(page, options);
    addTables(page, content, options);
    page.set("findings", options.shows(ReportPart::Findings) ? findingsData(machines, monitored, isLab) : Data(false));
    setList(page, "cards", cards, std::identity());
    // A long table of cards would push the findings off the first page.
    constexpr size_t mostCardsFirst = 8;
    page.set("cards_first", Data(cards.size() <= mostCardsFirst));
    page.set("several?", Data(machines.size() > 1));
    const std::vector<Data> links
        = machines.size() == 1 ? sectionLinks(machines.first(), monitored, options) : std::vector<Data>();
    setList(page, "links", links, std::identity());

    // The template engine copies its data often, so the bulk goes around it.
    const auto parts = platform::mapInParallel(machines.size(), [&](qsizetype i) {
        const SectionStyle style{.place = i, .hasHeading = machines.size() > 1, .isFolded = isLab, .options = options};
        return std::array{machineSections(machines[i], i == 0 ? monitored : none, style),
                          options.shows(ReportPart::Properties) ? machineProperties(machines[i], style) : QByteArray(),
                          embedded(jsonOf(content, i))};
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
