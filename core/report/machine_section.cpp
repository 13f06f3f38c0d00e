#include "core/report/machine_section.h"

#include "core/bench/benchmark_rows.h"
#include "core/present/conclusions.h"
#include "core/present/machine_sections.h"
#include "core/present/process_sections.h"
#include "core/present/software_sections.h"
#include "core/present/summary.h"
#include "core/present/topology_sections.h"
#include "core/report/monitor_plots.h"
#include "core/report/svg_charts.h"
#include "core/topology/topology.h"

#include <QUrl>

namespace dieshot {
namespace {

using namespace templates;
using health::Checkup;

QString anchorOf(qsizetype machine, const Device& device)
{
    return QString("m%1-%2").arg(machine).arg(QString::fromLatin1(QUrl::toPercentEncoding(device.number)));
}

QString percentText(std::optional<double> share)
{
    return share ? QString::number(100 * std::clamp(*share, 0.0, 1.0), 'f', 1) : QString();
}

QString alarmOf(const Checkup& machine, const Device& device)
{
    const health::Severity worst = worstOf(machine.findings, device.id);
    return worst >= health::Severity::Warning ? nameOf(worst) : QString();
}

/// The class of the style sheet that colours a problem.
QString toneOf(Concern concern)
{
    if (concern < Concern::Notable)
        return {};
    return concern == Concern::Serious ? QString("failure") : QString("warning");
}

Data lineData(const QString& line)
{
    return fields({{"text", line}});
}

Data chartData(const LinePlot& plot, double height)
{
    return fields({{"caption", plot.title}, {"explanation", plot.caption}, {"chart", svg::lines(plot, height)}});
}

Data summaryData(const Checkup& machine, const Device& device, const SectionStyle& style)
{
    Data data
        = fields({{"anchor", anchorOf(style.place, device)},
                  {"name", device.title()},
                  {"tagline", tagline(device)},
                  {"alarm", style.options.shows(ReportPart::Findings) ? alarmOf(machine, device) : QString()},
                  {"memory_chart",
                   style.isFolded || device.kind == DeviceKind::Cpu ? QString() : svg::memoryBar(device.properties)}});
    setList(data, "notices", noticesOf(device), lineData);
    setList(data, "gauges", gaugesOf(device, machine.findings), [](const Gauge& gauge) {
        return fields({{"label", gauge.label},
                       {"tone", toneOf(gauge.concern)},
                       {"value", gauge.value},
                       {"limit", gauge.limit},
                       {"remark", gauge.detail},
                       {"percent", percentText(gauge.share)},
                       {"missing", gauge.isMissing ? gauge.value : QString()}});
    });
    setList(data, "facts", keyFacts(device), [](const PropertyGroup& group) {
        Data facts = fields({{"caption", group.title}});
        setList(facts, "rows", group.rows,
                [](const PropertyRow& row) { return fields({{"label", row.info.label}, {"value", row.value}}); });
        return facts;
    });
    data.set("processes",
             device.processes.isEmpty() ? Data(false) : sectionData(processSection({device}, {.hasGpu = false})));
    return data;
}

Data resultData(const BenchmarkResult& result, bool isBrief)
{
    const BenchmarkRow row = benchmarkRow(result);
    const bool isWrong = result.outcome && !result.outcome->verified;
    QStringList how{row.remark,
                    result.outcome && result.outcome->samples.size() > 1 ? "spread " + row.spread : QString(),
                    circumstancesOf(result)};
    how.removeAll(QString());
    const bool isNotable = isWrong || (result.verdict() && result.verdict() != Verdict::Normal);
    return fields({{"label", row.label},
                   {"value", row.value},
                   {"share", result.isTrustworthy() && result.peak ? row.share + " of " + row.peak : QString()},
                   {"percent", result.isTrustworthy() ? percentText(result.shareOfPeak()) : QString()},
                   {"alarm", isNotable ? (isWrong ? QString("wrong output") : row.verdict.toLower()) : QString()},
                   {"how", isBrief && !isNotable && result.outcome ? QString() : how.join("; ")}});
}

Data benchmarksData(const Checkup& machine, const Device& device, bool isBrief)
{
    const QList<BenchmarkResult> results = machine.snapshot.benchmarksOf(device.id);
    Data data = fields({{"name", device.title()}, {"conclusion", benchmarkConclusion(results, machine.findings).text}});
    setList(data, "results", results, [&](const BenchmarkResult& result) { return resultData(result, isBrief); });
    const QList<ResultSet> sets = isBrief ? QList<ResultSet>() : resultSets({}, results);
    std::vector<Data> charts;
    for (const LinePlot& plot : {ladderPlot(sets), transferPlot(sets), rooflinePlot(sets)}) {
        if (!plot.curves.isEmpty())
            charts.push_back(chartData(plot, 200));
    }
    for (LinePlot plot : burnInPlots(sets)) {
        plot.title = "Burn-in: " + plot.title.toLower();
        charts.push_back(chartData(plot, 90));
    }
    setList(data, "charts", charts, std::identity());
    return data;
}

void listNodes(const std::vector<TopologyNode>& nodes, int depth, std::vector<Data>& lines)
{
    for (const TopologyNode& node : nodes) {
        QStringList details{node.detail, node.link};
        details.removeAll(QString());
        lines.push_back(
            fields({{"depth", QString::number(depth)}, {"text", node.title}, {"detail", details.join(" · ")}}));
        listNodes(node.children, depth + 1, lines);
    }
}

/// Whether the machine has anything to show in one of the parts that come from its snapshot.
bool hasPart(const Snapshot& snapshot, ReportPart part)
{
    switch (part) {
    case ReportPart::Devices:
        return !snapshot.devices.isEmpty();
    case ReportPart::Benchmarks:
        return !snapshot.benchmarks.isEmpty();
    case ReportPart::Topology:
        return std::ranges::any_of(snapshot.devices,
                                   [](const Device& device) { return device.pciAddress().has_value(); });
    case ReportPart::Software:
        return !snapshot.stack.isEmpty();
    default:
        return false;
    }
}

QString whyMissing(const Device& device, const Key& key)
{
    const Reading* reading = device.properties.find(key);
    return reading && !reading->outcome ? reading->detail() : QString();
}

/// A lab has a hundred thousand of these rows, which is too many for the template engine.
QString propertyTable(const QString& title, const QList<PropertyGroup>& groups, bool hasHelp)
{
    if (groups.isEmpty())
        return {};
    QString html = "<details><summary>" + title.toHtmlEscaped() + "</summary><table class=\"properties\">\n";
    for (const PropertyGroup& group : groups) {
        html += "<tr><th colspan=\"3\">" + group.title.toHtmlEscaped() + "</th></tr>\n";
        for (const PropertyRow& row : group.rows) {
            html += hasHelp ? "<tr><td title=\"" + (row.info.key + ": " + row.info.help).toHtmlEscaped() + "\">"
                            : QString("<tr><td>");
            html += row.info.label.toHtmlEscaped();
            html += QLatin1StringView(row.isMissing ? "</td><td class=\"missing\">" : "</td><td>");
            html += row.value.toHtmlEscaped();
            html += u"</td><td>";
            html += (row.remark.isEmpty() ? row.source : row.source + " · " + row.remark).toHtmlEscaped();
            html += u"</td></tr>\n";
        }
    }
    return html + "</table></details>\n";
}

} // namespace

QByteArray machineSections(const Checkup& machine, const Recording& recording, const SectionStyle& style)
{
    const Snapshot& snapshot = machine.snapshot;
    const auto shows = [&](ReportPart part) { return style.options.shows(part) && hasPart(snapshot, part); };
    Data data = fields({{"id", QString("m%1").arg(style.place)},
                        {"host", snapshot.hostName()},
                        {"about", tagline(snapshot) + " · " + timeText(snapshot.takenAt)}});
    data.set("folded", Data(style.isFolded));
    data.set("headed", Data(style.hasHeading && !style.isFolded));
    setList(data, "absences", machineNotices(snapshot), lineData);
    setList(data, "devices", shows(ReportPart::Devices) ? snapshot.devices : QList<Device>(),
            [&](const Device& device) { return summaryData(machine, device, style); });

    QList<Device> measured = shows(ReportPart::Benchmarks) ? snapshot.devices : QList<Device>();
    measured.removeIf([&](const Device& device) { return snapshot.benchmarksOf(device.id).isEmpty(); });
    setList(data, "benchmarks", measured,
            [&](const Device& device) { return benchmarksData(machine, device, style.isFolded); });

    const MonitorPlots monitored = monitorPlots(recording);
    setList(data, "monitoring", monitored.plots, [](const LinePlot& plot) { return chartData(plot, 110); });
    setList(data, "monitoring_notes", monitored.notes, lineData);

    std::vector<Data> tree;
    if (shows(ReportPart::Topology))
        listNodes(topologyTree(snapshot), 0, tree);
    setList(data, "tree", tree, std::identity());
    setList(data, "tables", shows(ReportPart::Topology) ? topologySections(snapshot) : QList<Section>(), sectionData);

    QList<Section> software = shows(ReportPart::Software) ? softwareSections(snapshot) : QList<Section>();
    if (!software.isEmpty() && !snapshot.environment.isEmpty())
        software << environmentSection(snapshot);
    setList(data, "software", software, sectionData);
    return render("machine", std::move(data));
}

QByteArray machineProperties(const Checkup& machine, const SectionStyle& style)
{
    QString html = propertyTable("Machine", groupedRows(machine.snapshot.host), !style.isFolded);
    if (!machine.snapshot.backends.isEmpty())
        html += "<details><summary>Backends</summary>\n"
            + QString::fromUtf8(render("table", sectionData(backendSection(machine.snapshot)))) + "</details>\n";
    for (const Device& device : machine.snapshot.devices)
        html += propertyTable(device.title(), groupedRows(device.properties), !style.isFolded);
    if (style.hasHeading)
        html = "<details><summary>" + machine.snapshot.hostName().toHtmlEscaped() + "</summary>\n" + html
            + "</details>\n";
    return html.toUtf8();
}

std::vector<Data> sectionLinks(const Checkup& machine, const Recording& recording, const ReportOptions& options)
{
    std::vector<Data> links;
    for (const ReportPart part : allReportParts()) {
        const QString name = nameOf(part);
        const bool isThere = part == ReportPart::Monitoring ? !monitorPlots(recording).plots.isEmpty()
                                                            : hasPart(machine.snapshot, part);
        if (isThere && options.shows(part))
            links.push_back(fields({{"anchor", "m0-" + name}, {"text", name.left(1).toUpper() + name.mid(1)}}));
    }
    return links;
}

std::vector<Data> cardRows(const Checkup& machine, const SectionStyle& style)
{
    std::vector<Data> rows;
    for (const Device& card : machine.snapshot.devices) {
        const auto text = [&](const Key& key) { return card.properties.text(key).value_or(QString()); };
        if (card.kind == DeviceKind::Gpu)
            rows.push_back(
                fields({{"anchor", style.options.shows(ReportPart::Devices) ? anchorOf(style.place, card) : QString()},
                        {"host", machine.snapshot.hostName()},
                        {"name", card.title()},
                        {"address", text("pci.address"_key)},
                        {"serial", text("serial"_key)},
                        {"no_serial", whyMissing(card, "serial"_key)},
                        {"uuid", text("uuid"_key)},
                        {"no_uuid", whyMissing(card, "uuid"_key)},
                        {"memory", formatProperty(card.properties, "memory.total"_key)},
                        {"driver", formatProperty(card.properties, "driver.version"_key)},
                        {"alarm", alarmOf(machine, card)}}));
    }
    return rows;
}

} // namespace dieshot
