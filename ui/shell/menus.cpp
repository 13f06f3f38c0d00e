#include "ui/shell/menus.h"

#include "core/model/redact.h"
#include "core/model/snapshot_format.h"

#include "ui/base/saving.h"
#include "ui/base/theme.h"
#include "ui/shell/detail_pane.h"
#include "ui/shell/host_actions.h"
#include "ui/shell/main_window.h"
#include "ui/shell/manual_window.h"
#include "ui/shell/record_machine.h"
#include "ui/state/report_export.h"
#include "ui/widgets/collect_dialog.h"
#include "ui/widgets/inventory_dialogs.h"
#include "ui/widgets/report_dialog.h"
#include "ui/widgets/sheet_dialogs.h"

#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QKeyEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QShortcut>
#include <QToolBar>

namespace dieshot {
namespace {

const QString recentFiles = QStringLiteral("files/recent");

/// Tables, charts and text boxes each have a slot of this name.
void copyFromFocus()
{
    for (QWidget* widget = QApplication::focusWidget(); widget; widget = widget->parentWidget()) {
        if (widget->metaObject()->indexOfMethod("copy()") >= 0) {
            QMetaObject::invokeMethod(widget, "copy");
            return;
        }
    }
}

QString fileStemOf(const Snapshot& snapshot)
{
    return snapshot.hostName() + u'-' + snapshot.takenAt.toLocalTime().date().toString(Qt::ISODate);
}

} // namespace

Menus::Menus(MainWindow& window, Workspace& workspace, QSettings& settings)
    : QObject(&window), m_window(&window), m_workspace(&workspace), m_settings(&settings)
{
    QToolBar* tools = window.addToolBar(tr("Tools"));
    tools->setMovable(false);
    tools->toggleViewAction()->setVisible(false);
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    tools->setIconSize({18, 18});
    tools->addActions(addFileMenu());
    addEditMenu();
    tools->addSeparator();
    tools->addActions(addViewMenu());
    tools->addAction(window.hosts().addMenu());
    addInventoryMenu();

    QMenu* help = window.menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&Manual"), QKeySequence::HelpContents, this, &Menus::showManual);
    help->addAction(tr("&Record this machine…"), this, [this] { askAndRecordMachine(m_window); });
    help->addAction(theme::icon("dieshot"), tr("&About dieshot"), this, &Menus::showAbout);
    connect(m_workspace, &Workspace::opened, this, &Menus::rememberFile);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* now) {
        if (now && now->window() == m_window)
            now->installEventFilter(this);
    });
}

/// On Linux a text box would take Ctrl+D and Ctrl+E for itself, as Emacs's keys for Delete and End.
bool Menus::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride)
        return false;
    const QKeyCombination keys = static_cast<QKeyEvent*>(event)->keyCombination();
    return keys == (Qt::CTRL | Qt::Key_D) || keys == (Qt::CTRL | Qt::Key_E);
}

QList<QAction*> Menus::addFileMenu()
{
    QMenu* menu = m_window->menuBar()->addMenu(tr("&File"));
    QAction* open = menu->addAction(theme::icon("open"), tr("&Open…"), QKeySequence::Open, this, &Menus::askAndOpen);
    m_recent = menu->addMenu(tr("Open &recent"));
    listRecentFiles();
    menu->addAction(tr("Open e&xample cards"), m_window, &MainWindow::openExamples);
    menu->addAction(tr("Check a &build…"), QKeySequence(tr("Ctrl+B")), this, &Menus::askAndCheckBuild);
    menu->addSeparator();
    QAction* save
        = menu->addAction(theme::icon("save"), tr("&Save snapshot…"), QKeySequence::Save, this, &Menus::saveSnapshot);
    QAction* report = menu->addAction(theme::icon("report"), tr("&Export report…"), QKeySequence(tr("Ctrl+E")), this,
                                      [this] { exportReport(Masking::Off); });
    menu->addAction(tr("Export report with names &masked…"), QKeySequence(tr("Ctrl+Shift+E")), this,
                    [this] { exportReport(Masking::On); });
    QAction* close = menu->addAction(tr("&Close snapshot"), QKeySequence(tr("Ctrl+W")), this,
                                     [this] { m_workspace->close(m_window->selections().first().document); });
    connect(menu, &QMenu::aboutToShow, this,
            [this, close] { close->setEnabled(m_window->selections().first().document.canBeClosed()); });
    connect(menu, &QMenu::aboutToHide, this,
            [close] { close->setEnabled(true); }); // Its shortcut must work while the menu is closed.
    menu->addSeparator();
    menu->addAction(tr("&Quit"), QKeySequence(tr("Ctrl+Q")), m_window, &QWidget::close);
    return {open, save, report};
}

void Menus::addEditMenu()
{
    QMenu* menu = m_window->menuBar()->addMenu(tr("&Edit"));
    // A text box that has the focus takes these keys for itself.
    menu->addAction(tr("&Undo the inventory's last edit"), QKeySequence::Undo, this, [this] {
        if (m_workspace->lab().isOpen())
            m_workspace->lab().undo();
    });
    menu->addSeparator();
    menu->addAction(tr("&Copy"), QKeySequence::Copy, copyFromFocus);
    menu->addAction(tr("&Paste a snapshot or a tool's output"), QKeySequence::Paste, this, [this] {
        const QMimeData nothing;
        const QMimeData* data = QApplication::clipboard()->mimeData();
        m_window->openDropped(data ? *data : nothing);
    });
    menu->addSeparator();
    menu->addAction(tr("&Search"), QKeySequence::Find, m_window, &MainWindow::focusSearch);
    menu->addSeparator();
    menu->addAction(tr("P&references…"), QKeySequence(tr("Ctrl+,")), m_window, &MainWindow::showPreferences);
}

QList<QAction*> Menus::addViewMenu()
{
    QMenu* menu = m_window->menuBar()->addMenu(tr("&View"));
    QAction* refresh = menu->addAction(theme::icon("refresh"), tr("&Refresh"), QKeySequence(tr("F5")), this, [this] {
        m_workspace->refresh(false);
        m_workspace->lab().reload();
    });
    menu->addAction(tr("&Deep scan (wakes sleeping cards)"), QKeySequence(tr("Shift+F5")), this,
                    [this] { m_workspace->refresh(true); });
    menu->addSeparator();
    QAction* compare = menu->addAction(theme::icon("compare"), tr("&Compare all GPUs"), QKeySequence(tr("Ctrl+D")),
                                       m_window, &MainWindow::compareAllGpus);
    DetailPane* pages = &m_window->details();
    menu->addAction(tr("&Next page"), QKeySequence(tr("Ctrl+PgDown")), pages, [pages] { pages->turnPage(1); });
    menu->addAction(tr("&Previous page"), QKeySequence(tr("Ctrl+PgUp")), pages, [pages] { pages->turnPage(-1); });
    for (int index = 0; index < 9; ++index)
        new QShortcut(QKeySequence(QString("Alt+%1").arg(index + 1)), m_window, pages,
                      [pages, index] { pages->showPageAt(index); });
    return {refresh, compare};
}

void Menus::addInventoryMenu()
{
    QMenu* menu = m_window->menuBar()->addMenu(tr("&Inventory"));
    Lab* lab = &m_workspace->lab();
    menu->addAction(theme::icon("inventory"), tr("&Show all cards"), QKeySequence(tr("Ctrl+I")), this, [this] {
        m_window->select({inventoryId});
        m_window->details().showPage("inventory");
    });
    menu->addSeparator();
    menu->addAction(tr("&Add the selected machine"), this, [=, this] {
        if (const Document* machine = machineToActOn())
            addToInventory(m_window, *lab, *machine);
    });
    menu->addAction(tr("Add &files…"), this, [=, this] { askToAddFiles(m_window, *lab); });
    menu->addAction(tr("&Collect from hosts…"), this, [=, this] { (new CollectDialog(*lab, m_window))->show(); });
    menu->addAction(tr("&Merge a spreadsheet…"), this, [=, this] { askToMergeSheet(m_window, *lab); });
    menu->addAction(tr("&Unmatched spreadsheet rows…"), this,
                    [=, this] { (new WaitingRowsDialog(*lab, m_window))->show(); });
    menu->addAction(tr("&Rename the selected host…"), this, &Menus::askToRenameHost);
    menu->setEnabled(lab->isOpen());
    connect(lab, &Lab::changed, menu, [menu] { menu->setEnabled(true); });
}

void Menus::askToRenameHost()
{
    const DocumentId host = m_window->selections().first().document;
    if (host.kind != DocumentId::Kind::InventoryHost) {
        Q_EMIT m_workspace->failed(tr("Select one of the inventory's hosts first"));
        return;
    }
    askForText(m_window, tr("Rename host"), tr("New name:"), host.name,
               [this, host](const QString& name) { m_workspace->lab().rename(host.name, name); });
}

void Menus::askAndOpen()
{
    askForFiles(
        tr("Open snapshot"),
        tr("Snapshots, reports, recordings and other tools' output (*.json *.jsonl *.html *.xml *.txt *.csv *.log)"));
}

void Menus::askAndCheckBuild()
{
    askForFiles(tr("Check a program, library or wheel"), QString());
}

void Menus::askForFiles(const QString& title, const QString& filters)
{
    const QString folder = QFileInfo(m_settings->value(recentFiles).toStringList().value(0)).path();
    askForFilesToRead(m_window, title, filters, [this](const QString& file) { m_workspace->open(file); }, folder);
}

const Document* Menus::machineToActOn() const
{
    const Document* machine = m_window->selectedMachine();
    if (!machine)
        Q_EMIT m_workspace->failed(tr("Select a machine or one of its devices first"));
    else if (!machine->link().isLive())
        Q_EMIT m_workspace->failed(tr("%1 does not answer just now").arg(machine->name()));
    return machine && machine->link().isLive() ? machine : nullptr;
}

void Menus::saveSnapshot()
{
    const Document* machine = machineToActOn();
    if (!machine)
        return;
    const auto prepare = [snapshot = machine->snapshot]() -> MakeBytes {
        return [snapshot] { return writeSnapshot(withoutCommands(snapshot)); };
    };
    askAndSave(m_window, tr("Save snapshot"), fileStemOf(machine->snapshot), {{tr("Snapshots"), "json", prepare}});
}

void Menus::exportReport(Masking masking)
{
    const QList<Selection> selections = m_window->selections();
    const bool isWholeLab = selections.first().isInventory() || selections.first().isLiveLab();
    const Document* machine = isWholeLab ? nullptr : machineToActOn();
    if (!machine && !isWholeLab)
        return;
    const QString unnamed = "gpu-report";
    const QString stem = machine && selections.size() == 1 ? fileStemOf(machine->snapshot) : unnamed;
    auto* dialog = new ReportDialog(reportPartsFor(*m_workspace, selections), masking, m_window);
    connect(dialog, &ReportDialog::chosen, this, [=, this](const ReportOptions& options, Masking chosen) {
        askForFileToWrite(m_window, tr("Export report"), chosen == Masking::On ? unnamed : stem,
                          {{tr("Web pages"), "html"}}, [=, this](const QString& path, const FileForm&) {
                              saveReport(m_window, *m_workspace, path, selections, options, chosen);
                          });
    });
    dialog->open();
}

void Menus::rememberFile(const DocumentId& id)
{
    constexpr qsizetype kept = 10;
    if (id.kind != DocumentId::Kind::File)
        return;
    QStringList files = QStringList{id.name} + m_settings->value(recentFiles).toStringList();
    files.removeDuplicates();
    m_settings->setValue(recentFiles, files.mid(0, kept));
    listRecentFiles();
}

void Menus::listRecentFiles()
{
    m_recent->clear();
    for (const QString& path : m_settings->value(recentFiles).toStringList())
        m_recent->addAction(QString(path).replace(u'&', "&&"), this, [this, path] { m_workspace->open(path); });
    m_recent->setEnabled(!m_recent->isEmpty());
}

void Menus::showManual()
{
    auto* manual = m_window->findChild<ManualWindow*>();
    if (!manual)
        manual = new ManualWindow(m_window);
    manual->show();
    manual->raise();
    manual->activateWindow();
}

void Menus::showAbout()
{
    auto* box = new QMessageBox(QMessageBox::NoIcon, tr("About dieshot"), "dieshot " DIESHOT_VERSION,
                                QMessageBox::Close, m_window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setIconPixmap(theme::icon("dieshot").pixmap(64));
    box->setInformativeText(tr("Tells which GPUs you have, what they are doing, and whether they are as fast as they "
                               "should be. It only reads, and changes no setting.\n\n"
                               "Free software under the GNU General Public License, version 3 or later, without any "
                               "warranty. Built with Qt %1 and QCustomPlot.")
                                .arg(QLatin1StringView(qVersion())));
    box->setModal(false);
    box->show();
}

} // namespace dieshot
