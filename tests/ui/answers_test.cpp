#include "core/importers/import.h"
#include "tests/support/gpu_code.h"
#include "tests/support/lab_scans.h"
#include "tests/support/testing.h"
#include "tests/ui/session.h"
#include "ui/models/keyed_tree_model.h"
#include "ui/shell/detail_pane.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeView>

using namespace dieshot;
using namespace dieshot::test;

/// Findings, builds and reports in the window.
class AnswersTest : public QObject
{
    Q_OBJECT

    static QString tipOfFirstCard(Session& session)
    {
        const QAbstractItemModel* tree = session.named<QTreeView>("Devices")->model();
        return tree->index(0, 0, tree->index(0, 0)).data(Qt::ToolTipRole).toString();
    }

private Q_SLOTS:
    void theInventoryOrABuildIsNeverTakenForThisMachine()
    {
        const FakeMachine machine;
        Session session(machine);
        session.workspace().lab().open(inventory::Address::parse(machine.path("store")));
        QVERIFY(session.becomesReady());
        writeFile(machine.path("program"), cudaProgram({"sm_90"}));
        session.workspace().open(machine.path("program"));
        QTRY_VERIFY(session.selection().isBuild());
        session.press(Qt::Key_E, Qt::ControlModifier);
        for (const Selection& selection : {session.selection(), Selection{inventoryId}}) {
            session.window().select(selection);
            session.press(Qt::Key_S, Qt::ControlModifier);
            QVERIFY(!session.window().findChild<QFileDialog*>());
            session.chooseFromMenus({"Inventory", "Add the selected machine"});
            QTRY_VERIFY(!session.workspace().lab().isBusy());
            QVERIFY(!QFile::exists(machine.path("store")));
        }
        VERIFY_CONTAINS(session.visibleText(), "Select a machine or one of its devices first");
    }

    void savingSparesTheStoreAndTheOpenFiles()
    {
        const FakeMachine machine;
        const QString store = machine.path("lab.json");
        const QString opened = machine.path("smi.json");
        QCOMPARE(machine.cli({"inventory", "add", "--db", store}).status, 0);
        writeFile(opened, smiCsv({1}));
        Session session(machine);
        session.workspace().lab().open(inventory::Address::parse(store));
        QVERIFY(session.becomesReady());
        session.workspace().open(opened);
        QTRY_COMPARE(session.selection().document.name, opened);
        for (const QString& file : {store, opened}) {
            const QByteArray before = readFile(file);
            session.press(Qt::Key_S, Qt::ControlModifier);
            session.window().findChild<QFileDialog*>()->setOption(QFileDialog::DontConfirmOverwrite);
            session.answerDialog(file);
            QTRY_VERIFY(session.visibleText().contains("will not write over " + file));
            QCOMPARE(readFile(file), before);
        }
        QCOMPARE(runProgram(buildPath("bin/dieshot"), machine.pointedHere({opened, "--screenshot", opened})).status, 2);
    }

    void aFindingShowsEverywhereUntilItIsAcknowledged()
    {
        FakeMachine machine;
        Session session(machine);
        session.workspace().lab().open(inventory::Address::parse(machine.path("store")));
        QVERIFY(session.becomesReady());
        QTRY_VERIFY(session.visibleText().contains("The GPU is not in use. The health checks found no problem."));

        machine.reply(0, "nvmlDeviceGetEnforcedPowerLimit", value(500000));
        const QString evidence = "The power limit is 500 W, and the default is 700 W";
        QTRY_VERIFY(session.visibleText().contains(evidence));
        VERIFY_CONTAINS(tipOfFirstCard(session), evidence);
        session.window().select(firstCard);
        VERIFY_CONTAINS(session.visibleText(), evidence);

        session.clickTab("Health");
        QVERIFY(session.rows("Findings").size() > 20);
        session.click("Show all checks");
        QCOMPARE(session.rows("Findings").size(), 1);
        session.click("Acknowledge…");
        auto* question = session.window().findChild<QInputDialog*>();
        question->setTextValue("<b>a weak circuit");
        question->accept();
        QTRY_VERIFY(session.visibleText().contains("Acknowledged: <b>a weak circuit"));
        QVERIFY(!tipOfFirstCard(session).contains(evidence));

        session.window().select({inventoryId});
        QTRY_VERIFY(session.visibleText().contains("The health checks found no problem."));
        session.click("Withdraw acknowledgement");
        QTRY_VERIFY(session.visibleText().contains("1 warning"));
    }

    void anAcknowledgementStaysWithItsCardWhenSlicesAppear()
    {
        FakeMachine machine(2);
        machine.reply(1, "nvmlDeviceGetEnforcedPowerLimit", value(500000));
        QCOMPARE(
            machine.cli({"doctor", "--acknowledge", "power.limit", "--reason", "meant", "--db", machine.path("store")})
                .status,
            0);
        Session session(machine);
        session.workspace().lab().open(inventory::Address::parse(machine.path("store")));
        QVERIFY(session.becomesReady());
        const auto acknowledged = [&] {
            return std::ranges::count_if(
                session.workspace().documents().first().findings,
                [](const health::Finding& finding) { return finding.acknowledgement.has_value(); });
        };
        QTRY_COMPARE(acknowledged(), 1);
        machine.sliceAll(2);
        QTRY_COMPARE_WITH_TIMEOUT(
            session.workspace().thisMachine().machine().snapshot().devicesOf(DeviceKind::Partition).size(), 4, 30000);
        QTRY_COMPARE(acknowledged(), 1);
    }

    void testsUnderLoad()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.clickTab("Health");
        session.click("Test under load");
        QTRY_VERIFY_WITH_TIMEOUT(!session.rows("Findings").filter(QRegularExpression("Passed.*Memory test")).isEmpty(),
                                 60000);
    }

    void aDroppedBuildIsHeldAgainstEveryCard()
    {
        const FakeMachine machine;
        QCOMPARE(machine.cli({"inventory", "add", "--host", "ws07", "--db", machine.path("store")}).status, 0);
        Session session(machine);
        session.workspace().lab().open(inventory::Address::parse(machine.path("store")));
        QVERIFY(session.becomesReady());
        const auto drop = [&](const QByteArray& bytes) {
            writeFile(machine.path("app"), bytes);
            QMimeData file;
            file.setUrls({QUrl::fromLocalFile(machine.path("app"))});
            session.window().openDropped(file);
        };
        drop(cudaProgram({"sm_80"}));
        QTRY_VERIFY(session.visibleText().contains("1 card in ws07"));
        QCOMPARE(session.window().details().currentPageName(), "compatibility");
        QCOMPARE(session.visibleText().count("The build has no code for sm_90, only for sm_80"), 2);
        drop(cudaProgram({"sm_90"}));
        QTRY_COMPARE(session.visibleText().count("The build has code for sm_90"), 2);
        drop(cudaProgram({"sm_90"}).chopped(9));
        QTRY_VERIFY(session.visibleText().contains("app: it is cut off"));
        session.press(Qt::Key_W, Qt::ControlModifier);
        QCOMPARE(session.selection(), Selection());
    }

    void theSelectionDecidesTheReportWhichOpensAgain()
    {
        const FakeMachine machine(2);
        for (const QString& host : QStringList{"ws07", "ws08"})
            QCOMPARE(runCli({"inventory", "add", host == "ws07" ? "example:h100" : "example:h200", "--host", host,
                             "--db", machine.path("store")})
                         .status,
                     0);
        Session session(machine);
        session.workspace().lab().open(inventory::Address::parse(machine.path("store")));
        QVERIFY(session.becomesReady());
        int reports = 0;
        const auto exported = [&](const QList<Selection>& selections, const QString& entry) {
            const QString path = machine.path(QString("%1.html").arg(++reports));
            session.window().selectAll(selections);
            session.chooseFromMenus({"File", entry});
            session.click("Save as…");
            session.answerDialog(path);
            return QTest::qWaitFor([&] { return QFile::exists(path); }) ? readFile(path) : QByteArray();
        };
        QCOMPARE(importSnapshot(exported({firstCard}, "Export report…"))->devices.size(), 1);
        const QByteArray compared = exported({firstCard, {{}, "0000:02:00.0"}}, "Export report with names masked");
        QVERIFY(compared.contains("<h2>Comparison") && !compared.contains("1650000000200"));
        QCOMPARE(importSnapshots(exported({{inventoryId}}, "Export report…"))->size(), 2);

        QVERIFY(exported({{}, firstCard}, "Export report…").contains("<h2>Comparison"));

        session.workspace().open(machine.path("3.html"));
        QTRY_COMPARE(session.workspace().documents().size(), 3);
        QCOMPARE(session.workspace().documents().last().name(), "example in 3.html");
    }

    void theExportDialogAddsANoteLeavesOutPartsAndMasks()
    {
        const FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.press(Qt::Key_E, Qt::ControlModifier);
        QTest::keyClicks(session.named<QPlainTextEdit>("Note"), "RMA <4711>");
        for (const QString& box : QStringList{"Topology", "Mask names, folders, serial numbers and UUIDs"})
            session.named<QCheckBox>(box)->click();
        QVERIFY(session.named<QPushButton>("Save as…")->isDefault());
        session.click("Save as…");
        session.answerDialog(machine.path("card.html"));
        QTRY_VERIFY(QFile::exists(machine.path("card.html")));
        const QByteArray html = readFile(machine.path("card.html"));
        QVERIFY(html.contains("RMA &lt;4711&gt;") && html.contains("<h2>Monitoring"));
        QVERIFY(!html.contains("<h2>Topology") && !html.contains("1650000000200"));
    }
};

DIESHOT_TEST(AnswersTest)
#include "answers_test.moc"
