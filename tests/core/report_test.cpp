#include "core/model/snapshot_format.h"
#include "core/report/html_report.h"
#include "core/report/svg_charts.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

#include <QRegularExpression>

using namespace dieshot;
using namespace dieshot::test;

class ReportTest : public QObject
{
    Q_OBJECT

    static Snapshot sample() { return parseSnapshot(readFile(sourcePath("tests/data/snapshot-v1.json"))).value(); }

private Q_SLOTS:
    void holdsTheFiguresAndChartsAndFetchesNothing()
    {
        const QString html = QString::fromUtf8(htmlReport({sample()}));
        for (const char* part : {"NVIDIA H100 80GB HBM3", "3352 GB/s", "64 KiB", "1.98 GHz", "Memory triad",
                                 "NVML_ERROR_NOT_SUPPORTED", "<svg", "default-src 'none'"})
            QVERIFY2(html.contains(QLatin1StringView(part)), part);
        const auto fetch
            = QRegularExpression("https?:|src=|href=\"[^#]|url\\(|@import|<script|<link|\\{\\{").match(html);
        QVERIFY2(!fetch.hasMatch(), qPrintable(fetch.captured()));
    }

    void isValidHtml()
    {
        for (const Snapshot& snapshot : {sample(), Snapshot()}) {
            const Outcome tidy = runProgram("tidy", {"-quiet", "-errors", "-utf8"}, htmlReport({snapshot}));
            QVERIFY2(tidy.status == 0, qPrintable(tidy.err));
        }
    }

    void textStaysText()
    {
        const QString hostile = "</title></svg>\"'><img src=x onerror=alert(1)>{{style}}";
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

        const QByteArray html = htmlReport({snapshot});
        QVERIFY(!html.contains("<img"));
        QVERIFY(html.count("&lt;img src=x onerror=alert(1)&gt;{{style}}") >= 10);
    }

    void barsAreToScaleAndLeaveOutWrongResults()
    {
        const auto result = [](double value, bool verified) {
            return BenchmarkResult{.device = "a",
                                   .id = "memory.read",
                                   .via = "cuda",
                                   .outcome = Measurement{value, {value}, verified},
                                   .peak = 1000e9};
        };
        const QString chart = svg::benchmarkBars({result(250e9, true), result(900e9, false)});
        VERIFY_CONTAINS(chart, R"(class="track" x="150.0" y="4.0" width="340.0")");
        VERIFY_CONTAINS(chart, R"(class="reserved" x="150.0" y="4.0" width="85.0")");
        QVERIFY(!chart.contains("900"));
    }

    void aCurveKeepsItsGapsAndItsLogarithmicScale()
    {
        const LinePlot plot{"Ladder",
                            {"Size", Unit::Count, true},
                            {"Time", Unit::Count},
                            {{"<b>", {{1, 0}, {10, 0}, {20, qQNaN()}, {100, 0}}}, {"other", {{1, 1}}}}};
        const QString chart = svg::lines(plot, 100);
        VERIFY_CONTAINS(chart, R"(d="M123.1 130.0L412.5 130.0M701.9 130.0")");
        VERIFY_CONTAINS(chart, "&lt;b&gt;");
    }

    void aGapInTheHistoryIsAGapInTheLine()
    {
        History history;
        double time = 1000;
        for (const int used : {1, 2, 0, 2, 4}) {
            Snapshot snapshot;
            snapshot.devices << Device{.id = "a"};
            if (used > 0)
                Recorder(snapshot.devices[0].properties, "nvml").value("memory.used"_key, used);
            history.record(snapshot, ++time);
        }
        const QString chart = svg::memoryHistory(history, "a");
        QVERIFY2(chart.contains(QRegularExpression(R"(d="M[^ML]+L[^ML]+M[^ML]+L759.0 10.0")")), qPrintable(chart));
    }
};

DIESHOT_TEST(ReportTest)
#include "report_test.moc"
