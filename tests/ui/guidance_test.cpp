#include "tests/ui/session.h"
#include "ui/base/copying.h"
#include "ui/pages/page.h"
#include "ui/shell/detail_pane.h"
#include "ui/shell/manual_window.h"
#include "ui/widgets/headline.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QListWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTreeView>

using namespace dieshot;
using namespace dieshot::test;

/// What lets a newcomer use the window: conclusions, search, copying, preferences and the manual.
class GuidanceTest : public QObject
{
    Q_OBJECT

    static QString conclusionIn(Session& session)
    {
        for (const Headline* headline : session.window().findChildren<Headline*>()) {
            if (headline->isVisible())
                return headline->text();
        }
        return {};
    }

private Q_SLOTS:
    void eachPageOpensWithASentenceAndNamesNoOption()
    {
        const FakeMachine machine(2);
        Session session(machine);
        session.workspace().lab().open(inventory::Address::parse(machine.path("store")));
        QVERIFY(session.becomesReady());
        const QList<std::pair<Selection, QStringList>> pages{
            {{}, {"overview", "properties", "usage", "software", "topology", "health", "history"}},
            {firstCard, {"properties", "benchmarks", "limits", "health"}},
            {{inventoryId}, {"inventory", "totals"}}};
        for (const auto& [selection, names] : pages) {
            session.window().select(selection);
            for (const QString& name : names) {
                QVERIFY(session.window().details().showPage(name));
                QTRY_VERIFY2(conclusionIn(session).endsWith(u'.'), qPrintable(name + ": " + conclusionIn(session)));
                QVERIFY2(!session.visibleText().contains("--force"), qPrintable(name));
            }
        }
    }

    void searchKnowsTheFieldsWords()
    {
        const FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().select(firstCard);
        session.window().details().showPage("properties");
        for (const auto& [word, key] : {std::pair<QString, Key>{"vram", "memory.total"_key},
                                        {"tdp", "power.limit"_key},
                                        {"tensor", "matrix.peak_fp16"_key}}) {
            session.search(word);
            const QString found = session.rows("Properties").join(u'\n');
            VERIFY_CONTAINS(found, describe(key).label);
            QVERIFY2(!found.contains("UUID"), qPrintable(found));
        }
        session.search("flux capacitor");
        QVERIFY(session.rows("Properties").isEmpty());
    }

    void aGroupIsCopiedWithItsRows()
    {
        const FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.window().select(firstCard);
        session.window().details().showPage("properties");
        auto* properties = session.named<QTreeView>("Properties");
        const QModelIndex group = properties->model()->index(0, 0);
        properties->setCurrentIndex(group);
        Session::chooseFromContextMenu(properties, {"Copy selected rows"});
        const QStringList lines = QApplication::clipboard()->text().split(u'\n');
        QCOMPARE(lines.size(), 1 + properties->model()->rowCount(group));
        QVERIFY(lines[1].startsWith("Name\tNVIDIA H200\t"));
    }

    void copiedCellsStayTextInASpreadsheet()
    {
        QCOMPARE(tabSeparated({"=1+1", "-", "two\tcells\nand lines", "a, b", "\"=2\""}),
                 "'=1+1\t-\ttwo cells and lines\ta, b\t\"\"\"=2\"\"\"");
    }

    void theSamplingIntervalTakesEffectAndIsKept()
    {
        const FakeMachine machine;
        {
            Session first(machine);
            QVERIFY(first.becomesReady());
            first.press(Qt::Key_Comma, Qt::ControlModifier);
            auto* intervals = first.named<QComboBox>("Sampling interval");
            QVERIFY(intervals->isVisible());
            QTest::keyClick(intervals, Qt::Key_End);
            QCOMPARE(first.workspace().sampleInterval(), std::chrono::seconds(5));
        }
        Session second(machine);
        QCOMPARE(second.workspace().sampleInterval(), std::chrono::seconds(5));
    }

    void theManualOpensOnTheGuideAndFollowsItsLinks()
    {
        const FakeMachine machine(0);
        Session session(machine);
        session.chooseFromMenus({"Help", "Manual"});
        auto* browser = session.named<QTextBrowser>("Manual");
        QCOMPARE(browser->source().fileName(), "guide.md");

        auto* pages = session.named<QListWidget>("Pages of the manual");
        QVERIFY(pages->count() > 10);
        for (int row = 0; row < pages->count(); ++row) {
            pages->setCurrentRow(row);
            QVERIFY2(browser->toPlainText().size() > 200, qPrintable(pages->currentItem()->text()));
        }
        pages->setCurrentRow(0);
        Q_EMIT browser->anchorClicked(QUrl("docs/development.md#pictures"));
        QCOMPARE(browser->textCursor().block().text(), "Pictures");
        QCOMPARE(pages->currentItem()->data(Qt::UserRole).toUrl().fileName(), "development.md");
    }
};

DIESHOT_TEST(GuidanceTest)
#include "guidance_test.moc"
