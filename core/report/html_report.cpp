#include "core/report/html_report.h"

#include "core/analysis/benchmark_rows.h"
#include "core/analysis/software_rows.h"
#include "core/analysis/summary.h"
#include "core/report/svg_charts.h"
#include "core/report/templates.h"

namespace dieshot {
namespace {

using namespace templates;

Data lineData(const QString& line)
{
    return fields({{"text", line}});
}

Data rowData(const PropertyRow& row)
{
    Data data = fields({{"label", row.info.label},
                        {"key", row.info.key},
                        {"help", row.info.help},
                        {"value", row.value},
                        {"source", row.source},
                        {"remark", row.remark}});
    data.set("missing", Data(row.isMissing));
    return data;
}

Data groupData(const PropertyGroup& group)
{
    Data data = fields({{"title", group.title}});
    setList(data, "rows", group.rows, rowData);
    return data;
}

Data gaugeData(const Gauge& gauge)
{
    Data data = fields(
        {{"label", gauge.label},
         {"value", gauge.value},
         {"limit", gauge.limit},
         {"remark", gauge.detail},
         {"percent", gauge.share ? QString::number(100 * std::clamp(*gauge.share, 0.0, 1.0), 'f', 1) : QString()}});
    data.set("missing", Data(gauge.isMissing));
    return data;
}

Data benchmarkData(const BenchmarkResult& result)
{
    const BenchmarkRow row = benchmarkRow(result);
    return fields({{"label", row.label},
                   {"value", row.value},
                   {"peak", row.peak},
                   {"share", row.share},
                   {"spread", row.spread},
                   {"check", row.check},
                   {"remark", row.remark},
                   {"verdict", row.verdict},
                   {"method", circumstancesOf(result)}});
}

std::vector<Data> benchmarkPlots(const QList<BenchmarkResult>& results)
{
    const QList<ResultSet> sets = resultSets({}, results);
    std::vector<Data> charts;
    for (const LinePlot& plot : {ladderPlot(sets), transferPlot(sets), rooflinePlot(sets)}) {
        if (!plot.curves.isEmpty())
            charts.push_back(fields({{"title", plot.title}, {"chart", svg::lines(plot, 220)}}));
    }
    for (const LinePlot& plot : burnInPlots(sets))
        charts.push_back(fields({{"title", "Burn-in: " + plot.title.toLower()}, {"chart", svg::lines(plot, 90)}}));
    return charts;
}

Data processData(const Process& process)
{
    const ProcessRow row = processRow(process);
    return fields(
        {{"pid", row.pid}, {"name", row.name}, {"user", row.user}, {"kind", row.kind}, {"memory", row.memory}});
}

Data deviceData(const Snapshot& snapshot, const Device& device, const History& history, int anchor)
{
    const QList<BenchmarkResult> results = snapshot.benchmarksOf(device.id);
    Data data = fields({{"anchor", QString("device-%1").arg(anchor)},
                        {"name", device.displayName()},
                        {"tagline", tagline(device)},
                        {"benchmark_chart", svg::benchmarkBars(results)},
                        {"memory_chart", svg::memoryBar(device.properties)},
                        {"history_chart", svg::memoryHistory(history, device.id)}});
    setList(data, "notices", noticesOf(device), lineData);
    setList(data, "gauges", gaugesOf(device), gaugeData);
    setList(data, "facts", keyFacts(device), groupData);
    setList(data, "benchmarks", results, benchmarkData);
    setList(data, "plots", benchmarkPlots(results), std::identity());
    setList(data, "processes", device.processes, processData);
    setList(data, "groups", groupedRows(device.properties), groupData);
    return data;
}

Data softwareData(SoftwareGroup group)
{
    QStringList missing;
    for (const SoftwareRow& row : std::as_const(group.rows)) {
        if (!row.isInstalled)
            missing << row.name;
    }
    group.rows.removeIf([](const SoftwareRow& row) { return !row.isInstalled; });
    Data data = fields({{"title", group.title}, {"absent", missing.join(", ")}});
    setList(data, "rows", group.rows, [](const SoftwareRow& row) {
        Data line = fields({{"label", row.name}, {"value", row.version}, {"path", row.path}, {"remark", row.remark}});
        setList(line, "details", row.details,
                [](const auto& detail) { return lineData(detail.first + ": " + detail.second); });
        return line;
    });
    return data;
}

Data backendData(const BackendStatus& backend)
{
    return fields({{"name", backend.name}, {"state", nameOf(backend.state)}, {"remark", backend.detail}});
}

} // namespace

QByteArray htmlReport(const QList<Snapshot>& snapshots, const History& history)
{
    QStringList names;
    int anchor = 0;
    Data report;
    setList(report, "hosts", snapshots, [&](const Snapshot& snapshot) {
        Data host = fields({{"name", snapshot.hostName()},
                            {"tagline", tagline(snapshot)},
                            {"taken", snapshot.takenAt.toUTC().toString("yyyy-MM-dd HH:mm:ss 'UTC'")}});
        const History& memory = names.isEmpty() ? history : History();
        names << snapshot.hostName();
        setList(host, "absences", machineNotices(snapshot), lineData);
        setList(host, "devices", snapshot.devices,
                [&](const Device& device) { return deviceData(snapshot, device, memory, anchor++); });
        setList(host, "software", softwareGroups(snapshot), softwareData);
        setList(host, "variables", snapshot.environment.keys(),
                [&](const QString& name) { return fields({{"label", name}, {"value", snapshot.environment[name]}}); });
        setList(host, "backends", snapshot.backends, backendData);
        setList(host, "groups", groupedRows(snapshot.host), groupData);
        return host;
    });
    report.set("title", ("GPU report: " + names.join(", ")).toStdString());
    return render("report", report);
}

} // namespace dieshot
