#include "core/inventory/edit/adding.h"
#include "core/inventory/edit/assets.h"
#include "core/inventory/query/questions.h"
#include "core/inventory/store/times.h"
#include "core/model/snapshot_format.h"
#include "tests/support/lab_scans.h"
#include "tests/support/testing.h"
#include "tests/ui/session.h"
#include "ui/widgets/add_files_dialog.h"
#include "ui/widgets/card_table.h"
#include "ui/widgets/edit_cards_dialog.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QTreeView>

using namespace dieshot;
using namespace dieshot::test;

/// Editing many cards, choosing columns, adding many files, and the totals.
class InventoryTablesTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<FakeMachine> m_machine;
    std::unique_ptr<Session> m_session;
    CardTable* m_table = nullptr;

    inventory::Address address() const { return {m_machine->path("lab.sqlite")}; }
    Lab& lab() { return m_session->workspace().lab(); }
    bool settles()
    {
        return QTest::qWaitFor([this] { return !lab().isBusy(); }, 20000);
    }

    void openWindow()
    {
        m_session = std::make_unique<Session>(*m_machine);
        lab().open(address());
        QVERIFY(m_session->becomesReady() && settles());
        m_session->clickInTree("Inventory");
        m_session->clickTab("Inventory");
        m_table = m_session->window().findChild<CardTable*>();
        QVERIFY(settles());
    }

    void reopenWindow()
    {
        m_session->window().close();
        m_session.reset();
        openWindow();
    }

    /// DIESHOT_PICTURES names a folder for the pictures.
    static void takePicture(QWidget* widget, const QString& name)
    {
        if (const QString folder = qEnvironmentVariable("DIESHOT_PICTURES"); !folder.isEmpty()) {
            QTest::qWait(100);
            widget->grab().save(folder + u'/' + name + ".png");
        }
    }

    QStringList columnNames()
    {
        QStringList names;
        for (qsizetype i = 0; settles() && i < m_table->cardModel().columns().size(); ++i)
            names << m_table->cardModel().columns()[i].name();
        return names;
    }

    QString stored(const QString& field)
    {
        if (!settles())
            return "still busy";
        inventory::Database store(address(), inventory::Access::Read);
        QStringList values;
        for (const inventory::Card& card : findCards(store, {}))
            values << inventory::Field(field).textOf(card);
        return values.join(u'|');
    }

    void tickColumns(const QStringList& labels)
    {
        m_session->tick("Columns", labels);
        QVERIFY(settles());
    }

    void chooseFiles(const QStringList& names)
    {
        m_session->chooseFromMenus({"Inventory", "Add files"});
        m_session->window().findChild<QFileDialog*>()->setDirectory(m_machine->path("scans"));
        m_session->answerDialog(u'"' + names.join("\" \"") + u'"');
        QVERIFY(settles());
    }

    static void typeInto(QTableView* table, int row, int column, const QString& text)
    {
        table->setCurrentIndex(table->model()->index(row, column));
        QTest::keyClick(table, Qt::Key_F2);
        QTest::keyClicks(table->findChildren<QLineEdit*>().last(), text);
    }

private Q_SLOTS:
    void init()
    {
        m_machine = std::make_unique<FakeMachine>();
        inventory::Database store(address(), inventory::Access::Write);
        add(store, {scanOf("gpu-node-01.cs.university.example", 1, {nvidiaCard(1, 1), nvidiaCard(2, 2)})});
        add(store,
            {scanOf("ws2", 2,
                    {nvidiaCard(3, 1,
                                {{"name"_key, QString("NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition")},
                                 {"compute.capability"_key, QString("12.0")}}),
                     arcCard(3)})});
        setAssets(store, 1,
                  {{"owner", "Prof. Dr. Alexandra Konstantinopoulou-Smith"},
                   {"room", "B12"},
                   {"price", "4650"},
                   {"currency", "USD"},
                   {"warranty_end", "2098-03-01"}});
        setAssets(store, 2, {{"owner", "Bo"}, {"room", "B12"}, {"price", "1299.50"}, {"currency", "EUR"}});
        setAssets(store, 3, {{"room", "Server room 2"}, {"price", "8000"}, {"currency", "USD"}});
        openWindow();
    }

    void cleanup()
    {
        m_session.reset();
        m_machine.reset();
    }

    void ownerAndRoomNeedNoScrolling()
    {
        takePicture(&m_session->window(), "inventory");
        for (const QString& name : QStringList{"owner", "room"}) {
            const auto column = static_cast<int>(columnNames().indexOf(name));
            QVERIFY(column > 0);
            QVERIFY(m_table->columnViewportPosition(column) + m_table->columnWidth(column)
                    <= m_table->viewport()->width());
        }
    }

    void theChosenColumnsAreRemembered()
    {
        tickColumns({"Driver", "Notes", "First seen"});
        m_session->tick("Add", {"A column"});
        auto* question = m_session->window().findChild<QInputDialog*>();
        question->setTextValue("compute.capability");
        question->accept();
        const QStringList chosen = columnNames();
        QVERIFY(!chosen.contains("driver.version") && !chosen.contains("notes") && chosen.contains("first_seen"));

        reopenWindow();
        QCOMPARE(columnNames(), chosen);
        QCOMPARE(m_table->model()->index(2, static_cast<int>(chosen.indexOf("compute.capability"))).data(), "12.0");
        QTest::keyClicks(m_session->named<QLineEdit>("Filter"), "driver>1");
        QVERIFY(columnNames().contains("driver.version"));
        m_session->named<QLineEdit>("Filter")->clear();
        tickColumns({"None"});
        QCOMPARE(columnNames(), QStringList{"id"});
    }

    void manyCardsAreEditedInOneChange()
    {
        const QSignalSpy changes(&lab(), &Lab::told);
        m_table->selectionModel()->select({m_table->model()->index(0, 0), m_table->model()->index(2, 0)},
                                          QItemSelectionModel::Select | QItemSelectionModel::Rows);
        m_session->click("Edit…");
        auto* field = m_session->named<QComboBox>("Field");
        auto* value = m_session->named<QLineEdit>("New value");
        QCOMPARE(field->findData("tag"), -1);
        QTest::keyClick(value, Qt::Key_Return); // An empty box clears nothing.
        field->setCurrentIndex(field->findData("warranty_end"));
        QTest::keyClicks(value, "03/04/2030");
        VERIFY_CONTAINS(m_session->visibleText(), "is ambiguous");
        QVERIFY(!m_session->named<QPushButton>("Set")->isEnabled());

        field->setCurrentIndex(field->findData("owner"));
        QTest::keyClicks(value, "<b>Ada");
        VERIFY_CONTAINS(m_session->visibleText(), "2 of the 3 selected");
        takePicture(m_session->window().findChild<EditCardsDialog*>(), "edit");
        QTest::keyClick(value, Qt::Key_Return);
        QCOMPARE(stored("owner"), "<b>Ada|<b>Ada|<b>Ada|");
        QCOMPARE(changes.size(), 1);
        QCOMPARE(m_table->selectedCards().size(), 3);

        Session::chooseFromContextMenu(m_table->viewport(), {"Edit"});
        QCOMPARE(m_session->named<QLineEdit>("New value")->text(), "<b>Ada");
        m_session->click("Clear the field");
        QCOMPARE(stored("owner"), "|||");
    }

    void anEditThatFailsForOneCardChangesNone()
    {
        lab().setAssetOfAll({1, 2}, "tag", "T-1");
        QCOMPARE(stored("tag"), "|||");
        VERIFY_CONTAINS(m_session->visibleText(), "T-1");
    }

    void tenFilesAreAddedThroughOneTable()
    {
        QStringList names;
        const auto write = [&](const QString& name, const QByteArray& bytes) {
            writeFile(m_machine->path("scans/" + name), bytes);
            names << name;
        };
        write("node1.cs.csv", smiCsv({10}));
        write("node1.ee.csv", smiCsv({11, 12}));
        write("smi.txt", smiCsv({13}));
        write("pdsh.txt", "== ws20 ==\n" + smiCsv({20}) + "== ws21 ==\n" + smiCsv({21}));
        write("minutes.txt", "Nothing about cards.\n");
        write("clock.json", writeSnapshot(scanOf("ws30", 30000, {nvidiaCard(30, 1)})));
        for (const int host : {31, 32, 33, 34})
            write(QString("%1.json").arg(host),
                  writeSnapshot(scanOf(QString("ws%1").arg(host), 3, {nvidiaCard(host, 1)})));
        chooseFiles(names);
        QCOMPARE(std::ranges::count_if(m_session->window().findChildren<QDialog*>(), &QDialog::isVisible), 1);
        auto* table = m_session->named<QTableView>("Files to add");
        QAbstractItemModel* model = table->model();
        const QAbstractItemModelTester tester(model);
        const auto cell = [&](int row, int column) { return model->index(row, column).data().toString(); };
        QCOMPARE(model->rowCount(), 11);
        QCOMPARE(cell(1, ScanFilesModel::HostColumn), "node1.ee");
        QCOMPARE(cell(4, ScanFilesModel::HostColumn), "ws21");
        QVERIFY(!cell(5, ScanFilesModel::ProblemColumn).isEmpty());
        VERIFY_CONTAINS(cell(6, ScanFilesModel::ProblemColumn), "future");
        takePicture(table->window(), "add");

        model->setData(model->index(10, ScanFilesModel::FileColumn), Qt::Unchecked, Qt::CheckStateRole);
        model->setData(model->index(9, ScanFilesModel::HostColumn), QString(300, u'x'));
        typeInto(table, 2, ScanFilesModel::HostColumn, "ws13");
        m_session->click("Add the scans");
        QVERIFY(settles());
        QCOMPARE(lab().hosts().size(), 9);
        VERIFY_CONTAINS(stored("host"), "node1.cs|node1.ee|node1.ee|ws2|ws2|ws13|ws20|ws21|ws31|ws32");
        VERIFY_CONTAINS(cell(9, ScanFilesModel::ProblemColumn), "longer than");
        takePicture(table->window(), "add-again");

        model->setData(model->index(9, ScanFilesModel::HostColumn), "ws33");
        typeInto(table, 6, ScanFilesModel::TimeColumn, "2026-01-05 09:30");
        m_session->click("Add the scans");
        QTRY_VERIFY(settles() && !m_session->window().findChild<AddFilesDialog*>());
        QCOMPARE(lab().hosts().size(), 11);
        const auto corrected = std::ranges::find(lab().hosts(), QString("ws30"), &inventory::Host::name);
        QVERIFY(corrected != lab().hosts().end());
        QCOMPARE(inventory::localText(corrected->lastSeen), "2026-01-05 09:30");
    }

    void oneSoundFileNeedsNoTable()
    {
        writeFile(m_machine->path("scans/a.json"), writeSnapshot(scanOf("ws9", 3, {nvidiaCard(9, 1)})));
        chooseFiles({"a.json"});
        VERIFY_CONTAINS(stored("host"), "ws9");
        QVERIFY(!m_session->window().findChild<AddFilesDialog*>());
    }

    void theTotalsFollowTheChosenField()
    {
        const QString view = "Totals by the chosen field";
        const auto type = [this](const QString& key) {
            auto* box = m_session->named<QLineEdit>("Field to total by");
            box->setText(key);
            QTest::keyClick(box, Qt::Key_Return);
            QVERIFY(settles());
        };
        m_session->clickTab("Totals");
        QVERIFY(settles());
        QCOMPARE(m_session->rows(view), (QStringList{"B12 2", "Server room 2 1", "(none) 1", "All cards 4"}));
        QCOMPARE(m_session->named<QTreeView>(view)->model()->index(0, 2).data(), "1,299.50 EUR + 4,650.00 USD");
        takePicture(&m_session->window(), "totals");

        QTest::keyClick(m_session->named<QComboBox>("Field to total by"), Qt::Key_Down);
        QVERIFY(settles());
        QCOMPARE(m_session->rows(view).value(0), "Bo 1");
        type("rooom");
        VERIFY_CONTAINS(m_session->visibleText(), "is neither a property");
        VERIFY_CONTAINS(m_session->visibleText(), "By model");
        type("compute.capability");
        QVERIFY(m_session->rows(view).contains("12.0 1"));

        reopenWindow();
        m_session->clickTab("Totals");
        QVERIFY(settles());
        QVERIFY(m_session->rows(view).contains("12.0 1"));
    }

    void theLabsReportHasTheTotals()
    {
        m_session->press(Qt::Key_E, Qt::ControlModifier);
        m_session->click("Save as…");
        m_session->answerDialog(m_machine->path("lab.html"));
        QTRY_VERIFY(readFileIfAny(m_machine->path("lab.html")).contains("1,299.50 EUR + 4,650.00 USD"));
    }
};

DIESHOT_TEST(InventoryTablesTest)
#include "inventory_tables_test.moc"
