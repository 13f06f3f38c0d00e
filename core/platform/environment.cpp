#include "core/platform/environment.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <unistd.h>

namespace dieshot::platform {
namespace {

constexpr const char* loaderPath = "LD_LIBRARY_PATH";

QStringList entriesOf(const char* variable)
{
    // The loader, unlike a shell, also splits its path at semicolons.
    const QRegularExpression separator(QByteArrayView(variable) == loaderPath ? QString("[:;]") : QString(":"));
    return qEnvironmentVariableIsEmpty(variable) ? QStringList() : qEnvironmentVariable(variable).split(separator);
}

} // namespace

QStringList foldersOf(const char* variable)
{
    QStringList folders;
    for (const QString& entry : entriesOf(variable)) {
        if (entry.startsWith(u'/'))
            folders << QDir::cleanPath(entry);
    }
    return folders;
}

bool loaderPathHasRelativeEntry()
{
    return entriesOf(loaderPath).size() != foldersOf(loaderPath).size();
}

void keepLoaderOutOfTheCurrentFolder(char** argv)
{
    constexpr const char* keptPath = "DIESHOT_USERS_LIBRARY_PATH";
    if (!qEnvironmentVariableIsSet(keptPath)) {
        if (!loaderPathHasRelativeEntry())
            return;
        qputenv(keptPath, qgetenv(loaderPath));
        qputenv(loaderPath, QFile::encodeName(foldersOf(loaderPath).join(u':')));
        ::execv(QFile::encodeName(ownProgram()).constData(), argv);
    }
    qputenv(loaderPath, qgetenv(keptPath));
    qunsetenv(keptPath);
}

QString ownProgram()
{
    return QFileInfo("/proc/self/exe").symLinkTarget();
}

bool hasDisplay()
{
    return !std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                qEnvironmentVariableIsEmpty);
}

} // namespace dieshot::platform
