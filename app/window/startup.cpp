#include "app/window/startup.h"

#include "core/model/selection.h"
#include "core/platform/files.h"
#include "ui/detail_pane.h"
#include "ui/main_window.h"

#include <QApplication>
#include <QBuffer>

namespace dieshot {
namespace {

/// Keeps the window alive until `isDone`. False if the user closed it first.
bool runUntil(const MainWindow& window, const std::function<bool()>& isDone)
{
    while (window.isVisible() && !isDone())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return window.isVisible();
}

/// DEVICE counts over the opened files if there are any. Without a selector, the first that can run kernels, since a
/// server's console or a laptop's integrated GPU often comes before it; or else the first of all.
Selection findDevice(const Workspace& workspace, const QString& selector)
{
    const QList<Document> documents = workspace.documents().mid(workspace.documents().size() > 1 ? 1 : 0);
    QList<Snapshot> snapshots;
    for (const Document& document : documents)
        snapshots << document.snapshot;
    const QList<ListedDevice> devices = listDevices(snapshots);
    const auto able
        = std::ranges::find_if(devices, [](const ListedDevice& listed) { return canRunKernels(*listed.device); });
    const QString fallback = able == devices.end() ? devices.value(0).number : able->number;
    const auto chosen = selectDevice(devices, selector.isEmpty() ? fallback : selector);
    if (!chosen)
        throw Fatal(ExitStatus::BadInput, chosen.error());
    return {documents[chosen->snapshot - snapshots.constData()].path, chosen->device->id};
}

void applySelection(MainWindow& window, Workspace& workspace, const WindowArguments& arguments)
{
    for (const QString& selector : arguments.select)
        window.select(findDevice(workspace, selector));
    const bool pageNeedsDevice = !arguments.page.isEmpty() && !window.details().showPage(arguments.page);
    if (window.selection().deviceId.isEmpty() && (pageNeedsDevice || arguments.runsBenchmarks))
        window.select(findDevice(workspace, {}));
    window.details().showPage(arguments.page);
    if (arguments.runsBenchmarks) {
        if (const auto started = workspace.runBenchmarks({window.selection().deviceId}, arguments.benchmarks); !started)
            throw Fatal(ExitStatus::WorkFailed, "--bench: " + started.error());
    }
}

void saveScreenshot(MainWindow& window, const QString& path)
{
    QBuffer picture;
    window.grab().save(&picture, "PNG");
    if (const auto written = platform::writeAtomically(path, picture.data()); !written)
        throw Fatal(ExitStatus::WorkFailed, written.error());
}

} // namespace

ExitStatus runWindow(const WindowArguments& arguments, const QList<Snapshot>& opened)
{

    Workspace workspace(arguments.probe);
    for (qsizetype i = 0; i < opened.size(); ++i)
        workspace.add(arguments.files[i], opened[i]);
    MainWindow window(workspace);
    if (const QStringList pages = window.details().pageNames();
        !arguments.page.isEmpty() && !pages.contains(arguments.page))
        throw Fatal(ExitStatus::BadInput,
                    QString("--page: \"%1\" is not one of %2").arg(arguments.page, pages.join(", ")));
    window.select({workspace.documents().value(1).path});
    window.show();
    workspace.refresh(arguments.probe.deep);

    const bool awaitsDevices = arguments.files.isEmpty()
        && (!arguments.select.isEmpty() || !arguments.page.isEmpty() || arguments.runsBenchmarks);
    if (awaitsDevices && !runUntil(window, [&] { return !workspace.live().isProbing(); }))
        return ExitStatus::Done;
    applySelection(window, workspace, arguments);
    if (arguments.screenshot.isEmpty()) {
        QApplication::exec();
        return ExitStatus::Done;
    }

    runUntil(window, [&] { return !workspace.live().isProbing() && !workspace.isBenchmarking(); });
    constexpr int settleMilliseconds = 50; // For queued layouts and replots.
    QTimer delay;
    delay.setSingleShot(true);
    delay.start(settleMilliseconds + qRound(arguments.screenshotDelaySeconds * 1000));
    runUntil(window, [&] { return !delay.isActive(); });
    saveScreenshot(window, arguments.screenshot);
    return ExitStatus::Done;
}

} // namespace dieshot
