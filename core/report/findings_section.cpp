#include "core/report/findings_section.h"

#include "core/health/doctor.h"
#include "core/report/monitor_plots.h"
#include "core/report/svg_charts.h"

namespace dieshot {
namespace {

using namespace templates;
using namespace health;

/// The readings whose course over time shows whether a rule's finding is lasting or a moment's.
QList<Key> readingsBehind(const QString& rule)
{
    static const QList<Key> heat{"temperature.core"_key, "fan.speed"_key, "fan.rpm"_key};
    static const QList<Key> power{"power.draw"_key, "compute.clock"_key};
    static const QList<Key> speed{"compute.clock"_key, "temperature.core"_key, "power.draw"_key};
    static const QMap<QString, QList<Key>> byRule{
        {"heat.temperature", heat}, {"heat.slowdown", speed}, {"power.limit", power}, {"twins.power_limit", power},
        {"speed.peak", speed},      {"speed.clock", speed},   {"twins.speed", speed}, {"past.speed", speed}};
    return byRule.value(rule);
}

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

/// Draws the charts for the findings, each only beside the first that needs it.
class FindingCharts
{
public:
    explicit FindingCharts(const Recording& recording) : m_recording(&recording) {}

    void addTo(Data& finding, const FindingGroup& group)
    {
        QStringList ids;
        for (const DeviceRef& device : group.devices) {
            if (device.machine == 0 && m_recording->history.hasAny(device.id))
                ids << device.id;
        }
        QList<Key> keys = group.finding.isAlarm() ? readingsBehind(group.finding.rule) : QList<Key>();
        keys.removeIf([&](const Key& key) { return m_drawn[ids].contains(key); });
        if (ids.isEmpty() || keys.isEmpty())
            return;
        m_drawn[ids] << keys;
        const MonitorPlots monitored = monitorPlots(*m_recording, ids, keys);
        setList(finding, "evidence", monitored.plots, [](const LinePlot& plot) {
            return fields({{"caption", plot.title}, {"chart", svg::lines(plot, 90, svg::thirdOfAPage)}});
        });
        setList(finding, "evidence_notes", monitored.notes,
                [](const QString& note) { return fields({{"text", note}}); });
    }

private:
    const Recording* m_recording;
    QMap<QStringList, QList<Key>> m_drawn;
};

} // namespace

Data findingsData(const QList<Checkup>& machines, const Recording& recording, bool isLab)
{
    QList<FindingGroup> shown;
    QList<FindingGroup> folded;
    for (const FindingGroup& group : grouped(machines, isLab ? Severity::Info : Severity::Ok)) {
        // A lab's notes would bury its warnings.
        const bool isShown = group.finding.isAlarm() || (group.finding.severity == Severity::Info && !isLab);
        (isShown ? shown : folded) << group;
    }
    const Finding worst = shown.value(0).finding;
    Data data = fields({{"tally", tally(machines)},
                        {"worst", worst.isAlarm() ? nameOf(worst.severity) : QString()},
                        {"others", isLab ? QString("Notes") : QString("Checks that passed or were skipped")}});
    FindingCharts charts(recording);
    setList(data, "shown", shown, [&](const FindingGroup& group) {
        Data finding = findingData(group);
        charts.addTo(finding, group);
        return finding;
    });
    setList(data, "other_findings", folded, findingData);
    // The checks see only the moment of the report, by which a card may have cooled down.
    const bool tellsOfIt = std::ranges::any_of(shown, [](const FindingGroup& group) {
        return group.finding.rule == u"heat.slowdown" && group.finding.isAlarm();
    });
    data.set("was_throttled", Data(!tellsOfIt && monitorPlots(recording).wasThrottled));
    return data;
}

} // namespace dieshot
