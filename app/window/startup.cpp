#include "app/window/startup.h"

#include "core/inventory/query/past.h"
#include "core/model/device_list.h"
#include "core/platform/files.h"
#include "ui/shell/detail_pane.h"
#include "ui/shell/host_actions.h"
#include "ui/shell/main_window.h"
#include "ui/shell/preferences_dialog.h"

#include <QApplication>
#include <QBuffer>
#include <QSettings>
#include <QStandardPaths>
#include <QWindow>

namespace dieshot {
namespace {

/// Keeps the window alive until `isDone`. False if the user closed it first.
bool runUntil(const MainWindow& window, const std::function<bool()>& isDone)
{
    while (window.isVisible() && !isDone())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return window.isVisible();
}

/// DEVICE counts over the opened files and the other hosts if there are any. Without a selector, the first that can run
/// kernels, since a server's console or a laptop's integrated GPU often comes before it; or else the first of all.
Selection findDevice(const Workspace& workspace, const QString& selector)
{
    QList<Document> documents = workspace.documents();
    documents.removeIf(
        [](const Document& document) { return document.id.kind == DocumentId::Kind::Scan || document.build; });
    if (documents.size() > 1)
        documents.removeFirst();
    QList<Snapshot> snapshots;
    for (const Document& document : documents)
        snapshots << document.snapshot;
    const DeviceList devices(snapshots);
    const QList<DeviceRef>& all = devices.all();
    if (selector.isEmpty() && !all.isEmpty()) {
        const auto able
            = std::ranges::find_if(all, [&](const DeviceRef& ref) { return canRunKernels(devices.device(ref)); });
        const DeviceRef& first = able == all.end() ? all.first() : *able;
        return {documents[first.machine].id, first.id};
    }
    const auto chosen = devices.select(selector);
    if (!chosen)
        reject(chosen.error());
    return {documents[chosen->machine].id, chosen->id};
}

/// A device, `inventory`, or the inventory's `CARD@DATE` or `HOST@DATE`.
Selection findSelection(Workspace& workspace, const QString& selector)
{
    if (selector == "inventory")
        return {inventoryId};
    if (!selector.contains(u'@'))
        return findDevice(workspace, selector);

    QEventLoop loop;
    std::expected<Selection, QString> found = std::unexpected(QString("the window was closed"));
    QObject::connect(&workspace, &Workspace::picked, &loop, [&](const QList<Selection>& picked) {
        found = picked.first();
        loop.quit();
    });
    QObject::connect(&workspace, &Workspace::failed, &loop, [&](const QString& message) {
        found = std::unexpected(message);
        loop.quit();
    });
    const auto [name, until] = inventory::splitDated(selector);
    workspace.openStored(workspace.lab().scansOf(name, until));
    loop.exec();
    if (!found)
        reject(found.error());
    return *found;
}

void applySelection(MainWindow& window, Workspace& workspace, const WindowArguments& arguments)
{
    QList<Selection> selections;
    if (arguments.select.isEmpty() && (arguments.page == "inventory" || arguments.page == "totals"))
        selections << Selection{inventoryId};
    if (arguments.page == "lab")
        selections << Selection{liveLabId};
    for (const QString& selector : arguments.select) {
        if (const Selection selection = findSelection(workspace, selector); !selections.contains(selection))
            selections << selection;
    }
    if (arguments.page.startsWith(u"compare") && selections.size() < 2)
        window.compareAllGpus();
    else if (!selections.isEmpty())
        window.selectAll(selections);
    const bool pageNeedsDevice = !arguments.page.isEmpty() && !window.details().showPage(arguments.page);
    if (pageNeedsDevice && selections.size() > 1)
        reject(QString("--page %1 does not suit several devices").arg(arguments.page));
    if (window.selections().first().deviceId.isEmpty() && (pageNeedsDevice || arguments.runsBenchmarks))
        window.select(findDevice(workspace, {}));
    window.details().showPage(arguments.page);
    if (arguments.runsBenchmarks) {
        QStringList ids;
        for (const Selection& selection : window.selections()) {
            if (selection.document == DocumentId())
                ids << selection.deviceId;
        }
        if (const auto started = workspace.thisMachine().machine().startBenchmarks(ids, arguments.benchmarks); !started)
            throw Fatal(ExitStatus::WorkFailed, "--bench: " + started.error());
    }
}

/// Starting the workers earlier would delay the first paint. A window that opens minimised is not waited for.
void awaitFirstPaint(const MainWindow& window)
{
    QTimer patience;
    patience.setSingleShot(true);
    patience.start(std::chrono::milliseconds(250));
    runUntil(window, [&] { return window.windowHandle()->isExposed() || !patience.isActive(); });
}

QString settingsPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/dieshot/window.ini";
}

void saveScreenshot(MainWindow& window, const QString& path)
{
    QBuffer picture;
    window.grab().save(&picture, "PNG");
    if (const auto written = platform::writeAtomically(path, picture.data()); !written)
        throw Fatal(ExitStatus::WorkFailed, written.error());
}

} // namespace

ExitStatus runWindow(const WindowArguments& arguments, const QList<LoadedFile>& files,
                     const QList<compat::Build>& builds)
{
    // A picture must not depend on the settings that the user last left, nor change them.
    QSettings settings(arguments.screenshot.isEmpty() ? settingsPath() : QString(), QSettings::IniFormat);
    Workspace workspace(arguments.probe);
    workspace.lab().open(inventory::Address::parse(arguments.database));
    workspace.history().setOn(PreferencesDialog::keepsHistory(QSettings(settingsPath(), QSettings::IniFormat)));
    MainWindow window(workspace, settings);
    for (const compat::Build& build : builds)
        workspace.add(build);
    for (const LoadedFile& file : files)
        Q_EMIT workspace.opened(workspace.add(file.path, file.machines));
    if (const auto isFree = platform::checkNotInUse(arguments.screenshot, workspace.filesInUse()); !isFree)
        reject(isFree.error());
    if (!arguments.theme.isEmpty())
        window.appearance().choose(arguments.theme);
    if (const QStringList pages = window.details().pageNames();
        !arguments.page.isEmpty() && !pages.contains(arguments.page))
        reject(QString("--page: \"%1\" is not one of %2").arg(arguments.page, pages.join(", ")));
    window.hosts().setSshConfig(arguments.hosts.sshConfig);
    workspace.addHosts(arguments.hosts.hosts(arguments.database), arguments.hosts.sshConfig);
    // The remembered hosts come later where they would change what --select and --page mean.
    const bool namesWhatToShow = !arguments.select.isEmpty() || arguments.runsBenchmarks
        || (!arguments.page.isEmpty() && arguments.page != "lab");
    if (!arguments.hosts.areGiven() && !namesWhatToShow)
        window.hosts().connectRemembered();
    const bool showsTheLab = arguments.files.isEmpty() && workspace.hostCount() > 0 && !namesWhatToShow;
    window.select({showsTheLab ? liveLabId : workspace.documents().value(1).id});
    window.show();
    awaitFirstPaint(window);
    workspace.refresh(arguments.probe.deep);

    const bool comparesAll = arguments.page.startsWith(u"compare") && arguments.select.size() < 2;
    const bool awaitsDevices = (files.isEmpty() || comparesAll) && namesWhatToShow;
    const auto haveAllAnswered = [&] {
        return std::ranges::none_of(workspace.sessions(),
                                    [](const auto& session) { return session->machine().isProbing(); });
    };
    if (awaitsDevices && !runUntil(window, haveAllAnswered))
        return ExitStatus::Done;
    applySelection(window, workspace, arguments);
    if (arguments.screenshot.isEmpty()) {
        if (arguments.files.isEmpty())
            window.reopenFiles();
        if (!arguments.hosts.areGiven() && namesWhatToShow)
            window.hosts().connectRemembered();
        QApplication::exec();
        return ExitStatus::Done;
    }

    runUntil(window, [&] {
        return haveAllAnswered() && !workspace.thisMachine().machine().isBenchmarking()
            && workspace.thisMachine().monitoring().history().latest() > 0;
    });
    runUntil(window,
             [&] { return !workspace.lab().isBusy() && !workspace.thisMachine().monitoring().isLoadingPast(); });
    if (!arguments.database.isEmpty() && !workspace.lab().trouble().isEmpty())
        reject(workspace.lab().trouble());
    constexpr int settleMilliseconds = 50; // For queued layouts and replots.
    QTimer delay;
    delay.setSingleShot(true);
    delay.start(settleMilliseconds + qRound(arguments.screenshotDelaySeconds * 1000));
    runUntil(window, [&] { return !delay.isActive(); });
    saveScreenshot(window, arguments.screenshot);
    return ExitStatus::Done;
}

} // namespace dieshot
