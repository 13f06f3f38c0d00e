#include "tests/ui/session.h"
#include "ui/charts/benchmark_chart.h"
#include "ui/shell/detail_pane.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QScrollBar>
#include <QTableView>
#include <QTreeView>

using namespace dieshot;
using namespace dieshot::test;

class ComparePageTest : public QObject
{
    Q_OBJECT

    /// Each row's label with its last cell, as a screen reader gets it.
    static QStringList rowsOf(const QTableView* table)
    {
        const QAbstractItemModel* model = table->model();
        QStringList rows;
        for (int row = 0; row < model->rowCount(); ++row)
            rows << (model->headerData(row, Qt::Vertical).toString() + u' '
                     + model->index(row, model->columnCount() - 1).data(Qt::AccessibleTextRole).toString())
                        .trimmed();
        return rows;
    }

private Q_SLOTS:
    void twinsAreComparedFromTheTreeAndStayInPlaceAsTheyChange()
    {
        FakeMachine machine(2);
        machine.reply(1, "nvmlDeviceGetEnforcedPowerLimit", value(350000));
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.clickInTree("0:");
        session.clickInTree("1:", Qt::ControlModifier);
        QCOMPARE(session.window().details().currentPageName(), "compare");
        auto* table = session.named<QTableView>("Comparison");
        QCOMPARE(rowsOf(table).mid(0, 2),
                 QStringList({"May explain a gap in speed", "Power limit 350 W, worse than the baseline"}));
        VERIFY_CONTAINS(session.visibleText(), "These cards are the same model, but differ in power limit.");

        QTest::qWait(50);
        QTest::mouseClick(table->horizontalHeader()->viewport(), Qt::LeftButton, {},
                          {table->columnViewportPosition(1) + 20, 10});
        QCOMPARE(session.named<QComboBox>("Baseline")->currentText(), "H200, GPU 1 of this machine");
        QCOMPARE(rowsOf(table).value(1), "Power limit 350 W");

        session.press(Qt::Key_D, Qt::AltModifier);
        QTRY_VERIFY(rowsOf(table).filter("Fan not available: nvmlDeviceGetFanSpeed").size() == 1);
        table->setCurrentIndex(table->model()->index(60, 1));
        table->verticalScrollBar()->setValue(50);
        const QString current = rowsOf(table).value(60);
        machine.reply(1, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(10));
        session.press(Qt::Key_F5);
        QTRY_VERIFY(rowsOf(table).contains("Used memory 10 GiB")
                    && !session.workspace().thisMachine().machine().isProbing());
        QCOMPARE(rowsOf(table).value(table->currentIndex().row()), current);
        QCOMPARE(table->verticalScrollBar()->value(), 50);

        session.search("constant memory");
        QCOMPARE(rowsOf(table), QStringList({"Memory", "Constant memory 64 KiB"}));
        session.click("Only differences");
        VERIFY_CONTAINS(session.visibleText(), "No differences");
    }

    void aLoneCardMeetsTheExamplesAndTheRowsAreExported()
    {
        const FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.press(Qt::Key_D, Qt::ControlModifier);
        auto* table = session.named<QTableView>("Comparison");
        QCOMPARE(table->model()->columnCount(), 3);
        session.search("memory.total");
        session.tick("Copy", {"Copy as Markdown"});
        VERIFY_CONTAINS(QApplication::clipboard()->text(),
                        "| Total memory | 140.40 GiB | 79.65 GiB ▼ 0.57× | 140.40 GiB |");
        session.tick("Copy", {"Copy as text"});
        VERIFY_CONTAINS(QApplication::clipboard()->text().simplified(),
                        "Total memory 140.40 GiB 79.65 GiB ▼ 0.57× 140.40 GiB");
        table->setFocus();
        session.press(Qt::Key_Down);
        session.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "Total memory\t140.40 GiB\t79.65 GiB\t140.40 GiB");

        for (const QString& name : QStringList{"rows.csv", "rows.html"}) {
            session.click("Export…");
            session.answerDialog(machine.path(name));
        }
        QTRY_VERIFY(readFileIfAny(machine.path("rows.csv")).endsWith("true,150754820096,85520809984,150754820096\n"));
        QTRY_VERIFY(readFileIfAny(machine.path("rows.html")).contains("<td class=\"worse\">79.65 GiB"));

        session.search({});
        session.clickTab("Benchmark chart");
        QVERIFY(session.named<BenchmarkChart>("Benchmark results against their peaks")->isVisible());
    }

    void machinesAreComparedFromTheContextMenu()
    {
        const FakeMachine machine(2);
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().openExamples();
        session.clickInTree("This machine");
        Session::chooseFromContextMenu(session.named<QTreeView>("Devices"), {"Compare with", "example, Example: H100"});
        const auto* table = session.named<QTableView>("Comparison");
        QCOMPARE(rowsOf(table).mid(0, 2), QStringList({"GPUs", "Number of GPUs 1, worse than the baseline"}));

        session.clickInTree("H200", Qt::ControlModifier); // Beside a device, a machine stands for its GPUs.
        QCOMPARE(table->model()->columnCount(), 4);
        session.workspace().close(DocumentId::ofPath("example:h100"));
        session.workspace().close(DocumentId::ofPath("example:h200"));
        QVERIFY(session.selection() == Selection());
    }
};

DIESHOT_TEST(ComparePageTest)
#include "compare_page_test.moc"
