#include "core/model/snapshot_format.h"
#include "tests/ui/session.h"
#include "ui/charts/benchmark_chart.h"
#include "ui/charts/line_chart.h"
#include "ui/pages/benchmarks_page.h"
#include "ui/shell/detail_pane.h"
#include "ui/widgets/choice_button.h"

#include <QCheckBox>
#include <QComboBox>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>

using namespace dieshot;
using namespace dieshot::test;

class BenchmarksPageTest : public QObject
{
    Q_OBJECT

    static QList<LineChart*> chartsIn(Session& session)
    {
        return session.window().findChild<BenchmarksPage*>()->findChildren<LineChart*>();
    }

private Q_SLOTS:
    void runsAndCancelsBenchmarks()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.reply(0, "cuLaunchKernel(memory_copy)", act("hang"));
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().select(firstCard);
        session.clickTab("Benchmarks");
        auto* run = session.named<QPushButton>("Run benchmarks");
        QTest::mouseClick(run, Qt::LeftButton);
        QTRY_COMPARE_WITH_TIMEOUT(session.rows("Benchmark results").size(), 2, 30000);
        QVERIFY(!run->isEnabled());
        QVERIFY(session.named<QProgressBar>("Benchmark progress")->value() > 0);
        session.clickTab("Summary");
        QVERIFY(session.named<BenchmarkChart>("Benchmark results against their peaks")->isVisible());

        QTest::mouseClick(session.named<QPushButton>("Cancel"), Qt::LeftButton);
        QTRY_VERIFY(run->isEnabled());
        QCOMPARE(session.rows("Benchmark results"), QStringList({"Memory read 251.7 MB/s", "Memory write 251.7 MB/s"}));

        machine.reply(0, "cuLaunchKernel(memory_copy)", {});
        QTest::mouseClick(run, Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(run->isEnabled(), 30000);
        QCOMPARE(session.rows("Benchmark results").size(), benchmarkIds().size());
    }

    void aSleepingCardIsMeasuredBesideItsLimitAndResultsAreKept()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.writePciFile(firstCard.deviceId, "power/runtime_status", "suspended");
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().select(firstCard);
        session.clickTab("Benchmarks");
        auto* run = session.named<QPushButton>("Run benchmarks");
        const auto first = [&] { return session.workspace().documents().first().snapshot.benchmarks.value(0); };
        QTest::mouseClick(run, Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(run->isEnabled(), 30000);
        QCOMPARE(first().peak, 4814.304e9);

        machine.writePciFile(firstCard.deviceId, "power/runtime_status", "active");
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(4242, 1));
        QTRY_VERIFY(session.visibleText().contains("In use by"));
        QVERIFY(!run->isEnabled());
        machine.reply(0, "cuDevicePrimaryCtxRetain", error(46));
        session.named<QCheckBox>("Even if in use")->setChecked(true);
        QTest::mouseClick(run, Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(!first().warnings.isEmpty(), 30000);
        QVERIFY(first().isTrustworthy());
    }

    void aVgpuThatRefusesAContextLosesOnlyItsRunButton()
    {
        FakeMachine machine;
        machine.reply(0, "cuDevicePrimaryCtxRetain", error(801));
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().select(firstCard);
        session.clickTab("Benchmarks");
        QTest::mouseClick(session.named<QPushButton>("Run benchmarks"), Qt::LeftButton);
        QTRY_VERIFY(!session.workspace().thisMachine().machine().isBenchmarking());
        VERIFY_CONTAINS(session.visibleText(),
                        "Benchmarks cannot run: cuDevicePrimaryCtxRetain: CUDA_ERROR_NOT_SUPPORTED");
        QVERIFY(!session.named<QPushButton>("Run benchmarks")->isEnabled());
    }

    void benchPassesOverAServersConsole()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.addPciFunction("0000:00:02.0", "1A03:2000", "30000", "ast");
        QCOMPARE(runProgram(buildPath("bin/dieshot"),
                            machine.pointedHere({"--bench", "--screenshot", machine.path("x.png")}))
                     .status,
                 0);
        QVERIFY(machine.calls().contains("cuLaunchKernel(memory_triad)"));
    }

    void runsTheChosenTestsOnTheChosenDevicesAndOverlaysThem()
    {
        FakeMachine machine(2);
        machine.makeSmall(0);
        machine.makeSmall(1);
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().select(firstCard);
        session.clickTab("Benchmarks");
        session.tick("Tests", {"None"});
        VERIFY_CONTAINS(session.visibleText(), "Choose at least one");
        session.tick("Tests", {"Memory read", "Transfer to device", "FP32"});
        session.tick("Devices", {"1: NVIDIA H200"});
        QTest::keyClick(session.named<QComboBox>("Kind of run"), Qt::Key_Down);
        session.click("Run benchmarks");
        QTRY_VERIFY_WITH_TIMEOUT(!session.workspace().thisMachine().machine().isBenchmarking(), 60000);
        QCOMPARE(session.rows("Benchmark results").size(), 2 * (1 + 3));

        const auto curves = [&](const QString& view) {
            session.clickTab(view);
            const auto* chart = chartsIn(session).value(0);
            return chart ? chart->content().curves.size() : 0;
        };
        QCOMPARE(curves("Samples"), 4); // Each with its limit.
        QCOMPARE(curves("Transfers"), 4); // Pinned and pageable, of each card.
        QCOMPARE(curves("Roofline"), 2);
        QCOMPARE(curves("Latency"), 0);
        VERIFY_CONTAINS(session.visibleText(), "with the memory latency test");

        const Snapshot saved = parseSnapshot(readFile(sourcePath("tests/data/snapshot-v1.json"))).value();
        session.workspace().add("old.json", {OpenedMachine{saved}});
        session.tick("Compare with", {"0: NVIDIA H100 80GB HBM3 (old.json)"});
        QTRY_COMPARE(curves("Samples"), 6);
    }

    void theClickThatOpensAMenuUnticksNothing()
    {
        ChoiceButton button("Tests");
        button.setChoices({{"a", "A"}, {"b", "B"}});
        button.setChosen({"a", "b"});
        QMenu* menu = button.menu();
        menu->popup({});
        const QPoint first = menu->actionGeometry(menu->actions().first()).center();
        QTest::mouseRelease(menu, Qt::LeftButton, {}, first);
        QCOMPARE(button.chosen(), QStringList({"a", "b"}));
        QTest::mouseClick(menu, Qt::LeftButton, {}, first);
        QCOMPARE(button.chosen(), QStringList{"b"});
    }

    void anOverlayOnAnUnmeasuredCardNamesItsDevice()
    {
        const FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().openExamples();
        session.clickTab("Benchmarks");
        const QString other = "0: NVIDIA H200 (Example: H200)";
        session.tick("Compare with", {other});
        session.window().select(firstCard);
        QTRY_COMPARE(session.rows("Benchmark results").value(0), other);
        VERIFY_CONTAINS(session.visibleText(), "The results below are of other devices");
        for (const QString& view : QStringList{"Samples", "Latency", "Transfers", "Roofline"}) {
            session.clickTab(view);
            QVERIFY(!chartsIn(session).isEmpty());
            for (const Curve& curve : chartsIn(session).first()->content().curves)
                VERIFY_CONTAINS(curve.name, other);
        }
    }

    void aBurnInThatBreaksDownSaysWhy()
    {
        FakeMachine machine; // Its cards cannot run the matrix kernel.
        machine.makeSmall(0);
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().select(firstCard);
        session.clickTab("Benchmarks");
        QTest::keyClick(session.named<QComboBox>("Kind of run"), Qt::Key_End);
        session.click("Run benchmarks");
        QTRY_VERIFY_WITH_TIMEOUT(session.visibleText().contains("CUDA_ERROR_NOT_SUPPORTED"), 30000);
        QVERIFY(!session.visibleText().contains("No burn-in"));
    }

    void aBurnInIsChartedWhileItRunsAndKeptWhenCancelled()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().select(firstCard);
        session.clickTab("Benchmarks");
        session.tick("Tests", {"None", "FP32"});
        QTest::keyClick(session.named<QComboBox>("Kind of run"), Qt::Key_End);
        session.click("Run benchmarks");
        QTRY_COMPARE_WITH_TIMEOUT(chartsIn(session).size(), 4, 30000);
        QVERIFY(session.workspace().thisMachine().machine().isBenchmarking());
        session.click("Cancel");
        QTRY_VERIFY(!session.workspace().thisMachine().machine().isBenchmarking());
        QCOMPARE(chartsIn(session).size(), 4);
    }
};

DIESHOT_TEST(BenchmarksPageTest)
#include "benchmarks_page_test.moc"
