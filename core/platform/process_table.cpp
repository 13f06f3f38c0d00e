#include "core/platform/process_table.h"

#include "core/platform/files.h"

#include <QFile>
#include <QFileInfo>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <unistd.h>

namespace dieshot::platform {
namespace {

namespace fs = std::filesystem;

std::unexpected<Missing> hasGone()
{
    return failed("The process has ended, or is hidden from this user");
}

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
        return hasGone();
    const QFileInfo info(folder);
    return ProcessIdentity{QString::fromUtf8(name.readAll()).trimmed(),
                           info.owner().isEmpty() ? QString::number(info.ownerId()) : info.owner()};
}

Maybe<ProcessAccount> accountOf(const QString& processFolder)
{
    QFile file(processFolder + "/stat");
    const QByteArray line = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    // The name may hold anything, so the fields are counted from its end. proc(5) gives the first of them the number 3.
    const QByteArrayList fields = line.mid(line.lastIndexOf(')') + 2).split(' ');
    const auto field = [&](qsizetype number) { return fields[number - 3].toLongLong(); };
    constexpr qsizetype residentPagesField = 24;
    timespec sinceBoot{};
    if (fields.size() < residentPagesField - 2 || ::clock_gettime(CLOCK_BOOTTIME, &sinceBoot) != 0)
        return hasGone();
    const auto seconds
        = [](qint64 ticks) { return static_cast<double>(ticks) / static_cast<double>(::sysconf(_SC_CLK_TCK)); };
    const std::chrono::duration<double> now
        = std::chrono::seconds(sinceBoot.tv_sec) + std::chrono::nanoseconds(sinceBoot.tv_nsec);
    return ProcessAccount{.parent = field(4),
                          .cpuSeconds = seconds(field(14) + field(15)),
                          .ageSeconds = std::max(0.0, now.count() - seconds(field(22))),
                          .residentBytes = field(residentPagesField) * ::sysconf(_SC_PAGESIZE)};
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
    return command.isEmpty() ? hasGone() : Maybe<QString>(command);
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

bool isRunning(const QString& name, const QString& procRoot)
{
    return std::ranges::any_of(namesIn(procRoot), [&](const QString& pid) {
        QFile file(procRoot + u'/' + pid + "/comm");
        return pid.front().isDigit() && file.open(QIODevice::ReadOnly) && file.readAll().trimmed() == name.toUtf8();
    });
}

bool mayMonitorPerformance()
{
    constexpr quint64 adminOrPerfmon = (1ULL << 21U) | (1ULL << 38U);
    QFile status("/proc/self/status");
    const QString text = status.open(QIODevice::ReadOnly) ? QString::fromLatin1(status.readAll()) : QString();
    return (text.section("CapEff:", 1).section(u'\n', 0, 0).toULongLong(nullptr, 16) & adminOrPerfmon) != 0;
}

} // namespace dieshot::platform
