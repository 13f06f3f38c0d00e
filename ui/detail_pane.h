#pragma once

#include "ui/workspace.h"

#include <QWidget>

class QLabel;
class QStackedWidget;
class QTabBar;

namespace dieshot {

class Page;
class PropertiesPage;

/// The window's right side: the selection's title, and the pages that suit it.
class DetailPane : public QWidget
{
    Q_OBJECT

public:
    explicit DetailPane(Workspace& workspace);

    void setSelection(const Selection& selection);
    /// False if the selection has no page of that name.
    bool showPage(const QString& name);
    QString currentPageName() const;
    QStringList pageNames() const;
    void searchProperties();
    /// Shows the workspace's present state.
    void present();

Q_SIGNALS:
    void deviceChosen(const QString& deviceId);

private:
    void rebuildTabs();

    const Workspace* m_workspace;
    Selection m_selection;
    QLabel* m_title;
    QLabel* m_subtitle;
    QTabBar* m_tabs;
    QStackedWidget* m_stack;
    PropertiesPage* m_properties;
    QList<Page*> m_pages;
    /// Those behind the tabs, in their order.
    QList<Page*> m_offered;
};

} // namespace dieshot
