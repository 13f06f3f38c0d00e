#include "core/history/results_and_alerts.h"
#include "tests/ui/session.h"
#include "ui/charts/time_chart.h"
#include "ui/shell/detail_pane.h"

#include <QHeaderView>
#include <QMessageBox>
#include <QPushButton>
#include <QSignalSpy>
#include <QTreeView>

using namespace dieshot;
using namespace dieshot::test;

/// What the window tells of jobs, and what it still knows after a restart.
class KeptHistoryTest : public QObject
{
    Q_OBJECT

    static TimeChart* showChart(Session& session)
    {
        if (!session.becomesReady())
            qFatal("The window did not become ready");
        session.window().select(firstCard);
        session.clickTab("Monitor");
        return session.named<TimeChart>("Readings over time");
    }

    static void hold(FakeMachine& machine, const QMap<qint64, qint64>& gibibytesByPid)
    {
        QJsonArray processes;
        qint64 all = 0;
        for (const auto& [pid, gibibytes] : gibibytesByPid.asKeyValueRange()) {
            processes << QJsonObject{{"pid", pid}, {"usedGpuMemory", gibibytes * units::gibi}};
            all += gibibytes;
        }
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", value(processes));
        machine.reply(0, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(all));
    }

    static void addTwoJobs(const FakeMachine& machine)
    {
        machine.addProcess(41, "python3", {"python3", "train.py"});
        machine.addProcess(42, "python3", {"python3", "eval.py"});
    }

    /// All that the arrow keys read out along the first panel.
    static QString readOuts(TimeChart* chart)
    {
        QString all;
        QTest::keyClick(chart, Qt::Key_Home);
        for (int step = 0; step <= 60; ++step) {
            QTest::keyClick(chart, Qt::Key_Left);
            all += chart->accessibleDescription() + u'\n';
        }
        return all;
    }

private Q_SLOTS:
    void afterARestartTheChartNamesEachJobWithItsPeakAndTheLogHasTheirEnds()
    {
        FakeMachine machine;
        addTwoJobs(machine);
        {
            Session session(machine);
            showChart(session);
            for (const auto& [pid, gibibytes] : {std::pair{41, 30}, {42, 7}}) {
                hold(machine, {{pid, gibibytes}});
                QTRY_COMPARE(session.rows("Processes"), QStringList{QString("0 %1").arg(pid)});
            }
            hold(machine, {});
            QTRY_COMPARE(session.workspace().thisMachine().monitoring().alertLog().size(), 2);
        }
        QTest::qWait(2000); // The rows of the history are of whole seconds.
        Session session(machine);
        TimeChart* chart = showChart(session);
        QTRY_COMPARE(chart->content().panels.first().curves.size(), 5);
        const QString told = readOuts(chart);
        QVERIFY2(told.contains(QRegularExpression(R"(train\.py \(.*pid 41\): (up to )?30 GiB)"))
                     && told.contains(QRegularExpression(R"(eval\.py \(.*pid 42\): (up to )?7 GiB)")),
                 qPrintable(told));
        session.window().details().showPage("monitor/alerts");
        QTRY_COMPARE(session.rows("Alert log").size(), 2);
        VERIFY_CONTAINS(session.rows("Alert log").last(), "has ended on GPU 0, where it held up to 30 GiB");
        session.window().details().showPage("monitor/statistics");
        QTRY_VERIFY(session.rows("Minimum, mean and maximum").contains("Memory: used 0 B"));
    }

    void theProcessesAreOnTheOverviewsAndSortByNumber()
    {
        FakeMachine machine;
        addTwoJobs(machine);
        hold(machine, {{41, 10}, {42, 9}});
        Session session(machine);
        QVERIFY(session.becomesReady());
        for (const Selection& selection : {Selection(), firstCard}) {
            session.window().select(selection);
            QTRY_COMPARE(session.rows("Processes"), QStringList({"0 41", "0 42"}));
            auto* table = session.named<QTreeView>("Processes");
            QVERIFY(table->isVisible() && table->model()->index(0, 3).data() == "train.py");
            table->sortByColumn(4, Qt::AscendingOrder); // As text, "10 GiB" would come first.
            QCOMPARE(session.rows("Processes"), QStringList({"0 42", "0 41"}));
        }
    }

    void thePageSaysWhatLimitsTheJobAndItsLegendHidesACurve()
    {
        FakeMachine machine;
        machine.setActivity(0, 100, {{"2", 0.8}});
        Session session(machine);
        QVERIFY(session.becomesReady());
        QCOMPARE(machine.calls().filter("Gpm"), QStringList());
        TimeChart* chart = showChart(session);
        QTRY_VERIFY(session.visibleText().contains("Too little parallel work: only 0.8% of the SMs are active."));

        const auto isHidden = [&] { return chart->content().panels.first().curves.first().isHidden; };
        chart->grab();
        const QPoint firstEntry(chart->fontMetrics().horizontalAdvance("Memory") + 40, 10);
        QTest::mouseClick(chart->findChild<QWidget*>(), Qt::LeftButton, {}, firstEntry);
        QVERIFY(isHidden() && !readOuts(chart).contains("used"));
        QTest::keyClick(chart, Qt::Key_1);
        QVERIFY(!isHidden());

        session.clickTab("Overview");
        QTest::qWait(500);
        const qsizetype calls = machine.calls().filter("Gpm").size();
        QTest::qWait(500);
        QCOMPARE(machine.calls().filter("Gpm").size(), calls);
    }

    void alertsReachTheDesktopWhileTheWindowIsMinimised()
    {
        FakeMachine machine;
        addTwoJobs(machine);
        hold(machine, {{41, 10}, {42, 9}});
        Session session(machine);
        showChart(session);
        QSignalSpy notified(&session.workspace(), &Workspace::alerted);
        const QList<Alert>& log = session.workspace().thisMachine().monitoring().alertLog();
        hold(machine, {{41, 10}});
        QTRY_COMPARE(log.size(), 1);
        QCOMPARE(notified.size(), 0);

        session.click("Alerts…");
        session.named<QAbstractButton>("a job ends")->click();
        session.window().showMinimized();
        hold(machine, {});
        QTRY_COMPARE(notified.size(), 1);
        QVERIFY(notified.last().first().toString().startsWith("train.py"));
        machine.reply(0, "nvmlDeviceGetRemappedRows", value(QJsonArray{0, 0, 0, 1}));
        QTRY_COMPARE(notified.size(), 2);
        QCOMPARE(log.last().kind, Alert::Kind::Finding);
    }

    void theUsagePageCountsSwitchesOffAndErases()
    {
        FakeMachine machine;
        addTwoJobs(machine);
        hold(machine, {{41, 10}});
        machine.reply(0, "nvmlDeviceGetUtilizationRates", value(QJsonObject{{"gpu", 90}}));
        machine.cli({"monitor", "--keep", "--count", "1"});
        {
            Session session(machine);
            QVERIFY(session.becomesReady());
            session.clickTab("Usage");
            QTRY_VERIFY(session.rows("Usage by card").value(0).startsWith("GPU 0: NVIDIA H200 "));
            VERIFY_CONTAINS(session.visibleText(), " s busy and 0 h held idle");
            session.named<QAbstractButton>("Keep 90 days of readings, jobs and users on this computer")->click();
            session.click("Erase the history…");
            session.click("Erase");
            QTRY_VERIFY(session.visibleText().contains("The history has nothing"));
        }
        {
            Session session(machine);
            showChart(session);
            QVERIFY(!session.named<QAbstractButton>("Keep 90 days of readings, jobs and users on this computer")
                         ->isChecked());
        }
        QVERIFY(!QFile::exists(machine.historyPath()));
    }

    void earlierResultsAndOpenFilesComeBackWithoutPosingAsNew()
    {
        FakeMachine machine;
        const QString file = machine.path("ws07.json");
        const QString gone = machine.path("gone.json");
        {
            Session session(machine);
            QVERIFY(session.becomesReady());
            Q_EMIT session.workspace().thisMachine().machine().measured(
                {.device = firstCard.deviceId,
                 .id = "memory.read",
                 .via = "cuda",
                 .outcome = Measurement{.value = 4.6e12, .samples = {4.6e12}, .verified = true}});
            for (const QString& path : {gone, file}) {
                writeFile(path, machine.cli({"snapshot"}).bytes);
                session.workspace().open(path);
                QTRY_COMPARE(session.selection().document.name, path);
            }
            session.window().close();
        }
        QFile::remove(gone);
        Session session(machine);
        session.window().reopenFiles();
        QVERIFY(session.becomesReady());
        QTRY_VERIFY(session.workspace().document(DocumentId::ofPath(file)));
        QVERIFY(session.selection() == Selection() && !session.visibleText().contains("gone.json"));
        session.window().select(firstCard);
        session.clickTab("Benchmarks");
        QTRY_VERIFY(session.visibleText().contains("These results are from an earlier run"));
        VERIFY_CONTAINS(session.rows("Benchmark results").join(u'|'), "4600 GB/s");
        QVERIFY(session.workspace().thisMachine().snapshot().benchmarks.isEmpty());
    }
};

DIESHOT_TEST(KeptHistoryTest)
#include "kept_history_test.moc"
