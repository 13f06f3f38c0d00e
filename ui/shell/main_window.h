#pragma once

#include "ui/base/appearance.h"
#include "ui/base/desktop.h"
#include "ui/state/workspace.h"

#include <QMainWindow>

class QLabel;
class QLineEdit;
class QMimeData;
class QSettings;
class QSplitter;

namespace dieshot {

class Banner;
class DetailPane;
class DeviceTree;
class HostActions;
class PreferencesDialog;

/// Holds the selection and the search, and keeps the tree and the pages up to date while it can be seen.
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow(Workspace& workspace, QSettings& settings);

    /// Opens the files that were open when the window was last closed, without selecting one.
    void reopenFiles();

    void select(const Selection& selection) { selectAll({selection}); }
    /// Shows the selections. Where there are several, they are compared.
    void selectAll(const QList<Selection>& selections);
    /// Every GPU that is open, with the examples if there are fewer than two.
    void compareAllGpus();
    void openExamples();
    /// Files, their paths, or a snapshot's text.
    void openDropped(const QMimeData& dropped);
    void focusSearch();
    void showPreferences();

    const QList<Selection>& selections() const { return m_selections; }
    /// The machine of the first selection; null where that is a whole lab or a build.
    const Document* selectedMachine() const;
    DetailPane& details() const { return *m_details; }
    HostActions& hosts() const { return *m_hosts; }
    Appearance& appearance() { return m_appearance; }

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void listen();
    void present();
    void presentIfSeen();
    void search();
    void addExamples();
    void tell(const QString& message);

    Workspace* m_workspace;
    QSettings* m_settings;
    Desktop m_desktop;
    Appearance m_appearance;
    QList<Selection> m_selections{Selection{}};
    /// What was last asked for. It shows once the inventory has handed it over.
    QList<Selection> m_wanted;
    QLineEdit* m_search;
    DeviceTree* m_tree;
    Banner* m_messages;
    DetailPane* m_details;
    HostActions* m_hosts;
    PreferencesDialog* m_preferences;
    QSplitter* m_splitter;
    QLabel* m_recording;
    bool m_isFoundInTree = false;
    bool m_isBehind = false;
};

} // namespace dieshot
