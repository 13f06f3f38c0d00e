#include "app/common/console.h"
#include "app/common/files.h"
#include "app/window/startup.h"

#include <QApplication>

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
        return runWindow(*arguments, opened);
    });
}
