#include "core/platform/files.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <QSaveFile>

#include <csignal>
#include <filesystem>
#include <unistd.h>

namespace dieshot::platform {
namespace {

/// Qt 6.4 ignores a failure of the flush that closing a file implies, and would commit half a file.
bool writeAndFlush(QFileDevice& file, const QByteArray& bytes)
{
    return file.write(bytes) == bytes.size() && file.flush();
}

/// Whether two paths lead to one file. That also works for a file that is yet to be made, such as a new store.
bool isSameFile(const QString& one, const QString& other)
{
    namespace fs = std::filesystem;
    const fs::path first = QFile::encodeName(one).toStdString();
    const fs::path second = QFile::encodeName(other).toStdString();
    std::error_code error;
    if (fs::exists(first, error)) // A terminal or a pipe can be both read and written.
        return fs::is_regular_file(first, error) && fs::equivalent(first, second, error);
    const auto resolved = [&](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path, error), error); };
    return !resolved(first).empty() && resolved(first) == resolved(second);
}

bool isSqliteDatabase(const QString& path)
{
    QFile file(path);
    return !isStream(path) && file.open(QIODevice::ReadOnly)
        && file.read(16) == QByteArrayView("SQLite format 3\0", 16);
}

std::unexpected<QString> writeFailure(const QString& path, QString cause)
{
    if (const QFileInfo target(path); target.isDir())
        cause = "it is a folder";
    else if (!target.dir().exists())
        cause = "its folder does not exist";
    return std::unexpected(QString("cannot write %1: %2").arg(path, cause));
}

} // namespace

bool isStream(const QString& path)
{
    // These may lead to a file that the shell has opened, such as a job's log.
    static const QRegularExpression inherited("^/(dev/(std(out|err)$|fd/)|proc/self/fd/)");
    const QFileInfo target(path);
    return target.exists() && !target.isDir() && (!target.isFile() || path.contains(inherited));
}

std::expected<void, QString> checkNotInUse(const QString& output, const QList<FileInUse>& inUse)
{
    const auto refusal = [&](const QString& role) {
        return std::unexpected(QString("will not write over %1: it is %2").arg(output, role));
    };
    if (output.isEmpty())
        return {};
    for (const auto& [path, role] : inUse) {
        if (!path.isEmpty() && isSameFile(output, path == "-" ? QString("/dev/stdin") : path))
            return refusal(role);
    }
    if (isSqliteDatabase(output))
        return refusal("a database");
    return {};
}

std::expected<void, QString> writeAtomically(const QString& path, const QByteArray& bytes, Readers readers)
{
    // With a limit on file size, fail the write rather than die and leave the temporary file behind.
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);

    if (path == "/dev/stdout") // Opened anew, it would not share its position with the shell.
        return writeStandardOutput(bytes);
    if (isStream(path)) {
        QFile stream(path);
        if (!stream.open(QIODevice::Append) || !writeAndFlush(stream, bytes))
            return writeFailure(path, stream.errorString());
        return {};
    }
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly))
        return writeFailure(path, file.errorString());
    if (readers == Readers::OwnerOnly) { // This fails on a FAT stick, which has no owners to keep apart.
        file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
        file.unsetError();
    }
    if (!writeAndFlush(file, bytes) || !file.commit())
        return writeFailure(path, file.errorString());
    return {};
}

std::expected<void, QString> createPrivate(const QString& path)
{
    std::ignore = std::signal(SIGXFSZ, SIG_IGN); // As above, a write past the size limit must fail and not kill us.
    const QFileInfo target(path);
    target.dir().mkpath(".");
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly | QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner) && !target.exists())
        return writeFailure(path, file.errorString());
    if (file.size() == 0 && target.isFile()) // Someone may have made it in advance.
        file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
    return {};
}

std::expected<void, QString> checkWritable(const QString& path)
{
    QSaveFile file(path);
    if (!isStream(path) && !file.open(QIODevice::WriteOnly))
        return writeFailure(path, file.errorString());
    return {};
}

std::expected<void, QString> writeStandardOutput(const QByteArray& bytes)
{
    const auto size = static_cast<size_t>(bytes.size());
    if ((std::fwrite(bytes.constData(), 1, size, stdout) == size && std::fflush(stdout) == 0) || errno == EPIPE)
        return {};
    return std::unexpected("cannot write to standard output: " + qt_error_string(errno));
}

QString onDisk(const QString& path)
{
    return path.startsWith(u':') ? "./" + path : path;
}

QStringList namesIn(const QString& folder)
{
    QStringList names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.toStdString(), error), end; !error && entry != end;
         entry.increment(error))
        names << QString::fromStdString(entry->path().filename().string());
    names.sort();
    return names;
}

bool standardOutputIsTerminal()
{
    return ::isatty(STDOUT_FILENO) != 0;
}

bool standardErrorIsTerminal()
{
    return ::isatty(STDERR_FILENO) != 0;
}

} // namespace dieshot::platform
