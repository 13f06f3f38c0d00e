#include "ui/shell/main_window.h"

#include "core/compare/comparison.h"
#include "core/importers/examples.h"
#include "ui/base/saving.h"
#include "ui/base/theme.h"
#include "ui/shell/detail_pane.h"
#include "ui/shell/device_tree.h"
#include "ui/shell/host_actions.h"
#include "ui/shell/menus.h"
#include "ui/shell/preferences_dialog.h"
#include "ui/widgets/banner.h"

#include <QApplication>
#include <QDropEvent>
#include <QFileInfo>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QSettings>
#include <QShortcut>
#include <QSplitter>
#include <QStatusBar>
#include <QVBoxLayout>
#include <QWindow>

namespace dieshot {
namespace {

const QString openFilesKey = QStringLiteral("files/open");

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

MainWindow::MainWindow(Workspace& workspace, QSettings& settings)
    : m_workspace(&workspace),
      m_settings(&settings),
      m_appearance(m_desktop),
      m_search(new QLineEdit),
      m_tree(new DeviceTree(workspace)),
      m_messages(new Banner(Panel::Tone::Caution, true)),
      m_details(new DetailPane(workspace)),
      m_hosts(new HostActions(*this, workspace, settings)),
      m_preferences(new PreferencesDialog(workspace, m_appearance, settings, this)),
      m_splitter(new QSplitter),
      m_recording(theme::label(theme::TextRole::Dim))
{
    setWindowTitle("dieshot");
    setWindowIcon(theme::icon("dieshot"));
    setAcceptDrops(true);
    m_search->setPlaceholderText(tr("Search devices and this page"));
    m_search->setAccessibleName(tr("Search"));
    m_search->setClearButtonEnabled(true);
    m_search->setAcceptDrops(false);
    new QShortcut(Qt::Key_Escape, m_search, m_search, &QLineEdit::clear, Qt::WidgetShortcut);

    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(stacked(m_search, m_tree, {10, 10, 4, 0}));
    m_splitter->addWidget(stacked(m_messages, m_details, {8, 10, 12, 0}));
    m_splitter->setStretchFactor(1, 1);
    m_splitter->setSizes({270, 1010});
    setCentralWidget(m_splitter);
    statusBar()->addPermanentWidget(m_recording);
    resize(1280, 720);

    restoreGeometry(settings.value("window/geometry").toByteArray());
    m_splitter->restoreState(settings.value("window/splitter").toByteArray());
    m_details->restore(settings);
    new Menus(*this, workspace, settings);

    listen();
    present();
    m_tree->setFocus();
}

void MainWindow::showPreferences()
{
    m_preferences->show();
    m_preferences->raise();
    m_preferences->activateWindow();
}

void MainWindow::reopenFiles()
{
    for (const QString& path : m_settings->value(openFilesKey).toStringList())
        m_workspace->reopen(path);
}

void MainWindow::listen()
{
    connect(m_workspace, &Workspace::changed, this, &MainWindow::presentIfSeen);
    connect(m_workspace, &Workspace::failed, this, &MainWindow::tell);
    connect(m_workspace, &Workspace::opened, this, [this](const DocumentId& id) { select({id}); });
    connect(m_tree, &DeviceTree::chosen, this, &MainWindow::selectAll);
    connect(m_workspace, &Workspace::picked, this, &MainWindow::selectAll);
    connect(&m_workspace->lab(), &Lab::told, this,
            [this](const QString& news) { statusBar()->showMessage(news, 15000); });
    connect(m_search, &QLineEdit::textChanged, this, &MainWindow::search);
    connect(m_search, &QLineEdit::returnPressed, m_tree, qOverload<>(&QWidget::setFocus));
    connect(m_tree, &DeviceTree::hostMenuOpening, m_hosts, &HostActions::addActionsOn);
    connect(m_details, &DetailPane::hostsWanted, m_hosts, &HostActions::askToAdd);
    connect(m_details, &DetailPane::preferencesWanted, this, &MainWindow::showPreferences);
    connect(m_details, &DetailPane::chosen, this, &MainWindow::select);
    connect(m_details, &DetailPane::examplesWanted, this, &MainWindow::openExamples);
    connect(m_details, &DetailPane::deviceChosen, this,
            [this](const QString& deviceId) { select({m_selections.first().document, deviceId}); });

    connect(m_workspace, &Workspace::told, this,
            [this](const QString& news) { tell(QTime::currentTime().toString("HH:mm:ss  ") + news); });
    connect(m_workspace, &Workspace::alerted, this, [this](const QString& text) {
        m_desktop.notify(text);
        statusBar()->showMessage(QTime::currentTime().toString("HH:mm:ss  ") + text);
        QApplication::alert(this);
    });
    connect(m_workspace, &Workspace::recordingChanged, this, [this] {
        QStringList files;
        for (const auto& session : m_workspace->sessions())
            files << QFileInfo(session->monitoring().recordingPath()).fileName();
        files.removeAll(QString());
        m_recording->setText(files.isEmpty() ? QString() : tr("● Recording to %1").arg(files.join(", ")));
    });
}

void MainWindow::selectAll(const QList<Selection>& selections)
{
    m_wanted = selections;
    if (m_wanted.size() > 1)
        m_wanted.removeIf([](const Selection& each) { return !each.document.isMachine(); });
    if (m_wanted.isEmpty())
        m_wanted = selections.mid(0, 1);
    m_workspace->lab().fetch(m_wanted, this, [this, fetched = m_wanted] {
        if (fetched != m_wanted)
            return;
        m_selections = fetched;
        present();
    });
}

void MainWindow::compareAllGpus()
{
    const auto allGpus = [this] {
        QList<Selection> gpus;
        for (const Document& document : m_workspace->documents()) {
            for (const Device* gpu : document.snapshot.devicesOf(DeviceKind::Gpu)) {
                if (gpu->status() != DeviceStatus::Unread)
                    gpus << Selection{document.id, gpu->id};
            }
        }
        return gpus;
    };
    if (allGpus().size() < 2)
        addExamples();
    if (allGpus().size() > Comparison::mostColumns)
        tell(tr("Only the first %1 of %2 GPUs are compared").arg(Comparison::mostColumns).arg(allGpus().size()));
    selectAll(allGpus().mid(0, Comparison::mostColumns));
}

void MainWindow::openExamples()
{
    addExamples();
    const Document* first = m_workspace->document(DocumentId::ofPath(examplePaths().first()));
    select({first->id, first->snapshot.devices.first().id});
}

/// The examples are in the program itself, so reading them cannot block.
void MainWindow::addExamples()
{
    for (const QString& path : examplePaths())
        m_workspace->add(path, openFile(path).value());
}

void MainWindow::openDropped(const QMimeData& dropped)
{
    QList<QUrl> urls = dropped.urls();
    if (const QString text = dropped.text().trimmed();
        urls.isEmpty() && (text.startsWith(u'/') || text.startsWith(u"file://"))) {
        for (const QString& line : text.split(u'\n'))
            urls << (line.startsWith(u'/') ? QUrl::fromLocalFile(line.trimmed()) : QUrl(line.trimmed()));
    }
    for (const QUrl& url : std::as_const(urls)) {
        if (url.isLocalFile())
            m_workspace->open(url.toLocalFile());
        else
            tell(tr("%1 is not a file on this machine").arg(url.toDisplayString()));
    }
    if (urls.isEmpty() && dropped.text().trimmed().isEmpty())
        tell(tr("There is neither a file nor text to paste"));
    else if (urls.isEmpty())
        m_workspace->openPasted(dropped.text().toUtf8());
}

void MainWindow::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

const Document* MainWindow::selectedMachine() const
{
    const Document* document = m_workspace->document(m_selections.first().document);
    return document && document->id.isMachine() ? document : nullptr;
}

void MainWindow::present()
{
    m_isBehind = false;
    const DocumentId firstId = m_selections.value(0).document;
    m_selections.removeIf([this](const Selection& selection) {
        const Document* document = m_workspace->document(selection.document);
        return !document || (!selection.deviceId.isEmpty() && !document->snapshot.device(selection.deviceId));
    });
    if (m_selections.isEmpty())
        m_selections << Selection{m_workspace->document(firstId) ? firstId : DocumentId()};
    m_workspace->setLookedAt(m_selections.first().document);
    const QString searched = m_search->text().trimmed();
    m_isFoundInTree = m_tree->present(m_selections, searched);
    m_details->present(m_selections, searched, m_isFoundInTree ? WithoutMatch::ShowAll : WithoutMatch::ShowNothing);
}

void MainWindow::presentIfSeen()
{
    m_isBehind = !isVisible() || isMinimized() || !windowHandle()->isExposed();
    if (!m_isBehind) {
        present();
        return;
    }
    for (const auto& session : m_workspace->sessions())
        session->monitoring().setShowsExpensiveReadings(false);
}

void MainWindow::search()
{
    present();
    if (!m_search->text().trimmed().isEmpty() && !m_isFoundInTree && !m_details->canBeSearched())
        m_details->showPage("properties");
}

void MainWindow::tell(const QString& message)
{
    m_messages->addMessage(message);
}

bool MainWindow::event(QEvent* event)
{
    if (event->type() == SavedEvent::kind) {
        const auto* saved = static_cast<SavedEvent*>(event);
        if (saved->error.isEmpty())
            statusBar()->showMessage(tr("Saved %1").arg(saved->path), 8000);
        else
            tell(saved->error);
    } else if (event->type() == FilesInUseEvent::kind) {
        static_cast<FilesInUseEvent*>(event)->files = m_workspace->filesInUse();
    } else if (event->type() == QEvent::Show) {
        windowHandle()->installEventFilter(this);
    }
    return QMainWindow::event(event);
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event)
{
    if ((event->type() == QEvent::Expose || event->type() == QEvent::WindowStateChange) && m_isBehind)
        QMetaObject::invokeMethod(this, &MainWindow::presentIfSeen, Qt::QueuedConnection);
    return QMainWindow::eventFilter(watched, event);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_settings->setValue("window/geometry", saveGeometry());
    m_settings->setValue("window/splitter", m_splitter->saveState());
    m_details->remember(*m_settings);
    QStringList files;
    for (const Document& document : m_workspace->documents()) {
        // Standard input and a pipe cannot be read again.
        if (document.id.hasFile() && !files.contains(document.id.name) && !platform::isStream(document.id.name))
            files << document.id.name;
    }
    m_settings->setValue(openFilesKey, files);
    QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (event->mimeData()->hasUrls() || event->mimeData()->hasText()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction); // After a move the source would delete its file.
    event->accept();
    openDropped(*event->mimeData());
}

} // namespace dieshot
