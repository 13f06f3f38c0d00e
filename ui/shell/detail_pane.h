#pragma once

#include "ui/base/search.h"
#include "ui/state/workspace.h"

#include <QWidget>

class QLabel;
class QSettings;
class QStackedWidget;
class QTabBar;

namespace dieshot {

class Banner;
class Page;

/// The window's right side: the selection's title, and the pages that suit it.
class DetailPane : public QWidget
{
    Q_OBJECT

public:
    explicit DetailPane(Workspace& workspace);

    /// Shows the workspace's present state. `selections` are all in it.
    void present(const QList<Selection>& selections, const QString& searched, WithoutMatch otherwise);
    bool canBeSearched() const { return m_canBeSearched; }

    /// False if the selection has no page of that name.
    bool showPage(const QString& name);
    void showPageAt(int index);
    void turnPage(int steps);
    QString currentPageName() const;
    QStringList pageNames() const;

    void restore(const QSettings& settings);
    void remember(QSettings& settings) const;

Q_SIGNALS:
    void deviceChosen(const QString& deviceId);
    void examplesWanted();
    void hostsWanted();
    void preferencesWanted();
    void chosen(const dieshot::Selection& selection);

private:
    void presentPage();
    void presentTitle(const Document& document, const Device* device);
    void rebuildTabs();

    Workspace* m_workspace;
    QList<Selection> m_selections{Selection{}};
    QString m_searched;
    WithoutMatch m_withoutMatch = WithoutMatch::ShowAll;
    bool m_canBeSearched = false;
    /// The page that was last turned to. It comes back with the next selection that has it.
    QString m_wantedPage;
    QLabel* m_title;
    QLabel* m_subtitle;
    /// It says why a host does not answer.
    Banner* m_link;
    QTabBar* m_tabs;
    QStackedWidget* m_stack;
    QList<Page*> m_pages;
    /// The pages behind the tabs, in their order.
    QList<Page*> m_offered;
};

} // namespace dieshot
