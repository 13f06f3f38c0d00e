#include "core/importers/import.h"
#include "core/model/redact.h"
#include "core/model/snapshot_format.h"
#include "core/report/html_report.h"
#include "core/report/monitor_plots.h"
#include "core/report/report_scope.h"
#include "core/report/svg_charts.h"
#include "tests/support/fake_machine.h"
#include "tests/support/lab_scans.h"
#include "tests/support/program.h"
#include "tests/support/report_charts.h"
#include "tests/support/testing.h"

#include <QRegularExpression>
#include <QStringEncoder>

using namespace dieshot;
using namespace dieshot::test;

class ReportTest : public QObject
{
    Q_OBJECT

    static Snapshot sample() { return snapshotIn(sourcePath("tests/data/snapshot-v1.json")); }

    static QByteArray reportOn(const QList<Snapshot>& snapshots)
    {
        return htmlReport(inventory::reportOn({snapshots}, {}));
    }

    static QString complaintsOfTidy(const QByteArray& html)
    {
        return runProgram("tidy", {"-quiet", "-errors", "-utf8"}, html).err;
    }

    static QList<Snapshot> lab()
    {
        QList<Snapshot> hosts;
        for (int host = 0; host < 9; ++host)
            hosts << withDerived(
                scanOf(QString("ws%1").arg(host), 1,
                       {nvidiaCard(2 * host, 1), nvidiaCard(2 * host + 1, 2, {{"ecc.uncorrected"_key, host / 8}})}));
        return hosts;
    }

    /// The second of two cards heats up from 60 °C to 100 °C, where it is throttled.
    static ReportContent hotCardMonitored()
    {
        History history;
        Snapshot machine;
        for (int second = 0; second <= 2; ++second) {
            machine = scanOf("ws07", 1,
                             {nvidiaCard(0, 1, {{"temperature.core"_key, 40}}),
                              nvidiaCard(1, 2,
                                         {{"temperature.core"_key, 60 + 20 * second},
                                          {"temperature.slowdown"_key, 90},
                                          {"load.core"_key, 1.0},
                                          {"memory.used"_key, 1 << 30},
                                          {"throttle.reasons"_key,
                                           second == 2 ? QStringList{"hardware thermal slowdown"} : QStringList()}})});
            history.record(machine, 1000 + second);
        }
        ReportContent content = inventory::reportOn({{machine}}, {});
        content.monitored = {history};
        return content;
    }

private Q_SLOTS:
    void holdsTheFiguresAndChartsAndFetchesNothing()
    {
        const QString html = QString::fromUtf8(reportOn({sample()}));
        for (const char* part : {"NVIDIA H100 80GB HBM3", "3352 GB/s", "64 KiB", "1.98 GHz", "Memory triad",
                                 "NVML_ERROR_NOT_SUPPORTED", "<svg", "default-src 'none'"})
            QVERIFY2(html.contains(QLatin1StringView(part)), part);
        const auto fetch
            = QRegularExpression(
                  "https?:|src=|href=\"[^#]|url\\(|@import|<script(?! type=.application/json)|<link|\\{\\{")
                  .match(html);
        QVERIFY2(!fetch.hasMatch(), qPrintable(fetch.captured()));
    }

    void itsChartsAndMetersDrawTheMeasuredValues()
    {
        Snapshot machine = scanOf("ws07", 1, {nvidiaCard(0, 1)});
        const QString card = machine.devices.first().id;
        const Measurement measured{.value = 750e9, .samples = {750e9}, .verified = true};
        machine.benchmarks << BenchmarkResult{
            .device = card, .id = "memory.read", .via = "cuda", .outcome = measured, .peak = 1000e9};
        BenchmarkResult burnIn{.device = card, .id = burnInPrefix + "memory.read", .via = "cuda", .outcome = measured};
        for (int second = 0; second <= 40; second += 10)
            burnIn.timeline << TimelinePoint{.seconds = static_cast<double>(second),
                                             .rate = 750e9,
                                             .power = 100 + 5 * second,
                                             .temperature = 80 - second};
        machine.benchmarks << burnIn;

        const QString html = QString::fromUtf8(reportOn({machine}));
        QCOMPARE(chartIn(html, "Burn-in: power").outline(), "0:100-40:300");
        QCOMPARE(chartIn(html, "Burn-in: temperature").outline(), "0:80-40:40");
        QVERIFY(chartIn(html, "Burn-in: clock").curves.isEmpty());
        VERIFY_CONTAINS(html, R"(<b>750 GB/s</b><div class="meter"><div style="width: 75.0%">)");
    }

    void isValidHtml()
    {
        for (const QList<Snapshot>& machines : {QList{sample()}, QList{Snapshot()}, QList{sample(), sample()}, lab()}) {
            const QString html = QString::fromUtf8(reportOn(machines));
            QCOMPARE(complaintsOfTidy(html.toUtf8()), QString());
            for (const auto& link : QRegularExpression("href=\"#([^\"]*)\"").globalMatch(html))
                QCOMPARE(html.count("id=\"" + link.captured(1) + u'"'), 1);
        }
    }

    void opensAgainWhole()
    {
        QCOMPARE(importSnapshot(reportOn({sample()})).value(), sample());
        QCOMPARE(importSnapshots(reportOn(lab())).value(), lab());
        QStringEncoder asPowerShell(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        QCOMPARE(importSnapshots(asPowerShell.encode(QString::fromUtf8(reportOn(lab())))).value(), lab());
        VERIFY_CONTAINS(importSnapshot(reportOn(lab())).error(), "a report on 9 machines");
        VERIFY_CONTAINS(importSnapshots(reportOn(lab()).chopped(3000)).error(), "cut off");
        QCOMPARE(runCli({"list", "--from", "-"}, reportOn(lab())).out.count("RTX 4090"), 18);
    }

    void putsFindingsFirst()
    {
        const QByteArray html = reportOn(lab());
        QVERIFY(html.indexOf("ws8 GPU 1") > 0 && html.indexOf("ws8 GPU 1") < html.indexOf("id=\"cards\""));
        QVERIFY(html.contains("1 failure; checks passed"));
        QList<Device> cards;
        for (int card = 0; card < 8; ++card)
            cards << nvidiaCard(card, card + 1, {{"ecc.uncorrected"_key, card == 5 ? 0 : 1}});
        QVERIFY(reportOn({scanOf("node", 1, cards)}).contains("GPU 0-4, 6-7"));
    }

    void aDevicesReportIsMaskedAndHoldsNoOtherCard()
    {
        const FakeMachine machine(2);
        const QByteArray html = machine.cli({"report", "GPU-a1", "--redact"}).bytes;
        const Snapshot held = importSnapshot(html).value();
        QCOMPARE(held.devices.size(), 1);
        QVERIFY(html.contains("GPU 1: NVIDIA H200") && !html.contains("GPU 0"));
        for (const QByteArray& secret :
             {QSysInfo::machineHostName().toUtf8() + '"', QByteArray("a1000200"), QByteArray("1650000000201")})
            QVERIFY2(!html.contains(secret), secret.constData());

        const QString store = machine.path("store");
        QCOMPARE(machine.cli({"inventory", "add", "--db", store, "--at", "1d"}).status, 0);
        const QByteArray partial = machine.cli({"report", "1", "--db", store}).bytes;
        QVERIFY(partial.contains("id=\"changes\""));
        QCOMPARE(runCli({"inventory", "add", "-", "--db", store}, partial).status, 0);
        QVERIFY(!runCli({"inventory", "changes", "--db", store}).out.contains(u"removed", Qt::CaseInsensitive));
    }

    void aLabsReportHoldsTheStoredSnapshotsOnlyAsTheyAreShown()
    {
        const QTemporaryDir folder;
        const QString store = folder.filePath("store");
        const QList<Snapshot> hosts = lab().first(2);
        for (const Snapshot& host : hosts)
            QCOMPARE(runCli({"inventory", "add", "-", "--db", store}, writeSnapshot(host)).status, 0);
        const auto held = [&](const QStringList& more) {
            return importSnapshots(runCli(QStringList{"report", "--db", store} + more << "--inventory").bytes).value();
        };
        QCOMPARE(held({}), hosts);
        QCOMPARE(held({"--redact"}), QList({redacted(hosts[0]), redacted(hosts[1])}));
        Snapshot narrowed = hosts[0].narrowedTo({hosts[0].devices[1].id});
        narrowed.numberDevices();
        QCOMPARE(held({"1"}), QList{narrowed});
    }

    void aReportWithChartsIsValidHtml()
    {
        const FakeMachine machine(2);
        const QString path = machine.path("recorded");
        QCOMPARE(machine.cli({"monitor", "--count", "3", "--interval", "0.1", "--json", "--output", path}).status, 0);
        const QByteArray html = machine.cli({"report", "--recording", path}).bytes;
        QVERIFY(html.contains("<h2>Monitoring"));
        QCOMPARE(complaintsOfTidy(html), QString());
    }

    void namesTheCardsBeforeTheFindings()
    {
        const FakeMachine machine(2);
        const auto top = [&](const QStringList& more) {
            return machine.cli(QStringList{"report"} + more).out.section("id=\"findings\"", 0, 0);
        };
        const Snapshot snapshot = machine.snapshot();
        const QString open = top({});
        const QString masked = top({"--redact"});
        for (const Key& key : {"serial"_key, "uuid"_key}) {
            const QString second = snapshot.devices[1].properties.text(key).value();
            QVERIFY2(open.contains("<code>" + second + "</code>") && !masked.contains(second), qPrintable(second));
        }
        QCOMPARE(masked.count("<code>redacted</code>"), 4);
    }

    void aNoteStaysTextAndIsNotMasked()
    {
        const QString note = "Ask /home/ada\n<!-- each machine -->\n</p><img src=x>{{style}}\x1b[2J";
        const QByteArray html = runCli({"report", "--from", "example:h100", "--redact", "--note", note}).bytes;
        QVERIFY(html.contains(
            "Ask /home/ada\n&lt;!-- each machine --&gt;\n&lt;/p&gt;&lt;img src=x&gt;{{style}}\\u001b[2J"));
        QVERIFY(html.indexOf("Ask /home/ada") < html.indexOf("id=\"cards\""));
        QCOMPARE(complaintsOfTidy(html), QString());
        QCOMPARE(importSnapshot(html).value(), redacted(snapshotIn("example:h100")));
    }

    void eachPartCanBeLeftOutAndTheReportStillOpens()
    {
        ReportContent content = hotCardMonitored();
        Snapshot& machine = content.machines.first().snapshot;
        machine.benchmarks << BenchmarkResult{.device = machine.devices[0].id,
                                              .id = "memory.read",
                                              .via = "cuda",
                                              .outcome = Measurement{1e9, {1e9}, true}};
        machine.stack = snapshotIn("example:h100").stack;
        content.changes = {.columns = {{"Change"}}, .notes = {"None"}};
        content.totals = content.usage
            = {Section{.title = "Table", .notes = {"None"}}, Section{.title = "Table", .notes = {"None"}}};
        const Snapshot whole = importSnapshot(htmlReport(content)).value();
        for (const ReportPart leftOut : allReportParts()) {
            const QString html = QString::fromUtf8(htmlReport(content, {.leftOut = {leftOut}}));
            for (const ReportPart part : allReportParts())
                QVERIFY2(html.contains(QRegularExpression("id=\"(m0-)?" + nameOf(part) + u'"')) == (part != leftOut),
                         qPrintable(nameOf(part) + " without " + nameOf(leftOut)));
            for (const auto& link : QRegularExpression("href=\"#([^\"]*)\"").globalMatch(html))
                QCOMPARE(html.count("id=\"" + link.captured(1) + u'"'), 1);
            QCOMPARE(html.contains("leaves out the health findings"), leftOut == ReportPart::Findings);
            QCOMPARE(complaintsOfTidy(html.toUtf8()), QString());
            QCOMPARE(importSnapshot(html.toUtf8()).value(), whole);
        }
        const QString brief = runCli({"report", "--from", "example:h100", "--parts", "findings,software"}).out;
        QVERIFY(brief.contains("<h2>Software") && !brief.contains("<h2>Benchmarks"));
    }

    void aFindingHasTheChartsOfItsOwnCard()
    {
        const auto findingsIn = [](const QByteArray& html) {
            return QString::fromUtf8(html).section("id=\"findings\"", 1).section("</section>", 0, 0);
        };
        const QString findings = findingsIn(htmlReport(hotCardMonitored()));
        QCOMPARE(findings.count("<h3>Temperature</h3>"), 1);
        QCOMPARE(chartIn(findings, "Temperature").curves.size(), 1);
        QCOMPARE(chartIn(findings, "Temperature").outline(), "0:60-2:100");
        QVERIFY(!findings.contains("<h3>Memory"));
        QVERIFY(!findingsIn(htmlReport(hotCardMonitored(), {.leftOut = {ReportPart::Monitoring}})).contains("<svg"));
    }

    void throttlingThatHasPassedIsMentionedAmongTheFindings()
    {
        ReportContent content = hotCardMonitored();
        const QByteArray hint = "was throttled while it was monitored";
        QVERIFY(!htmlReport(content).contains(hint));
        content.machines
            = inventory::reportOn({{scanOf("ws07", 1, {nvidiaCard(0, 1), nvidiaCard(1, 2)})}}, {}).machines;
        QVERIFY(htmlReport(content).contains(hint));
    }

    void textStaysText()
    {
        const QString hostile = "</script></title></svg><!--\"'><img src=x onerror=alert(1)>{{style}}";
        Snapshot snapshot = sample();
        Device& card = snapshot.devices[0];
        Recorder(snapshot.host, "host").value("host.name"_key, hostile);
        Recorder(card.properties, "nvml").value("name"_key, hostile);
        Recorder(card.properties, hostile).missing(hostile, {Absence::Failed, hostile});
        Recorder(card.properties, "nvml").missing("power.draw"_key, {Absence::Failed, hostile});
        card.processes << Process{1, {}};
        Recorder(card.processes.last().properties, "host").value("process.name"_key, hostile);
        snapshot.backends << BackendStatus{hostile, BackendState::Failed, hostile};
        snapshot.benchmarks[0].id = hostile;
        snapshot.benchmarks[0].outcome->method = hostile;

        const QByteArray html = reportOn({snapshot});
        QVERIFY(!html.contains("<img") && html.count("</script") == 1);
        QCOMPARE(importSnapshot(html).value(), withDerived(snapshot));
        QVERIFY(html.count("&lt;img src=x onerror=alert(1)&gt;{{style}}") >= 10);
    }

    void barsAreToScaleAndLeaveOutWrongResults()
    {
        Snapshot snapshot = scanOf("ws07", 1, {nvidiaCard(1, 1)});
        for (const double value : {250e9, 900e9})
            snapshot.benchmarks << BenchmarkResult{.device = snapshot.devices[0].id,
                                                   .id = "memory.read",
                                                   .via = "cuda",
                                                   .outcome = Measurement{value, {value}, value < 500e9},
                                                   .peak = 1000e9};
        const QByteArray html = reportOn({snapshot});
        QVERIFY(html.contains("width: 25.0%") && html.contains(">wrong output<") && !html.contains("width: 90.0%"));
    }

    void aCurveKeepsItsGapsAndItsLogarithmicScale()
    {
        const LinePlot plot{"Ladder",
                            {"Size", Unit::Count, true},
                            {"Time", Unit::Count},
                            {{"<b>", {{1, 0}, {10, 0}, {20, qQNaN()}, {100, 0}}}, {"other", {{1, 1}}}}};
        const QString chart = svg::lines(plot, 100);
        VERIFY_CONTAINS(chart, R"(d="M123.1 130.0L412.5 130.0M701.9 130.0m-1.5 0h3")");
        VERIFY_CONTAINS(chart, "&lt;b&gt;");
    }

    void aGapInTheHistoryIsAGapInTheLine()
    {
        History history;
        double time = 1000;
        Snapshot snapshot;
        for (const int used : {1, 2, 0, 2, 4}) {
            snapshot.devices = {Device{.id = "a"}};
            if (used > 0)
                Recorder(snapshot.devices[0].properties, "nvml").value("memory.used"_key, used);
            history.record(snapshot, ++time);
        }
        const QString chart = svg::lines(monitorPlots({history}).plots.value(0), 100);
        QVERIFY2(chart.contains(QRegularExpression(R"(d="M[^ML]+L[^ML]+M[^ML]+L[^ML]+")")), qPrintable(chart));
    }
};

DIESHOT_TEST(ReportTest)
#include "report_test.moc"
