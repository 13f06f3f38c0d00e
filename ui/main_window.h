#pragma once

#include "ui/workspace.h"

#include <QMainWindow>

class QAction;

namespace dieshot {

class Banner;
class DetailPane;
class DeviceTreeModel;
class TreeView;

class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    explicit MainWindow(Workspace& workspace);

    void select(const Selection& selection);
    const Selection& selection() const { return m_selection; }
    DetailPane& details() const { return *m_details; }

    /// Each of these reports a failure in the window. The last two act on the selected machine.
    void openFile(const QString& path);
    void saveSnapshot(const QString& path);
    void exportReport(const QString& path);

private:
    void createActions();
    void askForFile(const QString& title, const QString& filter, const QString& suffix,
                    void (MainWindow::*then)(const QString&));
    void write(const QString& path, const QByteArray& bytes);
    void updateTree();
    const Document& selectedDocument() const;

    Workspace* m_workspace;
    Selection m_selection;
    DeviceTreeModel* m_devices;
    TreeView* m_tree;
    Banner* m_error;
    DetailPane* m_details;
    QAction* m_closeFile = nullptr;
};

} // namespace dieshot
