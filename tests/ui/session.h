#pragma once

#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"
#include "ui/main_window.h"

#include <memory>

class QAbstractItemModelTester;

namespace dieshot::test {

inline const Selection firstCard{{}, "0000:01:00.0"};

/// The window on a stand-in machine, with every item model under a tester.
class Session
{
public:
    explicit Session(const FakeMachine& machine);
    ~Session();

    MainWindow& window() { return m_window; }
    Workspace& workspace() { return m_workspace; }
    bool becomesReady();

    /// By its accessible name or its text; one in view goes first.
    template<class Widget>
    Widget* named(const QString& name)
    {
        return static_cast<Widget*>(find(Widget::staticMetaObject, name));
    }

    QString visibleText() const;
    /// Each row of a view as its first two cells.
    QStringList rows(const QString& viewName);

    void click(const QString& buttonName);
    void clickTab(const QString& title);
    /// Clicks entries in a ChoiceButton's menu.
    void tick(const QString& buttonName, const QStringList& entries);
    /// Presses a shortcut, and types the path into the dialog that it opens.
    void answerDialog(Qt::Key shortcut, const QString& path);

private:
    QWidget* find(const QMetaObject& type, const QString& name) const;

    Workspace m_workspace;
    MainWindow m_window;
    std::vector<std::unique_ptr<QAbstractItemModelTester>> m_testers;
};

} // namespace dieshot::test
