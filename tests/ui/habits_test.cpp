#include "core/model/catalog.h"
#include "tests/support/x_server.h"
#include "tests/ui/session.h"
#include "ui/shell/detail_pane.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSplitter>
#include <QTabBar>
#include <QTranslator>
#include <QTreeView>

using namespace dieshot;
using namespace dieshot::test;

class HabitsTest : public QObject
{
    Q_OBJECT

    static QString sample() { return sourcePath("tests/data/snapshot-v1.json"); }

    /// Marks every text of ours.
    class Brackets : public QTranslator
    {
    public:
        bool isEmpty() const override { return false; }
        QString translate(const char* context, const char* text, const char* /*disambiguation*/,
                          int /*n*/) const override
        {
            const QString source = QString::fromUtf8(text);
            return QByteArrayView(context).startsWith("dieshot::") ? u'«' + source + u'»' : QString();
        }
    };

private Q_SLOTS:
    void helpRecordsThisMachine()
    {
        const FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        session.chooseFromMenus({"Help", "Record this machine…"});
        session.answerDialog(machine.path("mine.json"));
        QTRY_VERIFY_WITH_TIMEOUT(session.window().findChild<QMessageBox*>(), 60'000);
        VERIFY_CONTAINS(session.window().findChild<QMessageBox*>()->text(), "saved as " + machine.path("mine.json"));
        QVERIFY(readFile(machine.path("mine.json")).contains("nvmlDeviceGetName"));
    }

    void opensWhatIsDroppedOrPasted()
    {
        const FakeMachine machine(0);
        Session session(machine);
        QVERIFY(session.becomesReady());
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(sample()), QUrl("https://example.invalid/a.json")});
        QDragEnterEvent enter({500, 300}, Qt::CopyAction | Qt::MoveAction, &files, Qt::LeftButton, Qt::ShiftModifier);
        QDropEvent drop({500, 300}, Qt::CopyAction | Qt::MoveAction, &files, Qt::LeftButton, Qt::ShiftModifier);
        QApplication::sendEvent(&session.window(), &enter);
        QApplication::sendEvent(&session.window(), &drop);
        QVERIFY(enter.isAccepted() && drop.dropAction() == Qt::CopyAction);
        QTRY_COMPARE(session.selection().document.name, sample());
        VERIFY_CONTAINS(session.visibleText(), "https://example.invalid/a.json is not a file on this machine");

        const auto paste = [&](const QString& text) {
            QApplication::clipboard()->setText(text);
            session.press(Qt::Key_V, Qt::ControlModifier);
        };
        paste(QString::fromUtf8(readFile(sample())));
        QTRY_COMPARE(session.selection().document.kind, DocumentId::Kind::Pasted);
        paste(sample() + u'\n');
        QTRY_COMPARE(session.selection().document.name, sample());
        paste("hello");
        QTRY_VERIFY(session.visibleText().contains("The pasted text: "));
        QCOMPARE(session.workspace().documents().size(), 3);
    }

    void remembersItsLayoutAndRecentFiles()
    {
        const FakeMachine machine;
        {
            Session first(machine);
            QVERIFY(first.becomesReady());
            first.workspace().open(sample());
            QTRY_COMPARE(first.selection().document.name, sample());
            first.window().resize(796, 560);
            QTest::qWait(50);
            first.window().findChild<QSplitter*>()->setSizes({90, 670});
            QTest::keyClick(first.named<QComboBox>("Range of time"), Qt::Key_Down);
            QTest::keyClick(first.named<QComboBox>("Appearance"), Qt::Key_End);
            first.press(Qt::Key_Q, Qt::ControlModifier);
            QVERIFY(!first.window().isVisible());
        }
        QVERIFY(QApplication::palette().base().color().lightness() > 128);
        Session second(machine);
        QVERIFY(second.becomesReady());
        QCOMPARE(second.window().height(), 560);
        QVERIFY(second.named<QTreeView>("Devices")->width() < 100);
        QCOMPARE(second.named<QComboBox>("Range of time")->currentText(), "5 minutes");
        QVERIFY(second.window().palette().base().color().lightness() < 128);
        second.chooseFromMenus({"File", "Open recent", sample()});
        QTRY_COMPARE(second.selection().document.name, sample());
    }

    void theKeyboardReachesEveryPageAndCopies()
    {
        const FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        QStringList pages;
        for (const Qt::Key key : {Qt::Key_Home, Qt::Key_Down}) {
            session.press(key);
            for (int page = 0; page < 7; ++page) {
                pages << session.window().details().currentPageName();
                session.press(Qt::Key_PageDown, Qt::ControlModifier);
            }
        }
        QCOMPARE(pages.join(u' '),
                 "overview properties monitor usage software topology health overview properties monitor usage "
                 "benchmarks limits health");
        Session::chooseFromContextMenu(session.named<QTreeView>("Devices"), {"Copy: Serial"});
        QCOMPARE(QApplication::clipboard()->text(), "1650000000200");

        session.press(Qt::Key_2, Qt::AltModifier);
        auto* properties = session.named<QTreeView>("Properties");
        for (int presses = 0; presses < 5 && !properties->hasFocus(); ++presses)
            session.press(Qt::Key_Tab);
        session.press(Qt::Key_Down);
        session.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "Name\tNVIDIA H200\tnvml\tThe product name.");

        properties->verticalScrollBar()->setValue(40);
        session.press(Qt::Key_F5);
        QVERIFY(session.becomesReady());
        QCOMPARE(properties->verticalScrollBar()->value(), 40);
        QCOMPARE(properties->currentIndex().data().toString(), "Name");

        session.chooseFromMenus({"Help", "About"});
        VERIFY_CONTAINS(session.window().findChild<QMessageBox*>()->informativeText(), "GNU General Public License");
    }

    void everyControlHasANameThatCanBeTranslated()
    {
        const FakeMachine machine;
        std::ignore = describe("name"_key); // The catalog is translated once, and the other tests need it in English.
        Brackets brackets;
        QApplication::installTranslator(&brackets);
        Session session(machine);
        QStringList names;
        for (const QWidget* widget : session.window().centralWidget()->findChildren<QWidget*>()) {
            const bool isAPart = widget->parent()->inherits("QLineEdit")
                || widget->parent()->inherits("QAbstractSpinBox") || widget->parent()->inherits("QTabBar")
                || widget->window() != &session.window() || widget->inherits("QTableCornerButton");
            if (const auto* button = qobject_cast<const QAbstractButton*>(widget); button && !isAPart)
                names << button->text();
            else if ((widget->focusPolicy() & Qt::TabFocus) != 0 && !isAPart)
                names << widget->accessibleName() + " of a " + QString::fromLatin1(widget->metaObject()->className());
            for (int i = 0; widget->inherits("QTabBar") && i < static_cast<const QTabBar*>(widget)->count(); ++i)
                names << static_cast<const QTabBar*>(widget)->tabText(i);
        }
        for (const QAction* action : session.window().findChildren<QAction*>())
            names << action->text();
        names.removeAll(QString());
        QVERIFY(names.size() > 80);
        QCOMPARE(names.filter(QRegularExpression("^[^«]")).join("; "), QString());
    }

    void worksUnderARealXServer()
    {
        const XServer display;
        const FakeMachine machine;
        QProcess program;
        program.start(buildPath("bin/dieshot"), machine.pointedHere({}));
        QTRY_VERIFY_WITH_TIMEOUT(display.showsAWindow(), 30000);
        const auto inWindow = [](const QString& title, const QStringList& commands) {
            return runProgram("xdotool",
                              QStringList{"search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync",
                                          "sleep", "0.3"}
                                  + commands)
                       .status
                == 0;
        };
        QTRY_VERIFY_WITH_TIMEOUT(machine.calls().count("nvmlDeviceGetPowerUsage") > 1, 30000);
        QCOMPARE(machine.calls().filter("PcieThroughput"), QStringList());
        // A click on the card, and the Monitor page, which shows in the driver's calls.
        QVERIFY(inWindow("^dieshot$", {"mousemove", "120", "135", "click", "1", "key", "--window", "0", "alt+3"}));
        QTRY_VERIFY_WITH_TIMEOUT(!machine.calls().filter("PcieThroughput").isEmpty(), 15000);
        QVERIFY(inWindow("^dieshot$", {"key", "--window", "0", "alt+r"}));
        QVERIFY(inWindow("^Record", {"type", "--window", "0", machine.path("x.csv") + u'\r'}));
        QTRY_VERIFY_WITH_TIMEOUT(readFileIfAny(machine.path("x.csv")).contains(",0000:01:00.0,ok,"), 15000);
        // Only under X would the search box keep Ctrl+E for itself.
        QVERIFY(inWindow("^dieshot$", {"key", "--window", "0", "ctrl+f", "ctrl+e"}));
        QVERIFY(inWindow("^Export", {"key", "--window", "0", "alt+s", "sleep", "0.5"}));
        QVERIFY(inWindow("^Export", {"type", "--window", "0", machine.path("x.html") + u'\r'}));
        QTRY_VERIFY_WITH_TIMEOUT(readFileIfAny(machine.path("x.html")).contains("H200"), 15000);
        QVERIFY(inWindow("^dieshot$", {"key", "--window", "0", "ctrl+q"}));
        QVERIFY(program.waitForFinished());
        QCOMPARE(program.exitCode(), 0);
        QVERIFY(readFile(display.path("dieshot/window.ini")).contains("geometry="));
    }
};

DIESHOT_TEST(HabitsTest)
#include "habits_test.moc"
