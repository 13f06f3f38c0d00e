#include "tests/ui/session.h"

#include <QAbstractItemModelTester>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTabBar>
#include <QTreeView>

namespace dieshot::test {

Session::Session(const FakeMachine& machine)
    : m_workspace(machine.options(), std::chrono::milliseconds(100)), m_window(m_workspace)
{
    for (const QTreeView* view : m_window.findChildren<QTreeView*>())
        m_testers.push_back(std::make_unique<QAbstractItemModelTester>(view->model()));
    m_window.show();
    m_workspace.refresh(false);
}

Session::~Session() = default;

bool Session::becomesReady()
{
    return QTest::qWaitForWindowActive(&m_window)
        && QTest::qWaitFor([this] { return !m_workspace.live().isProbing(); }, 20000);
}

QWidget* Session::find(const QMetaObject& type, const QString& name) const
{
    QWidget* found = nullptr;
    for (QWidget* widget : m_window.findChildren<QWidget*>()) {
        const bool isNamed
            = widget->accessibleName() == name || widget->property("text").toString().remove(u'&') == name;
        if (isNamed && type.cast(widget) && (!found || (widget->isVisible() && !found->isVisible())))
            found = widget;
    }
    if (!found)
        qFatal("The window has no %s", qPrintable(name));
    return found;
}

QString Session::visibleText() const
{
    QStringList texts;
    for (const QLabel* label : m_window.findChildren<QLabel*>()) {
        if (label->isVisible())
            texts << label->text();
    }
    return texts.join(u'|');
}

QStringList Session::rows(const QString& viewName)
{
    const QTreeView* view = named<QTreeView>(viewName);
    QStringList all;
    for (QModelIndex row = view->model()->index(0, 0); row.isValid(); row = view->indexBelow(row))
        all << (row.data().toString() + u' ' + row.siblingAtColumn(1).data().toString()).trimmed();
    return all;
}

void Session::click(const QString& buttonName)
{
    QTest::mouseClick(named<QAbstractButton>(buttonName), Qt::LeftButton);
}

void Session::clickTab(const QString& title)
{
    QCoreApplication::processEvents();
    for (QTabBar* tabs : m_window.findChildren<QTabBar*>()) {
        for (int i = 0; tabs->isVisible() && i < tabs->count(); ++i) {
            if (tabs->tabText(i) == title) {
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(i).center());
                return;
            }
        }
    }
    qFatal("The window has no tab %s", qPrintable(title));
}

void Session::tick(const QString& buttonName, const QStringList& entries)
{
    QMenu* menu = named<QPushButton>(buttonName)->menu();
    menu->popup({});
    for (const QString& entry : entries) {
        const QList<QAction*> actions = menu->actions();
        const auto found = std::ranges::find(actions, entry, &QAction::text);
        QVERIFY2(found != actions.end(), qPrintable(entry));
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*found).center());
    }
    menu->close();
}

void Session::answerDialog(Qt::Key shortcut, const QString& path)
{
    m_window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&m_window));
    QTest::keyClick(&m_window, shortcut, Qt::ControlModifier);
    auto* dialog = m_window.findChild<QFileDialog*>();
    QVERIFY(dialog);
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
    QTRY_VERIFY(!m_window.findChild<QFileDialog*>());
}

} // namespace dieshot::test
