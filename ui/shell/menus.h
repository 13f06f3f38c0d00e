#pragma once

#include <QObject>

class QAction;
class QMenu;
class QSettings;

namespace dieshot {

class MainWindow;
struct Document;
struct DocumentId;
class Workspace;
enum class Masking;

/// The window's menus, tool bar and shortcuts.
class Menus : public QObject
{
    Q_OBJECT

public:
    /// The window owns it.
    Menus(MainWindow& window, Workspace& workspace, QSettings& settings);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QList<QAction*> addFileMenu();
    void addEditMenu();
    void addInventoryMenu();
    QList<QAction*> addViewMenu();
    void askAndOpen();
    void askForFiles(const QString& title, const QString& filters);
    void saveSnapshot();
    void exportReport(Masking masking);
    void askAndCheckBuild();
    void askToRenameHost();
    void rememberFile(const DocumentId& id);
    void listRecentFiles();
    void showManual();
    void showAbout();
    /// The selected machine. Where there is none, or it does not answer, it says so and gives null.
    const Document* machineToActOn() const;

    MainWindow* m_window;
    Workspace* m_workspace;
    QSettings* m_settings;
    QMenu* m_recent = nullptr;
};

} // namespace dieshot
