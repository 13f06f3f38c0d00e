#include "core/platform/process_table.h"

#include <QFile>
#include <QFileInfo>

#include <filesystem>

namespace dieshot::platform {
namespace {

namespace fs = std::filesystem;

QString linkTarget(const fs::path& link)
{
    std::error_code ignored;
    return QString::fromStdString(fs::read_symlink(link, ignored).string());
}

bool sharesHostNumbering(const QString& procRoot)
{
    // The kernel gives its first PID namespace this fixed inode number.
    return linkTarget((procRoot + "/self/ns/pid").toStdString()) == "pid:[4026531836]";
}

} // namespace

Maybe<ProcessIdentity> identifyProcess(qint64 pid, const QString& deviceFilePrefix, const QString& procRoot)
{
    const QString folder = procRoot + u'/' + QString::number(pid);
    if (!sharesHostNumbering(procRoot) && descriptorsOpenOn(folder, deviceFilePrefix).isEmpty())
        return std::unexpected(Missing{Absence::Denied, "outside this container"});

    QFile name(folder + "/comm");
    if (!name.open(QIODevice::ReadOnly))
        return failed("The process has ended, or is hidden from this user");
    const QFileInfo info(folder);
    return ProcessIdentity{QString::fromUtf8(name.readAll()).trimmed(),
                           info.owner().isEmpty() ? QString::number(info.ownerId()) : info.owner()};
}

Maybe<QString> commandOf(qint64 pid, const QString& name)
{
    const auto read = [&](const QString& part) {
        constexpr qint64 longest = 1024;
        QFile file(QString("/proc/%1/%2").arg(pid).arg(part));
        return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.read(longest).replace('\0', ' ')).trimmed()
                                              : QString();
    };
    const QString command = read("comm") == name ? read("cmdline") : QString();
    return command.isEmpty() ? failed("The process has ended, or is hidden from this user") : Maybe<QString>(command);
}

QStringList descriptorsOpenOn(const QString& processFolder, const QString& pathPrefix)
{
    QStringList numbers;
    std::error_code error;
    for (fs::directory_iterator entry((processFolder + "/fd").toStdString(), error), end; !error && entry != end;
         entry.increment(error)) {
        if (linkTarget(entry->path()).startsWith(pathPrefix))
            numbers << QString::fromStdString(entry->path().filename().string());
    }
    return numbers;
}

bool mayMonitorPerformance()
{
    constexpr quint64 adminOrPerfmon = (1ULL << 21U) | (1ULL << 38U);
    QFile status("/proc/self/status");
    const QString text = status.open(QIODevice::ReadOnly) ? QString::fromLatin1(status.readAll()) : QString();
    return (text.section("CapEff:", 1).section(u'\n', 0, 0).toULongLong(nullptr, 16) & adminOrPerfmon) != 0;
}

} // namespace dieshot::platform
