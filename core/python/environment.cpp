#include "core/python/environment.h"

#include "core/platform/environment.h"
#include "core/platform/files.h"
#include "core/python/site.h"

#include <QDir>
#include <QRegularExpression>
#include <QVersionNumber>

namespace dieshot::python {
namespace {

QString folderAbove(const QString& path)
{
    return QFileInfo(path).path();
}

/// Such as "3.12", or "3.13t" for a build without the global lock; empty for any other name.
QString releaseInName(const QString& name)
{
    static const QRegularExpression form(R"(^python(\d\.\d+t?)\z)");
    return form.match(name).captured(1);
}

QString releaseOfInterpreter(const QString& interpreter)
{
    return releaseInName(QFileInfo(QFileInfo(interpreter).canonicalFilePath()).fileName());
}

/// `stated` if the prefix has a folder for that release, or else the newest release that it has one for.
QString releaseUnder(const QString& prefix, const QString& stated)
{
    QString newest;
    for (const QString& name : platform::namesIn(prefix + "/lib") + platform::namesIn(prefix + "/lib64")) {
        const QString release = releaseInName(name);
        if (!release.isEmpty() && release == stated)
            return stated;
        if (QVersionNumber::fromString(release) > QVersionNumber::fromString(newest))
            newest = release;
    }
    return newest;
}

QStringList foldersUnder(const QString& prefix, const QString& release)
{
    QStringList folders;
    // The distributions' own Python keeps what pip installs below /usr/local.
    for (const QString& root : prefix == "/usr" ? QStringList{"/usr/local", "/usr"} : QStringList{prefix}) {
        for (const char* form :
             {"/lib64/python%1/site-packages", "/lib/python%1/site-packages", "/lib/python%1/dist-packages"})
            folders << root + QString::fromLatin1(form).arg(release);
    }
    return folders << prefix + "/lib/python3/dist-packages";
}

QStringList userFolders(const QString& release)
{
    if (!qEnvironmentVariableIsEmpty("PYTHONNOUSERSITE"))
        return {};
    return {platform::foldersOf("PYTHONUSERBASE").value(0, QDir::homePath() + "/.local") + "/lib/python" + release
            + "/site-packages"};
}

QString settingIn(const QString& configuration, const QString& name)
{
    return QRegularExpression(u'^' + name + R"([ \t]*=(.*))", QRegularExpression::MultilineOption)
        .match(configuration)
        .captured(1)
        .trimmed();
}

QStringList foldersOfVirtualEnvironment(const QString& prefix)
{
    const QString configuration = QString::fromUtf8(startOfFile(prefix + "/pyvenv.cfg"));
    const QString release = releaseUnder(prefix, settingIn(configuration, "version(?:_info)?").section(u'.', 0, 1));
    QStringList folders = foldersUnder(prefix, release);
    const QString home = settingIn(configuration, "home");
    if (settingIn(configuration, "include-system-site-packages").toLower() == "true" && home.startsWith(u'/'))
        folders << userFolders(release) << foldersUnder(folderAbove(QFileInfo(home).canonicalFilePath()), release);
    return folders;
}

/// Empty where the folder is no prefix of a Python.
QStringList foldersOfPrefix(const QString& prefix, const QString& interpreter)
{
    if (QFileInfo::exists(prefix + "/pyvenv.cfg"))
        return foldersOfVirtualEnvironment(prefix);
    const QString release = releaseUnder(prefix, releaseOfInterpreter(interpreter));
    return release.isEmpty() ? QStringList() : userFolders(release) + foldersUnder(prefix, release);
}

QStringList foldersOfInterpreter(QString interpreter)
{
    QString prefix = folderAbove(folderAbove(interpreter));
    if (folderAbove(interpreter).endsWith(u"/shims")) { // pyenv names the real one in a variable or a file.
        const QString chosen
            = qEnvironmentVariable("PYENV_VERSION", QString::fromUtf8(startOfFile(prefix + "/version")));
        prefix += "/versions/" + chosen.section(QRegularExpression(R"([:\s])"), 0, 0);
        interpreter = prefix + "/bin/python3";
    } else if (!QFileInfo::exists(prefix + "/pyvenv.cfg")) {
        // A virtual environment's interpreter is a link too, but that one belongs where the link is.
        prefix = folderAbove(folderAbove(QFileInfo(interpreter).canonicalFilePath()));
    }
    return foldersOfPrefix(prefix, interpreter);
}

/// The folders that the `.pth` files add. Their lines of code are left alone.
QStringList foldersAddedTo(const QString& site)
{
    QStringList folders;
    for (const QString& name : platform::namesIn(site)) {
        if (!name.endsWith(u".pth"))
            continue;
        for (const QString& line : QString::fromUtf8(startOfFile(site + u'/' + name)).split(u'\n')) {
            if (!line.trimmed().isEmpty() && !line.startsWith(u'#') && !line.startsWith(u"import"))
                folders << QDir(site).filePath(line.trimmed());
        }
    }
    return folders;
}

QStringList searchOrder(const QStringList& sites)
{
    QStringList folders = platform::foldersOf("PYTHONPATH");
    for (const QString& site : sites)
        folders << site << foldersAddedTo(site);
    for (QString& folder : folders)
        folder = QFileInfo(folder).canonicalFilePath();
    folders.removeAll(QString());
    folders.removeDuplicates();
    return folders;
}

} // namespace

std::expected<QStringList, QString> packageFoldersOf(const QString& path)
{
    const QFileInfo given(platform::onDisk(path));
    if (!given.exists())
        return std::unexpected(path + ": No such file or folder");
    const QString whole = QDir::cleanPath(given.absoluteFilePath());
    QStringList sites;
    if (given.isDir())
        sites = foldersOfPrefix(whole, whole + "/bin/python3");
    else if (given.fileName().startsWith(u"python"))
        sites = foldersOfInterpreter(whole);
    if (sites.isEmpty() && !Site::onDisk(whole).distributions.isEmpty())
        sites << whole;
    if (sites.isEmpty())
        return std::unexpected(path + " is not a Python environment; give an environment's folder or its interpreter");
    return searchOrder(sites);
}

QStringList activePackageFolders()
{
    QStringList candidates = platform::foldersOf("VIRTUAL_ENV") + platform::foldersOf("CONDA_PREFIX");
    for (const QString& folder : platform::foldersOf("PATH"))
        candidates << folder + "/python3";
    for (const QString& candidate : std::as_const(candidates)) {
        if (const auto folders = packageFoldersOf(candidate))
            return *folders;
    }
    return {};
}

} // namespace dieshot::python
