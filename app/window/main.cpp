#include "app/common/console.h"
#include "app/common/files.h"
#include "app/window/startup.h"
#include "core/compat/inspect.h"
#include "core/platform/environment.h"

#include <QApplication>
#include <QFileInfo>
#include <QFontDatabase>
#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>

namespace {

/// Qt aborts, after advice to reinstall, when it cannot reach the display.
void explainFailedStart(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message)
{
    static QString firstComplaint;
    if (firstComplaint.isEmpty() && !message.startsWith(u"Detected locale")) // Qt's switch to UTF-8 is no fault.
        firstComplaint = message.trimmed();
    if (type != QtFatalMsg)
        return;
    dieshot::tell("the window cannot open: " + firstComplaint + "; dieshot-cli shows the same in a terminal");
    std::_Exit(static_cast<int>(dieshot::ExitStatus::WorkFailed));
}

/// The relocatable archive brings a font, for a machine that has none. Qt lists its generic families even there.
void fallBackOnBundledFont()
{
    const QString path = QApplication::applicationDirPath() + "/../share/dieshot/DejaVuSans.ttf";
    const QStringList generic{"Monospace", "Sans Serif", "Serif"};
    const auto isGeneric = [&](const QString& family) { return generic.contains(family); };
    if (!QFileInfo::exists(path) || !std::ranges::all_of(QFontDatabase::families(), isGeneric))
        return;
    QFont font = QApplication::font();
    font.setFamilies(QFontDatabase::applicationFontFamilies(QFontDatabase::addApplicationFont(path)));
    QApplication::setFont(font);
}

/// Reads those of the paths that are programs, libraries or the like, and leaves the others.
QList<dieshot::compat::Build> takeBuilds(QStringList& paths)
{
    using namespace dieshot;
    QList<compat::Build> builds;
    for (const QString& path : std::exchange(paths, {})) {
        if (!compat::looksLikeBuild(path))
            paths << path;
        else if (const auto build = compat::inspect(path))
            builds << *build;
        else
            reject(build.error());
    }
    return builds;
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
    platform::keepLoaderOutOfTheCurrentFolder(argv);
    return runMain([&] {
        const auto arguments = parseWindowArguments(std::span(argv, static_cast<size_t>(argc)).subspan(1));
        if (!arguments)
            return ExitStatus::Done;

        QStringList paths = arguments->files;
        const QList<compat::Build> builds = takeBuilds(paths);
        const QList<LoadedFile> files = loadFiles(paths, arguments->encoding);

        if (!platform::hasDisplay()) {
            if (arguments->screenshot.isEmpty())
                throw Fatal(ExitStatus::WorkFailed, "there is no display; dieshot-cli shows the same in a terminal");
            qputenv("QT_QPA_PLATFORM", "offscreen");
        }
        int onlyTheName = 1;
        qInstallMessageHandler(explainFailedStart);
        const QApplication application(onlyTheName, argv);
        qInstallMessageHandler(nullptr);
        installTranslations();
        QApplication::setDesktopFileName("org.dieshot.dieshot");
        fallBackOnBundledFont();
        return runWindow(*arguments, files, builds);
    });
}
