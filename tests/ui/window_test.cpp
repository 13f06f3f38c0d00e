#include "core/model/snapshot_format.h"
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"
#include "tests/ui/session.h"
#include "ui/base/saving.h"
#include "ui/base/theme.h"
#include "ui/shell/detail_pane.h"
#include "ui/widgets/device_card.h"
#include "ui/widgets/topology_view.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeView>

using namespace dieshot;
using namespace dieshot::test;

class WindowTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void opensOnTheMachineAndLeadsToEachCard()
    {
        const FakeMachine machine(2);
        Session session(machine);
        QVERIFY(session.becomesReady());
        QCOMPARE(session.rows("Devices").mid(0, 3), QStringList({"This machine", "0: H200 0%", "1: H200 0%"}));
        QTRY_VERIFY(session.visibleText().contains("Hopper · 132 SMs · 140.40 GiB · 0000:02:00.0"));

        QTest::mouseClick(session.window().findChildren<DeviceCard*>().value(1), Qt::LeftButton);
        QTRY_COMPARE(session.selection().deviceId, "0000:02:00.0");
        QTRY_VERIFY(session.visibleText().contains("4814 GB/s"));
        QTest::keyClick(session.named<QTreeView>("Devices"), Qt::Key_Up);
        QVERIFY(session.selection() == firstCard);

        session.search("0000:02");
        QTRY_COMPARE(session.rows("Devices"), QStringList({"This machine", "1: H200 0%"}));
        QVERIFY(session.selection() == firstCard);
        QCOMPARE(session.window().details().currentPageName(), "overview");
        QVERIFY(!readFile("/proc/self/maps").contains("fakes/nvidia")); // Only workers load the libraries.
    }

    void theTopologyLeadsToEachCard()
    {
        FakeMachine machine(2);
        machine.addSocket(0);
        machine.addNvLinks(0, 0, 4, "0000:02:00.0");
        Session session(machine);
        QVERIFY(session.becomesReady() && session.window().details().showPage("topology"));
        QTRY_VERIFY(session.visibleText().contains("NVLink ×4"));
        auto* picture = session.named<TopologyView>("Topology");
        QTest::mouseClick(picture, Qt::LeftButton, {}, picture->placeOfCard("0000:02:00.0").center().toPoint());
        QTRY_COMPARE(session.selection().deviceId, "0000:02:00.0");
    }

    void aFilesSoftwareIsListedAndCopied()
    {
        const FakeMachine machine(0);
        Snapshot saved = machine.snapshot();
        saved.stack
            = {{"cuBLAS", SoftwareKind::Library, {{.version = QString("13.1.0"), .path = "/home/alice/libcublas.so"}}},
               {"cuTENSOR"}};
        Session session(machine);
        session.window().select({session.workspace().add("saved.json", {OpenedMachine{saved}})});
        QVERIFY(session.window().details().showPage("software"));
        QCOMPARE(session.rows("Software").mid(0, 3), QStringList({"Libraries", "cuBLAS 13.1.0", "Not installed"}));
        session.named<QPushButton>("Copy for a bug report")->click();
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "| cuBLAS | 13.1.0 |  | /redacted/libcublas.so |");
    }

    void limitsAreReadOnlyOnRequest()
    {
        const FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().select(firstCard);
        QVERIFY(session.window().details().showPage("limits"));
        QCOMPARE(machine.calls().filter("Ctx"), QStringList());

        QTest::keyClicks(session.named<QLineEdit>("malloc heap"), "lots\r");
        QTRY_VERIFY(session.visibleText().contains("\"lots\" is not a size"));
        session.named<QLineEdit>("malloc heap")->setText("1G");
        session.named<QPushButton>("Query limits")->click();
        QTRY_COMPARE(session.rows("Context limits").value(1), "malloc heap 8 MiB");
        QVERIFY(machine.calls().contains("cuCtxSetLimit"));
    }

    void withoutAGpuItShowsTheCpuAndSaysWhy()
    {
        FakeMachine machine(0);
        machine.set("nvml/calls/nvmlInit_v2", error(9));
        Session session(machine);
        QVERIFY(session.becomesReady());
        QCOMPARE(session.rows("Devices").size(), 2);
        QTRY_VERIFY(session.visibleText().contains("No GPU was found."));
        QVERIFY(!session.visibleText().contains("kernel driver is not loaded"));
        session.click("Show what the drivers said");
        VERIFY_CONTAINS(session.visibleText(), "kernel driver is not loaded");
        session.window().select({{}, "cpu"});
        session.clickTab("Benchmarks");
        QVERIFY(session.named<QPushButton>("Run benchmarks")->isEnabled());

        session.clickInTree("This machine");
        session.click("Explore example cards");
        QTRY_COMPARE(session.selection().document.name, "example:h100");
        VERIFY_CONTAINS(session.visibleText(), "an example, measured");
        QCOMPARE(session.rows("Benchmark results").size(), benchmarkIds().size());
    }

    void showsWhatItKnowsWhileADriverHangs()
    {
        FakeMachine machine;
        machine.set("nvml/calls/nvmlInit_v2", act("hang"));
        {
            Session session(machine);
            QTRY_VERIFY(session.visibleText().contains("Hopper · 132 SMs"));
            QVERIFY(session.workspace().thisMachine().machine().isProbing());
        }
        QTRY_VERIFY(std::ranges::none_of(machine.callers(), isAlive));
    }

    void searchesPropertiesAndKeepsItsPlace()
    {
        FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().select(firstCard);
        session.search("MEMORY.USED");
        QCOMPARE(session.window().details().currentPageName(), "properties");
        QCOMPARE(session.rows("Devices").size(), 3);
        QCOMPARE(session.rows("Properties"), QStringList({"Memory", "Used memory 0 B"}));

        auto* view = session.named<QTreeView>("Properties");
        view->setCurrentIndex(view->model()->index(0, 0, view->model()->index(0, 0)));
        QCOMPARE(view->currentIndex().siblingAtColumn(2).data().toString(), "nvml");
        QCOMPARE(view->currentIndex().siblingAtColumn(3).data().toString(), "What programs have allocated.");
        machine.reply(0, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(10));
        QTest::keyClick(&session.window(), Qt::Key_F5);
        QTRY_COMPARE(view->currentIndex().siblingAtColumn(1).data().toString(), "10 GiB");
        QVERIFY(session.selection() == firstCard);
    }

    void aNarrowLinkStaysAWarningUntilItIsMeasuredWide()
    {
        FakeMachine machine;
        machine.reply(0, "nvmlDeviceGetVirtualizationMode", value(0));
        machine.reply(0, "nvmlDeviceGetPerformanceState", value(0));
        const auto run = [&](int load, int lanes) {
            machine.reply(0, "nvmlDeviceGetUtilizationRates", value(QJsonObject{{"gpu", load}}));
            machine.reply(0, "nvmlDeviceGetCurrPcieLinkWidth", value(lanes));
        };
        run(100, 2);
        Session session(machine);
        QVERIFY(session.becomesReady());
        const auto link = [&] {
            const health::Findings& findings = session.workspace().document({})->findings;
            const auto found = std::ranges::find(findings, QString("pcie.link"), &health::Finding::rule);
            return found == findings.end() ? QString() : nameOf(found->severity) + ": " + found->message;
        };
        const QString warning = "warning: Under load the link runs at PCIe 5 ×2, where PCIe 5 ×16 is possible";
        QTRY_COMPARE(link(), warning);
        run(0, 2);
        QTRY_VERIFY(session.visibleText().contains("Idle"));
        QCOMPARE(link(), warning);
        run(100, 16);
        QTRY_VERIFY(link().startsWith(u"ok"));
    }

    void theOverviewTellsWhoIsThrottledLostOrCountingErrors()
    {
        FakeMachine machine(3);
        machine.reply(0, "nvmlDeviceGetCurrentClocksEventReasons", value(0x40));
        machine.reply(1, "nvmlDeviceGetPcieReplayCounter", value(12));
        Session session(machine);
        QVERIFY(session.becomesReady());
        machine.reply(2, "nvml*", error(15));
        QTRY_VERIFY(session.visibleText().contains("⚠ Lost"));
        for (const QString& text : QStringList{"⚠ Throttled: hardware thermal slowdown", "Idle"})
            VERIFY_CONTAINS(session.visibleText(), text);

        session.named<DeviceCard>("GPU 0: NVIDIA H200")->setFocus();
        session.press(Qt::Key_Tab);
        session.press(Qt::Key_Return);
        QTRY_COMPARE(session.selection().deviceId, "0000:02:00.0");
        QVERIFY(!session.visibleText().contains("PCIe replays")); // Doctor finds nothing wrong with so few.
    }

    void aFigureThatLacksRoomEndsInAnEllipsis()
    {
        const std::unique_ptr<QLabel> label(theme::label(theme::TextRole::Dim, "of 700000 W"));
        label->setFixedSize(label->fontMetrics().horizontalAdvance("of 7000"), 30);
        const QImage cut = label->grab().toImage();
        label->setText(label->fontMetrics().elidedText(label->text(), Qt::ElideRight, label->width() + 1));
        QVERIFY(label->text().endsWith(u'…'));
        QCOMPARE(cut, label->grab().toImage());
    }

    void savesOpensAndExportsThroughItsDialogs()
    {
        const FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        QTest::qWait(400);
        session.press(Qt::Key_E, Qt::ControlModifier);
        session.click("Save as…");
        session.answerDialog(machine.path("report"));
        QTRY_VERIFY(readFileIfAny(machine.path("report.html")).contains("<h2>Monitoring"));
        session.press(Qt::Key_S, Qt::ControlModifier);
        session.answerDialog(machine.path("saved"));
        QTRY_VERIFY(parseSnapshot(readFileIfAny(machine.path("saved.json"))));
        session.press(Qt::Key_O, Qt::ControlModifier);
        session.answerDialog(machine.path("saved.json"));
        QTRY_COMPARE(session.selection().document.name, machine.path("saved.json"));
        QCOMPARE(session.rows("Devices").mid(3, 2), QStringList({"saved.json", "H200"}));

        session.press(Qt::Key_W, Qt::ControlModifier);
        QCOMPARE(session.rows("Devices").size(), 3);
        QCOMPARE(session.selection().document, DocumentId());
    }

    void errorsAppearInThePageAsPlainText()
    {
        const FakeMachine machine;
        Session session(machine);
        writeFile(machine.path("<b>cut.json"), "{\"format\": ");
        session.workspace().open(machine.path("<b>cut.json"));
        QTRY_VERIFY(session.visibleText().contains("<b>cut.json: the file is cut off"));
        saveInBackground(&session.window(), machine.path("no/such.json"), [] { return QByteArray(); });
        QTRY_VERIFY(session.visibleText().contains("its folder does not exist"));
        QVERIFY(!QApplication::activeModalWidget());
        QVERIFY(std::ranges::all_of(session.window().centralWidget()->findChildren<QLabel*>(),
                                    [](const QLabel* label) { return label->textFormat() == Qt::PlainText; }));
    }

    void theProgramTakesAScreenshotOfEachPage()
    {
        const FakeMachine machine;
        const QString program = buildPath("bin/dieshot");
        const QString picture = machine.path("page.png");
        QList<QImage> seen;
        for (const char* page : {"overview", "properties", "monitor", "benchmarks"}) {
            const Outcome run = runProgram(
                program,
                machine.pointedHere({"--page", QString::fromLatin1(page), "--select", "0", "--screenshot", picture}));
            QVERIFY2(run.status == 0, qPrintable(run.err));
            QCOMPARE(QImage(picture).size(), QSize(1280, 720));
            QVERIFY(!seen.contains(QImage(picture)));
            seen << QImage(picture);
        }
        for (const QStringList& arguments :
             {QStringList{"--page", "compare", "--theme", "dark"}, {"--select", "0", "--select", "cpu"}}) {
            QCOMPARE(runProgram(program, machine.pointedHere(arguments + QStringList{"--screenshot", picture})).status,
                     0);
            QCOMPARE(QImage(picture).pixelColor(5, 400).lightness() < 128, arguments.contains("dark"));
        }
        QCOMPARE(runProgram(program, {"--page", "nonesuch", "--screenshot", picture}).status, 2);
        QCOMPARE(runProgram(program, machine.pointedHere({"--select", "5", "--screenshot", picture})).status, 2);
    }

    void aDisplayThatCannotBeOpenedGetsOneLine()
    {
        ScopedEnvironment environment;
        environment.set("QT_QPA_PLATFORM", "nonesuch");
        const Outcome run = runProgram(buildPath("bin/dieshot"), {});
        QCOMPARE(run.status, 3);
        QCOMPARE(run.err.count(u'\n'), 1);
        VERIFY_CONTAINS(run.err, "nonesuch");
    }
};

DIESHOT_TEST(WindowTest)
#include "window_test.moc"
