#include "tests/ui/session.h"
#include "ui/charts/time_chart.h"
#include "ui/shell/detail_pane.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QPushButton>
#include <QTreeView>
#include <QWheelEvent>
#include <QWindow>

#include <sys/resource.h>

using namespace dieshot;
using namespace dieshot::test;

class MonitorPageTest : public QObject
{
    Q_OBJECT

    static TimeChart* openMonitor(Session& session, const Selection& selection = firstCard)
    {
        if (!session.becomesReady())
            qFatal("The window did not become ready");
        session.window().select(selection);
        session.clickTab("Monitor");
        return session.named<TimeChart>("Readings over time");
    }

    static double lastUse(const TimeChart* chart, qsizetype curve = 0)
    {
        return chart->content().panels.first().curves.at(curve).points.back().mean / units::gibi;
    }

    static double spanOf(const TimeChart* chart)
    {
        return std::round(chart->content().view.to - chart->content().view.from);
    }

    class PaintCounter : public QObject
    {
    public:
        int count = 0;

        bool eventFilter(QObject* /*watched*/, QEvent* event) override
        {
            count += event->type() == QEvent::Paint ? 1 : 0;
            return false;
        }
    };

private Q_SLOTS:
    void followsTheCardNamesItsUserAndShowsGaps()
    {
        FakeMachine machine;
        Session session(machine);
        const TimeChart* chart = openMonitor(session);
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(4242, 10 * units::gibi));
        machine.reply(0, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(10));
        machine.reply(0, "nvmlDeviceGetCurrentClocksEventReasons", value(0x4));
        machine.reply(0, "nvmlDeviceGetUtilizationRates", value(QJsonObject{{"gpu", 100}}));
        QTRY_VERIFY(lastUse(chart) > 9.99);
        QCOMPARE(session.rows("Processes"), QStringList{"0 4242"});
        QTRY_COMPARE(chart->content().throttling.value(0).reasons, QStringList{"power cap"});
        QTRY_COMPARE(chart->content().panels.size(), 6);

        machine.reply(0, "nvml*", error(15));
        QTRY_COMPARE(session.rows("Devices").value(1), "H200 lost");
        QVERIFY(std::isnan(lastUse(chart)));
        VERIFY_CONTAINS(session.visibleText(), "GPU 0 (NVIDIA H200) has stopped answering");
        machine.reply(0, "nvml*", {});
        QTRY_VERIFY(session.visibleText().contains("GPU 0 (NVIDIA H200) is back"));
    }

    void aMachineChartsAllItsCardsAlsoOneThatHasGone()
    {
        FakeMachine machine(2);
        machine.reply(1, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(7));
        Session session(machine);
        const TimeChart* chart = openMonitor(session, {});
        QCOMPARE(chart->content().legend, QStringList({"GPU 0", "GPU 1"}));
        QTRY_COMPARE(lastUse(chart, 1), 7);
        machine.unplugLastCard();
        QTRY_VERIFY_WITH_TIMEOUT(
            session.workspace().thisMachine().machine().snapshot().devices[1].whySilent().detail.contains(u"has gone"),
            20000);
        QCOMPARE(session.rows("Devices").value(2), "1: H200 lost");
        QVERIFY(!std::isnan(lastUse(chart, 2))); // The other card's total goes on.
        QTRY_VERIFY(session.visibleText().contains("GPU 1 (NVIDIA H200) has stopped answering"));
        QCOMPARE(chart->content().panels.first().curves.at(1).points.front().mean, 7.0F * units::gibi);
        session.press(Qt::Key_F5);
        QTRY_COMPARE_WITH_TIMEOUT(session.rows("Devices").size(), 3, 20000);
    }

    void isSteeredByMouseAndKeyboard()
    {
        const FakeMachine machine;
        Session session(machine);
        TimeChart* chart = openMonitor(session);
        QWidget* canvas = chart->findChild<QWidget*>();
        const auto* pause = session.named<QPushButton>("Pause");
        QTest::keyClick(session.named<QComboBox>("Range of time"), Qt::Key_End);
        QCOMPARE(spanOf(chart), 90 * 86400);
        QTest::keyClick(session.named<QComboBox>("Range of time"), Qt::Key_Home);

        session.click("Pause");
        const double pausedAt = chart->content().view.to;
        QTRY_VERIFY(session.workspace().thisMachine().monitoring().history().latest() > pausedAt + 0.3);
        QCOMPARE(chart->content().view.to, pausedAt);
        session.click("Pause");
        QVERIFY(chart->content().view.to > pausedAt);

        chart->grab(); // The wheel needs the panels to be laid out, which on a busy machine may still be due.
        const QPoint inMemory(canvas->width() / 4, 50);
        QWheelEvent wheel(inMemory, canvas->mapToGlobal(inMemory), {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(canvas, &wheel);
        QVERIFY(spanOf(chart) == 48 && pause->isChecked());
        const double zoomedTo = chart->content().view.to;
        QTest::mousePress(canvas, Qt::LeftButton, {}, inMemory);
        QTest::mouseMove(canvas, inMemory + QPoint(60, 0));
        QTest::mouseRelease(canvas, Qt::LeftButton, {}, inMemory + QPoint(60, 0));
        QVERIFY(chart->content().view.to < zoomedTo - 3);
        VERIFY_CONTAINS(chart->accessibleDescription(), "used: no reading");
        QTest::mouseDClick(canvas, Qt::LeftButton);
        QVERIFY(spanOf(chart) == 60 && !pause->isChecked());

        chart->setFocus();
        for (const Qt::Key key : {Qt::Key_Home, Qt::Key_Plus, Qt::Key_Left, Qt::Key_Down, Qt::Key_Down})
            session.press(key);
        QCOMPARE(spanOf(chart), 30);
        VERIFY_CONTAINS(chart->accessibleDescription(), "draw: 123.1 W\nlimit: 700 W");
    }

    void savesAndCopiesItsChart()
    {
        const FakeMachine machine;
        Session session(machine);
        TimeChart* chart = openMonitor(session);
        session.click("Save chart…");
        session.answerDialog(machine.path("chart"));
        QTRY_VERIFY(QImage(machine.path("chart.png")).width() > chart->width());
        Session::chooseFromContextMenu(chart, {"Save chart"});
        session.answerDialog(machine.path("chart.pdf"));
        QTRY_VERIFY(readFileIfAny(machine.path("chart.pdf")).startsWith("%PDF"));
        chart->setFocus();
        session.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->image().size(), QImage(machine.path("chart.png")).size());
    }

    void recordsUntilItIsStoppedOrTheDiskIsFull()
    {
        FakeMachine machine(2);
        machine.setVariable("FAKE_LOG", {});
        Session session(machine);
        openMonitor(session);
        const auto linesOf = [&](const QString& name) { return readFileIfAny(machine.path(name)).split('\n'); };
        session.click("Record to CSV…");
        session.answerDialog(machine.path("one"));
        session.clickTab("Overview");
        QTRY_VERIFY(linesOf("one.csv").size() > 4);
        VERIFY_CONTAINS(session.visibleText(), "Recording to one.csv");
        QVERIFY(linesOf("one.csv")[3].contains(",0000:01:00.0,ok,")
                && !readFile(machine.path("one.csv")).contains("0000:02"));
        session.clickTab("Monitor");
        session.click("Stop recording");
        QVERIFY(!session.visibleText().contains("Recording to"));

        rlimit before{};
        ::getrlimit(RLIMIT_FSIZE, &before);
        const rlimit small{3000, before.rlim_max};
        const auto restore = qScopeGuard([&] { ::setrlimit(RLIMIT_FSIZE, &before); });
        ::setrlimit(RLIMIT_FSIZE, &small);
        session.workspace().thisMachine().monitoring().startRecording(machine.path("full.csv"), {});
        QTRY_VERIFY(session.visibleText().contains("The recording has stopped: cannot write"));
        const QByteArrayList lines = linesOf("full.csv");
        QVERIFY(lines.size() > 4 && lines.size() % 2 == 0 && lines.last().isEmpty());
        QCOMPARE(lines[lines.size() - 2].count(','), lines.first().count(','));
        QVERIFY(session.named<QPushButton>("Record to CSV…")->isVisible());
    }

    void recordingAgainAddsToTheFileAndSparesAnyOther()
    {
        const FakeMachine machine;
        Session session(machine);
        openMonitor(session);
        const QString file = machine.path("run.csv");
        const QByteArray earlier = machine.cli({"monitor", "--count", "1", "--format", "csv"}).bytes;
        writeFile(file, earlier);
        session.workspace().thisMachine().monitoring().startRecording(file, {});
        QTRY_VERIFY(readFileIfAny(file).count('\n') > 3);
        QVERIFY(readFile(file).startsWith(earlier) && readFile(file).count("time,") == earlier.count("time,"));

        writeFile(machine.path("thesis.csv"), "results");
        session.workspace().thisMachine().monitoring().startRecording(machine.path("thesis.csv"), {});
        QTRY_VERIFY(session.visibleText().contains("The recording has not started"));
        QCOMPARE(readFile(machine.path("thesis.csv")), "results");
    }

    void anOpenedRecordingShowsItsDevicesAndItsWholeSpan()
    {
        FakeMachine machine(3);
        machine.reply(2, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(10));
        Session session(machine);
        for (const QString& format : QStringList{"csv", "jsonl"}) {
            const QString file = machine.path("run." + format);
            const QString now
                = machine.cli({"monitor", "1", "2", "--count", "3", "--interval", "0.1", "--format", format}).out;
            const QDate today = QDateTime::currentDateTimeUtc().date();
            writeFile(file,
                      (QString(now).replace(today.toString(Qt::ISODate), today.addDays(-3).toString(Qt::ISODate)) + now)
                          .toUtf8());
            session.workspace().open(file);
            QTRY_COMPARE(session.selection().document.name, file);
            QCOMPARE(session.workspace().document(DocumentId::ofPath(file))->snapshot.devices.size(), 2);

            const TimeChart* chart = openMonitor(session, {DocumentId::ofPath(file)});
            QVERIFY(chart->isVisible() && !session.named<QPushButton>("Record to CSV…")->isVisible());
            QCOMPARE(chart->content().legend, QStringList({"GPU 1", "GPU 2"}));
            QCOMPARE(std::round(spanOf(chart) / 86400), 3);
            session.window().select({DocumentId::ofPath(file), "0000:03:00.0"});
            QCOMPARE(lastUse(chart), 10);
            session.window().select(firstCard);
            QVERIFY(spanOf(chart) == 60 && lastUse(chart) == 0);
        }
    }

    void whileHiddenItSamplesButNeitherDrawsNorTakesExpensiveReadings()
    {
        FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        const auto expensiveCalls = [&] { return machine.calls().filter("PcieThroughput").size(); };
        QCOMPARE(expensiveCalls(), 0);
        const TimeChart* chart = openMonitor(session);
        QTRY_VERIFY(expensiveCalls() > 0);

        session.window().showMinimized();
        QTest::qWait(500);
        PaintCounter paints;
        QApplication::instance()->installEventFilter(&paints);
        const qsizetype callsWhenHidden = expensiveCalls();
        const double shownUntil = chart->content().view.to;
        machine.reply(0, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(10));
        QTRY_VERIFY(session.workspace().thisMachine().monitoring().history().latest() > shownUntil + 1.5);
        QVERIFY(paints.count == 0 && expensiveCalls() == callsWhenHidden && chart->content().view.to == shownUntil);
        session.window().showNormal();
        QTRY_VERIFY(lastUse(chart) > 9.99);
    }
};

DIESHOT_TEST(MonitorPageTest)
#include "monitor_page_test.moc"
