#include "app/common/console.h"
#include "app/common/files.h"
#include "app/window/startup.h"

#include <QApplication>
#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>

namespace {

/// Qt aborts, after advice to reinstall, when it cannot reach the display.
void explainFailedStart(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message)
{
    static QString firstComplaint;
    if (firstComplaint.isEmpty())
        firstComplaint = message.trimmed();
    if (type != QtFatalMsg)
        return;
    dieshot::tell("the window cannot open: " + firstComplaint + "; dieshot-cli shows the same in a terminal");
    std::_Exit(static_cast<int>(dieshot::ExitStatus::WorkFailed));
}

/// Qt's own, and ours from the data folders, such as ~/.local/share/dieshot/translations/dieshot_de.qm.
void installTranslations()
{
    const auto install = [](const QString& name, const QString& folder) {
        auto* translator = new QTranslator(QCoreApplication::instance());
        return translator->load(QLocale(), name, "_", folder) && QCoreApplication::installTranslator(translator);
    };
    const QString folder = QStandardPaths::locate(QStandardPaths::GenericDataLocation, "dieshot/translations",
                                                  QStandardPaths::LocateDirectory);
    if (!folder.isEmpty() && install("dieshot", folder)) // Qt's alone would mix two languages.
        install("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
}

} // namespace

int main(int argc, char** argv)
{
    using namespace dieshot;
    return runMain([&] {
        const auto arguments = parseWindowArguments(std::span(argv, static_cast<size_t>(argc)).subspan(1));
        if (!arguments)
            return ExitStatus::Done;

        const QList<Snapshot> opened = loadFiles(arguments->files);

        if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                qEnvironmentVariableIsEmpty)) {
            if (arguments->screenshot.isEmpty())
                throw Fatal(ExitStatus::WorkFailed, "there is no display; dieshot-cli shows the same in a terminal");
            qputenv("QT_QPA_PLATFORM", "offscreen");
        }
        int onlyTheName = 1;
        qInstallMessageHandler(explainFailedStart);
        const QApplication application(onlyTheName, argv);
        qInstallMessageHandler(nullptr);
        installTranslations();
        return runWindow(*arguments, opened);
    });
}
