#include "core/inventory/edit/adding.h"
#include "core/inventory/query/questions.h"
#include "tests/support/lab_scans.h"
#include "tests/support/testing.h"
#include "tests/ui/session.h"
#include "ui/charts/line_chart.h"
#include "ui/shell/detail_pane.h"
#include "ui/widgets/card_table.h"

#include <QApplication>
#include <QComboBox>
#include <QDateEdit>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QTreeView>

using namespace dieshot;
using namespace dieshot::test;

class InventoryPageTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<FakeMachine> m_machine;
    std::unique_ptr<Session> m_session;
    CardTable* m_table = nullptr;

    inventory::Address address() const { return {m_machine->path("lab.sqlite")}; }
    bool settles()
    {
        return QTest::qWaitFor([this] { return !m_session->workspace().lab().isBusy(); }, 20000);
    }

    int columnOf(const QString& name) const
    {
        const QList<inventory::Field>& columns = m_table->cardModel().columns();
        return static_cast<int>(std::ranges::find(columns, name, &inventory::Field::name) - columns.begin());
    }

    QString column(const QString& name)
    {
        QStringList cells;
        for (int row = 0; settles() && row < m_table->model()->rowCount(); ++row)
            cells << m_table->model()->index(row, columnOf(name)).data().toString();
        return cells.join(u'|');
    }

    void clickCell(int row, const QString& name, Qt::KeyboardModifiers modifiers = {})
    {
        const QModelIndex cell = m_table->model()->index(row, columnOf(name));
        m_table->scrollTo(cell);
        QTest::mouseClick(m_table->viewport(), Qt::LeftButton, modifiers, m_table->visualRect(cell).center());
    }

    void edit(int row, const QString& name, const QString& text)
    {
        clickCell(row, name);
        m_session->press(Qt::Key_F2);
        auto* editor = m_table->findChildren<QLineEdit*>().last();
        QTest::keyClicks(editor, text);
        QTest::keyClick(editor, Qt::Key_Return);
        QCoreApplication::processEvents();
    }

private Q_SLOTS:
    void init()
    {
        m_machine = std::make_unique<FakeMachine>();
        inventory::Database store(address(), inventory::Access::Write);
        for (const int day : {1, 20}) {
            Snapshot scan = scanOf("ws1", day,
                                   {nvidiaCard(1, 1, {{"power.limit"_key, 451 - day}}),
                                    nvidiaCard(2, 2, {{"memory.total"_key, 8LL << 30}})});
            scan.benchmarks << BenchmarkResult{.device = "0000:01:00.0",
                                               .id = "memory.read",
                                               .via = "cuda",
                                               .outcome = Measurement{.value = 1e12 / day, .verified = true}};
            add(store, {scan});
        }
        add(store, {scanOf("ws2", 2, {arcCard(3)})});
        m_session = std::make_unique<Session>(*m_machine);
        m_session->workspace().lab().open(address());
        QVERIFY(m_session->becomesReady() && settles());
        m_session->clickInTree("Inventory");
        m_table = m_session->window().findChild<CardTable*>();
        QVERIFY(settles());
    }

    void cleanup()
    {
        m_session.reset();
        m_machine.reset();
    }

    void showAllCardsTurnsToTheTable()
    {
        m_session->clickTab("History");
        m_session->press(Qt::Key_I, Qt::ControlModifier);
        QCOMPARE(m_session->window().details().currentPageName(), "inventory");
    }

    void theTableIsSearchedSortedAndTotalled()
    {
        QCOMPARE(column("host"), "ws1|ws1|ws2");
        m_table->sortByColumn(columnOf("memory.total"), Qt::AscendingOrder);
        QCOMPARE(column("id"), "2|1|3");
        QTest::keyClicks(m_session->named<QLineEdit>("Filter"), "memory>=24GB");
        QCOMPARE(column("id"), "1");
        QTest::keyClicks(m_session->named<QLineEdit>("Filter"), "x");
        VERIFY_CONTAINS(m_session->visibleText(), "is not a number");
        m_session->named<QLineEdit>("Filter")->clear();
        m_session->search("arc");
        QCOMPARE(column("id"), "3");
        m_session->search("");
        m_session->clickTab("Totals");
        QTRY_VERIFY(m_session->visibleText().contains("NVIDIA 550.54.15|2|1"));
    }

    void anEditShowsInHistoryAndControlZTakesItBack()
    {
        edit(0, "room", "B12");
        QCOMPARE(column("room"), "B12||");
        m_session->clickTab("History");
        const auto latest = [this](int column) {
            return m_session->named<QTreeView>("Changes")->model()->index(0, column).data().toString();
        };
        QTRY_COMPARE(latest(3), "Room: (none) → B12");
        m_session->press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_VERIFY(latest(4).contains("undone by"));
        m_session->clickTab("Inventory");
        QTRY_COMPARE(column("room"), "||");
    }

    void theTreeFlagsAHostWhoseScanFailedAndAHostIsRenamed()
    {
        inventory::Database store(address(), inventory::Access::Write);
        addFailedAttempt(store, "ws2", inventory::now(), inventory::AttemptCause::TimedOut, "nvidia-smi hung");
        m_session->workspace().lab().reload();
        QTRY_VERIFY(m_session->rows("Devices").contains("ws2 failed"));

        m_session->clickInTree("ws1");
        QVERIFY(settles());
        m_session->chooseFromMenus({"Inventory", "Rename"});
        auto* dialog = m_session->window().findChild<QInputDialog*>();
        QVERIFY(dialog);
        dialog->setTextValue("vision1");
        dialog->accept();
        QTRY_VERIFY(m_session->rows("Devices").contains("vision1 2"));
    }

    void assetsAreEditedInPlace()
    {
        edit(1, "owner", "<b>Ada");
        QCOMPARE(column("owner"), "|<b>Ada|");
        QCOMPARE(m_table->selectedCards().value(0).id, 2);
        edit(1, "warranty_end", "03/04/2026");
        QCOMPARE(column("warranty_end"), "||");
        VERIFY_CONTAINS(m_session->visibleText(), "is ambiguous");
        inventory::Database store(address(), inventory::Access::Read);
        QCOMPARE(loadCard(store, 2).assets, (inventory::Assets{{"owner", "<b>Ada"}}));
    }

    void cardsAreMergedRetiredAndDeleted()
    {
        clickCell(1, "id");
        clickCell(2, "id", Qt::ControlModifier);
        Session::chooseFromContextMenu(m_table->viewport(), {"Merge"});
        QCOMPARE(column("id"), "1|2");
        Session::chooseFromContextMenu(m_table->viewport(), {"Undo"});
        QCOMPARE(column("id"), "1|2|3");
        Session::chooseFromContextMenu(m_table->viewport(), {"Retire"});
        QCOMPARE(column("id"), "1|3");
        clickCell(1, "id");
        Session::chooseFromContextMenu(m_table->viewport(), {"Delete"});
        QTRY_VERIFY(QApplication::activeModalWidget());
        m_session->click("Delete");
        m_session->click("Show retired");
        QCOMPARE(column("state"), "present|retired");
    }

    void anySelectionIsComparedAtAnyDate()
    {
        clickCell(0, "id");
        m_session->named<QDateEdit>("Date to compare at")->setDate({2026, 1, 10});
        m_session->click("Compare");
        QVERIFY(settles());
        QCOMPARE(m_session->window().details().currentPageName(), "compare");
        QList<double> limits;
        for (const Selection& selection : m_session->window().selections())
            limits << numberOf(
                *m_session->workspace().document(selection.document)->snapshot.device(selection.deviceId),
                "power.limit"_key);
        QCOMPARE(limits, (QList<double>{450, 431}));
    }

    void aHostAndItsCardsHaveAHistory()
    {
        m_session->clickInTree("ws1");
        QVERIFY(settles());
        QCOMPARE(m_session->selection(), (Selection{{DocumentId::Kind::InventoryHost, "ws1"}}));
        m_session->clickTab("History");
        QVERIFY(settles());
        QCOMPARE(m_session->rows("Changes").size(), 3);
        m_session->clickInTree("0: RTX 4090");
        QVERIFY(settles());
        QCOMPARE(m_session->rows("Changes").size(), 2);
        QCOMPARE(m_session->named<LineChart>(benchmarkLabel("memory.read"))->content().curves.value(0).points.size(),
                 2);

        auto* timeline = m_session->named<QWidget>("Timeline");
        QTest::mouseClick(timeline, Qt::LeftButton, {}, {timeline->width() / 5, 20});
        QCOMPARE(m_session->named<QComboBox>("Scan")->currentIndex(), 1);
        m_session->click("Compare with the latest");
        QVERIFY(settles());
        QCOMPARE(m_session->window().selections().size(), 2);
    }

    void thisMachineAndFilesAreAdded()
    {
        m_session->window().select(firstCard);
        m_session->clickTab("History");
        QTRY_VERIFY(m_session->visibleText().contains("It is not in the inventory"));
        m_session->click("Add to the inventory");
        QTRY_COMPARE(m_session->rows("Changes").size(), 1);

        writeFile(m_machine->path("ws7.csv"), smiCsv({7}));
        m_session->chooseFromMenus({"Inventory", "Add files"});
        m_session->answerDialog(m_machine->path("ws7.csv"));
        QVERIFY(settles());
        m_session->click("Add the scans");
        QTRY_VERIFY(m_session->rows("Devices").contains("ws7 1"));

        writeFile(m_machine->path("sheet.csv"),
                  "serial;warranty end;owner\n" + serialOf(7).toUtf8() + ";03/04/2030;\xa3ukasz\n77001;;Ada\n");
        m_session->chooseFromMenus({"Inventory", "Merge"});
        m_session->answerDialog(m_machine->path("sheet.csv"));
        QVERIFY(settles());
        VERIFY_CONTAINS(m_session->visibleText(), "another encoding");
        QVERIFY(!m_session->named<QPushButton>("Merge")->isEnabled());
        m_session->named<QComboBox>("Encoding")->setCurrentText("Central European (windows-1250)");
        QVERIFY(settles());
        VERIFY_CONTAINS(m_session->visibleText(), "Łukasz");
        VERIFY_CONTAINS(m_session->visibleText(), "ambiguous");
        m_session->named<QComboBox>("Dates")->setCurrentIndex(1);
        QVERIFY(settles());
        QCOMPARE(m_session->rows("Columns").last(), "owner owner");
        QCOMPARE(m_session->rows("Matched rows").size(), 1);
        m_session->click("Merge");
        QVERIFY(settles());

        m_session->chooseFromMenus({"Inventory", "Unmatched spreadsheet rows"});
        QVERIFY(settles());
        QCOMPARE(m_session->rows("Waiting rows"), QStringList{"1 77001"});
        m_session->named<QTreeView>("Waiting rows")->selectAll();
        m_session->click("Drop the selected rows");
        QTRY_VERIFY(m_session->visibleText().contains("Every spreadsheet row has found its card"));
        m_session->named<QTreeView>("Waiting rows")->window()->close();
        m_session->clickInTree("Inventory");
        m_session->clickTab("Inventory");
        VERIFY_CONTAINS(column("warranty_end"), "2030-04-03");

        m_session->tick("Export", {"Spreadsheet"});
        m_session->answerDialog(m_machine->path("out.csv"));
        QVERIFY(settles());
        QCOMPARE(readFile(m_machine->path("out.csv")).count('\n'), 6);
    }

    void collectingShowsItsProgress()
    {
        const QString ssh = m_machine->path("bin/ssh");
        writeFile(ssh, "#!/bin/sh\ncase $* in *ws2*) exec sleep 100;; esac\necho '" + smiCsv({1, 2, 8}) + "'");
        QFile::setPermissions(ssh, QFile::ReadOwner | QFile::ExeOwner);
        m_machine->setVariable("PATH", m_machine->path("bin") + u':' + qEnvironmentVariable("PATH"));
        m_session->click("Collect…");
        m_session->named<QPlainTextEdit>("Hosts")->setPlainText("ws[2-1]");
        m_session->click("Collect");
        VERIFY_CONTAINS(m_session->visibleText(), "no rising range");
        m_session->named<QPlainTextEdit>("Hosts")->clear(); // That stands for the known hosts.
        m_session->click("Collect");
        QTRY_COMPARE(m_session->named<QProgressBar>("Progress of the collection")->text(), "1 / 2");
        m_session->click("Stop");
        QTRY_VERIFY(m_session->visibleText().contains("1 of 2 collected"));
        QCOMPARE(column("host"), "ws1|ws1|ws1|ws2");
    }
};

DIESHOT_TEST(InventoryPageTest)
#include "core/inventory/edit/attempts.h"
#include "core/inventory/store/times.h"
#include "inventory_page_test.moc"
