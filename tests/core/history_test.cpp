#include "core/monitor/alerts.h"
#include "core/monitor/time_plot.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

using namespace dieshot;

class HistoryTest : public QObject
{
    Q_OBJECT

    static constexpr double start = 1.8e9;

    static Snapshot cardWith(const QMap<Key, Value>& readings)
    {
        Snapshot snapshot;
        snapshot.devices << Device{.id = "a"};
        for (const auto& [key, reading] : readings.asKeyValueRange())
            Recorder(snapshot.devices[0].properties, "nvml").value(key, reading);
        snapshot.numberDevices();
        return snapshot;
    }

    static QString powerOf(const History& history, double from, double to, double step)
    {
        QStringList means;
        for (const History::Point& point : history.series("a", "power.draw"_key, {start + from, start + to, step}))
            means << (std::isnan(point.mean) ? QString("gap") : QString::number(point.mean));
        return means.join(u' ');
    }

private Q_SLOTS:
    void aMissingReadingAndAPauseAreGaps()
    {
        History history;
        history.record(cardWith({{"power.draw"_key, 1}}), start);
        history.record(cardWith({}), start + 1);
        for (const int second : {2, 3, 60})
            history.record(cardWith({{"power.draw"_key, second}}), start + second);
        history.record(cardWith({}), start + 61);
        QCOMPARE(powerOf(history, 0, 61, 0.5), "1 gap 2 3 gap 60 gap");
        QCOMPARE(powerOf(history, 0, 61, 10), "2 gap 60 gap"); // The first is too short to see.

        const auto series = history.series("a", "power.draw"_key, {start, start + 61, 0.5});
        QCOMPARE(pointAt(series, start + 2.6, 1)->mean, 3);
        QCOMPARE(pointAt(series, start + 3.5, 1)->mean, 3);
        QVERIFY(!pointAt(series, start + 20, 1) && !pointAt(series, start - 5, 1));
    }

    void slowOrLateSamplesLeaveNoGap()
    {
        History history;
        for (const int second : {0, 2, 5, 10, 16})
            history.record(cardWith({{"power.draw"_key, second}}), start + second);
        QCOMPARE(powerOf(history, 0, 16, 0.5), "0 2 5 10 16");
        QCOMPARE(history.current("a", "power.draw"_key).weight, 6);
    }

    void keepsAnHourWholeAndADayWithItsPeaks()
    {
        constexpr int end = 26 * 3600;
        History history;
        const Snapshot usual = cardWith({{"power.draw"_key, 100}});
        const Snapshot peak = cardWith(
            {{"power.draw"_key, 700}, {"throttle.reasons"_key, QStringList{"application clocks", "power cap"}}});
        for (int second = 0; second <= end; ++second)
            history.record(second == 3 * 3600 + 5 || second == end - 10 ? peak : usual, start + second);

        const auto all = history.series("a", "power.draw"_key, {start, start + end, 0.5});
        QCOMPARE(all.size(), 23 * 120 + History::keptSamples);
        QVERIFY(all.front().time > start + 2 * 3600);
        QVERIFY(std::ranges::none_of(all, [](const History::Point& point) { return std::isnan(point.mean); }));
        const History::Point* old = pointAt(all, start + 3 * 3600 + 5, 1);
        QVERIFY(old->low == 100 && old->mean == 120 && old->high == 700);
        QCOMPARE(pointAt(all, start + end - 10, 1)->mean, 700);

        const QList<History::Throttling> spans = history.throttling("a", {start, start + end, 1});
        QCOMPARE(spans.size(), 2);
        QCOMPARE(spans[0].reasons, QStringList{"power cap"});
        QCOMPARE(spans[1].to - spans[1].from, 1);
    }

    void onlyHeatOrAFaultMakesASpanAnAlarm()
    {
        History history;
        double time = start;
        const auto record = [&](double load, const QStringList& reasons) {
            history.record(cardWith({{"load.core"_key, load}, {"throttle.reasons"_key, reasons}}), ++time);
        };
        record(0, {"power cap", "reason 0x400"});
        record(1, {"power cap", "reason 0x400"});
        record(1, {"power cap", "hardware thermal slowdown"});
        QStringList spans;
        for (const History::Throttling& span : history.throttling("a", {start, time, 1}))
            spans << QString("%1: %2%3")
                         .arg(span.from - start)
                         .arg(span.reasons.join(", "), span.isAlarm ? QString("!") : QString());
        QCOMPARE(spans.join("; "), "1.5: power cap; 2.5: power cap, hardware thermal slowdown!");
    }

    void followsAClockThatIsSetBackAndForgetsACardAfterADay()
    {
        History history;
        for (const int second : {1, 2, 3, 100, 2})
            history.record(cardWith({{"power.draw"_key, second}}), start + second);
        QCOMPARE(powerOf(history, 0, 200, 0.5), "1 2");
        history.record({}, start + 3600);
        QCOMPARE(history.devices().size(), 1);
        history.record({}, start + 2 * History::keptSeconds);
        QCOMPARE(history.devices().size(), 0);
    }

    void aPlotHasAPanelForWhatItsDevicesTell()
    {
        Snapshot machine = cardWith({{"power.draw"_key, 1}, {"power.limit"_key, 2}, {"temperature.core"_key, 3}});
        machine.devices
            << cardWith({{"power.draw"_key, 1}, {"power.limit"_key, 2}, {"temperature.hotspot"_key, 3}}).devices;
        machine.devices[1].id = "b";
        machine.numberDevices();
        History history;
        history.record(machine, start);
        const auto curves = [&](const QStringList& ids) {
            QStringList names;
            for (const TimePanel& panel : timePlot(history, ids, {start - 60, start}, -1).panels) {
                for (const TimeCurve& curve : panel.curves)
                    names << panel.title + u'/' + curve.name;
            }
            return names.join("; ");
        };
        QCOMPARE(curves({"b"}), "Power/draw; Power/limit; Temperature/hot spot");
        QCOMPARE(curves({"a", "b"}),
                 "Power/GPU 0; Power/GPU 1; Power/limit; Temperature/GPU 0; Temperature/GPU 1, hot spot");
    }

    void cardsOfDifferentSizesAreDrawnAsSharesAndOnlyTheClockMarksThrottling()
    {
        const auto card = [](int slot, qint64 gibibytes, const QStringList& throttles) {
            return test::sampledCard(slot, slot,
                                     {{"memory.total"_key, gibibytes * units::gibi},
                                      {"memory.used"_key, 6 * units::gibi},
                                      {"power.draw"_key, 100},
                                      {"power.limit"_key, 300},
                                      {"compute.clock"_key, 1.5e9},
                                      {"memory.clock"_key, 10e9},
                                      {"fan.speed"_key, 0.4},
                                      {"fan.rpm"_key, 1500},
                                      {"throttle.reasons"_key, throttles}});
        };
        History history;
        history.record(test::sampleOfCards({card(0, 80, {}), card(1, 8, {"hardware thermal slowdown"})}), start);
        const auto headings = [](const TimePlot& plot) {
            QStringList texts;
            for (const TimePanel& panel : plot.panels)
                texts << panel.heading() + (panel.marksThrottling ? QString("!") : QString());
            return texts.join("; ");
        };
        const TimePlot both = timePlot(history, chartedDevices(history), {start - 7 * 86400, start, 3600}, -1);
        QCOMPARE(headings(both), "Memory, % of each card; Power; Fan; Core clock!");
        const TimeCurve& small = both.panels.first().curves.last();
        QCOMPARE(small.points.back().mean / small.scale, 0.75);
        QCOMPARE(small.current, 6.0 * units::gibi);
        QVERIFY(both.throttling.size() == 1 && both.throttling.first().device == 1);
        QCOMPARE(headings(timePlot(history, {"0000:02:00.0"}, both.view, -1)),
                 "Memory; Power; Fan; Core clock!; Memory clock");
    }

    void theProcessesMeansAddUpAndEachKeepsItsPeak()
    {
        History history;
        for (int second = 0; second < 10; ++second) {
            const qint64 bytes = second < 2 ? 1000 : 100;
            history.record(
                test::sampleOf({{"memory.used"_key, bytes}},
                               {test::jobOf(second < 2 ? 7 : 8, "a.py", "bob", {{"process.memory"_key, bytes}})}),
                start + second);
        }
        QStringList parts;
        const TimePlot plot = timePlot(history, chartedDevices(history), {start, start + 10, 10}, 1);
        for (const TimeCurve& curve : plot.panels.first().curves) {
            if (curve.kind != TimeCurve::Kind::Limit)
                parts << QString("%1: %2 %3 %4")
                             .arg(curve.name)
                             .arg(curve.points[0].mean)
                             .arg(curve.points[0].high)
                             .arg(curve.current.value_or(0));
        }
        QCOMPARE(parts,
                 QStringList({"used: 280 1000 100", "a.py (bob, pid 7): 200 1000 0", "a.py (bob, pid 8): 80 100 100"}));
    }

    void anAlertWaitsUntilTheReadingHasFallen()
    {
        Alerts alerts;
        QCOMPARE(alerts.crossings(cardWith({{"temperature.core"_key, 99}})), QStringList());
        alerts.setThresholds({.memoryShare = 0.9, .celsius = 80});
        QStringList told;
        for (const int celsius : {79, 80, 85, 78, 81, 74, 82})
            told << alerts.crossings(cardWith({{"temperature.core"_key, celsius}}));
        told << alerts.crossings(cardWith({{"memory.used"_key, 95}, {"memory.total"_key, 100}}));
        QCOMPARE(told,
                 QStringList({"GPU 0 (Unknown GPU) is at 80 °C", "GPU 0 (Unknown GPU) is at 82 °C",
                              "GPU 0 (Unknown GPU) uses 95 B of 100 B"}));
    }
};

DIESHOT_TEST(HistoryTest)
#include "history_test.moc"
