#include "ui/main_window.h"

#include "core/importers/load.h"
#include "core/model/snapshot_format.h"
#include "core/platform/files.h"
#include "core/report/html_report.h"
#include "ui/detail_pane.h"
#include "ui/models/device_tree_model.h"
#include "ui/theme.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/tree_view.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenuBar>
#include <QRegularExpression>
#include <QSplitter>
#include <QStatusBar>
#include <QToolBar>
#include <QVBoxLayout>

namespace dieshot {
namespace {

QWidget* stacked(QWidget* top, QWidget* rest, const QMargins& margins)
{
    auto* holder = new QWidget;
    auto* column = new QVBoxLayout(holder);
    column->setContentsMargins(margins);
    column->addWidget(top);
    column->addWidget(rest, 1);
    return holder;
}

} // namespace

MainWindow::MainWindow(Workspace& workspace)
    : m_workspace(&workspace),
      m_devices(new DeviceTreeModel(this)),
      m_tree(new TreeView(m_devices, tr("Devices"))),
      m_error(new Banner(Panel::Tone::Caution, true)),
      m_details(new DetailPane(workspace))
{
    setWindowTitle("dieshot");
    setWindowIcon(theme::icon("dieshot"));
    m_tree->setHeaderHidden(true);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_tree->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(stacked(m_tree->makeFilterBox(tr("Filter devices")), m_tree, {10, 10, 4, 0}));
    splitter->addWidget(stacked(m_error, m_details, {8, 10, 12, 0}));
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({310, 970});
    setCentralWidget(splitter);
    createActions();
    statusBar();
    resize(1280, 720);

    connect(m_workspace, &Workspace::changed, this, &MainWindow::updateTree);
    connect(m_details, &DetailPane::deviceChosen, this,
            [this](const QString& deviceId) { select({m_selection.path, deviceId}); });
    connect(m_tree->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) {
                if (current.isValid())
                    select(DeviceTreeModel::selectionAt(current));
            });
    updateTree();
    select({});
    m_tree->setFocus();
}

void MainWindow::createActions()
{
    const QString snapshots = tr("Snapshots (*.json);;All files (*)");
    QMenu* file = menuBar()->addMenu(tr("&File"));
    QAction* open = file->addAction(theme::icon("open"), tr("&Open snapshot…"), QKeySequence::Open, this, [=, this] {
        askForFile(tr("Open snapshot"), snapshots, {}, &MainWindow::openFile);
    });
    QAction* save = file->addAction(theme::icon("save"), tr("&Save snapshot…"), QKeySequence::Save, this, [=, this] {
        askForFile(tr("Save snapshot"), snapshots, "json", &MainWindow::saveSnapshot);
    });
    QAction* report
        = file->addAction(theme::icon("report"), tr("&Export report…"), QKeySequence(tr("Ctrl+E")), this, [this] {
              askForFile(tr("Export report"), tr("Web pages (*.html)"), "html", &MainWindow::exportReport);
          });
    m_closeFile = file->addAction(tr("&Close snapshot"), QKeySequence(tr("Ctrl+W")), this,
                                  [this] { m_workspace->close(QString(m_selection.path)); });
    file->addSeparator();
    file->addAction(tr("&Quit"), QKeySequence(tr("Ctrl+Q")), this, &QWidget::close);

    QMenu* view = menuBar()->addMenu(tr("&View"));
    QAction* refresh = view->addAction(theme::icon("refresh"), tr("&Refresh"), QKeySequence(tr("F5")), this,
                                       [this] { m_workspace->refresh(false); });
    view->addAction(tr("&Deep look (wakes sleeping cards)"), QKeySequence(tr("Shift+F5")), this,
                    [this] { m_workspace->refresh(true); });
    view->addAction(tr("&Search properties"), QKeySequence::Find, m_details, &DetailPane::searchProperties);

    QToolBar* tools = addToolBar(tr("Tools"));
    tools->setMovable(false);
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    tools->setIconSize({18, 18});
    tools->addActions({open, save, report, refresh});
}

void MainWindow::select(const Selection& selection)
{
    m_selection = selection;
    m_closeFile->setEnabled(!selection.path.isEmpty());
    if (const QModelIndex index = m_tree->fromSource(m_devices->indexOf(selection));
        index != m_tree->currentIndex().siblingAtColumn(0))
        m_tree->setCurrentIndex(index);
    m_details->setSelection(selection);
}

void MainWindow::openFile(const QString& path)
{
    const auto opened = loadSnapshot(path);
    m_error->setMessages(opened ? QStringList() : QStringList{opened.error()});
    if (opened)
        select({m_workspace->add(path, *opened)});
}

void MainWindow::saveSnapshot(const QString& path)
{
    write(path, writeSnapshot(selectedDocument().snapshot));
}

void MainWindow::exportReport(const QString& path)
{
    const Document& document = selectedDocument();
    write(path, htmlReport({document.snapshot}, document.isLive() ? m_workspace->live().history() : History()));
}

/// With a suffix it asks for a file to write, and without for one to read. Sampling goes on meanwhile.
void MainWindow::askForFile(const QString& title, const QString& filter, const QString& suffix,
                            void (MainWindow::*then)(const QString&))
{
    auto* dialog = new QFileDialog(this, title, {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (suffix.isEmpty()) {
        dialog->setFileMode(QFileDialog::ExistingFile);
    } else {
        const Snapshot& snapshot = selectedDocument().snapshot;
        const QString host = snapshot.hostName().replace(QRegularExpression(R"([^\w.-])"), "_");
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(suffix);
        dialog->selectFile(
            QString("%1-%2.%3").arg(host, snapshot.takenAt.toLocalTime().date().toString(Qt::ISODate), suffix));
    }
    connect(dialog, &QFileDialog::fileSelected, this, then);
    dialog->open();
}

void MainWindow::write(const QString& path, const QByteArray& bytes)
{
    const auto written = platform::writeAtomically(path, bytes);
    m_error->setMessages(written ? QStringList() : QStringList{written.error()});
    if (written)
        statusBar()->showMessage(tr("Saved %1").arg(path), 8000);
}

void MainWindow::updateTree()
{
    m_devices->setDocuments(m_workspace->documents());
    if (m_devices->indexOf(m_selection).isValid())
        m_details->present();
    else
        select({m_workspace->document(m_selection.path) ? m_selection.path : QString()});
}

const Document& MainWindow::selectedDocument() const
{
    const Document* document = m_workspace->document(m_selection.path);
    return document ? *document : m_workspace->documents().first();
}

} // namespace dieshot
