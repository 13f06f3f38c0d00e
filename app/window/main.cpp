#include "app/common/console.h"
#include "app/common/files.h"
#include "app/window/startup.h"

#include <QApplication>

int main(int argc, char** argv)
{
    using namespace dieshot;
    return runMain([&] {
        const auto arguments = parseWindowArguments(std::span(argv, static_cast<size_t>(argc)).subspan(1));
        if (!arguments)
            return ExitStatus::Done;

        const QList<Snapshot> opened = loadFiles(arguments->files);

        // Without a display Qt would abort.
        if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                qEnvironmentVariableIsEmpty)) {
            if (arguments->screenshot.isEmpty())
                throw Fatal(ExitStatus::WorkFailed, "there is no display; dieshot-cli shows the same in a terminal");
            qputenv("QT_QPA_PLATFORM", "offscreen");
        }
        int onlyTheName = 1;
        const QApplication application(onlyTheName, argv);
        return runWindow(*arguments, opened);
    });
}
