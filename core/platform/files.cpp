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

constexpr qint64 largestInputMiB = 64;

/// Qt 6.4 ignores a failure of the flush that closing a file implies, and would commit half a file.
bool writeAndFlush(QFileDevice& file, const QByteArray& bytes, QIODevice::OpenMode mode = QIODevice::WriteOnly)
{
    return file.open(mode) && file.write(bytes) == bytes.size() && file.flush();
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

std::expected<void, QString> checkInputSize(const QByteArray& bytes)
{
    if (bytes.size() > largestInputMiB << 20)
        return std::unexpected(QString("it is larger than the limit of %1 MiB").arg(largestInputMiB));
    return {};
}

std::expected<QByteArray, QString> readInput(const QString& path, bool (*mayBeLarge)(const QByteArray&))
{
    if (QFileInfo(path).isDir())
        return std::unexpected(QString("it is a folder, not a file"));
    // Qt takes a name that starts with a colon for one of its resources.
    QFile file(path.startsWith(u':') ? "./" + path : path);
    if (!(path == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly)))
        return std::unexpected(file.errorString());

    QByteArray bytes;
    for (QByteArray chunk; !(chunk = file.read(1 << 20)).isEmpty();) {
        bytes += chunk;
        constexpr qsizetype largestOfAll = qsizetype(2) << 30;
        if (const auto fits = checkInputSize(bytes);
            !fits && (!mayBeLarge || bytes.size() >= largestOfAll || !mayBeLarge(bytes.first(4096))))
            return std::unexpected(fits.error());
    }
    if (file.error() != QFileDevice::NoError)
        return std::unexpected(file.errorString());
    return bytes;
}

std::expected<void, QString> writeAtomically(const QString& path, const QByteArray& bytes)
{
    // With a limit on file size, fail the write rather than die and leave the temporary file behind.
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);

    if (path == "/dev/stdout") // Opened anew, it would not share its position with the shell.
        return writeStandardOutput(bytes);
    if (isStream(path)) {
        QFile stream(path);
        if (!writeAndFlush(stream, bytes, QIODevice::Append))
            return writeFailure(path, stream.errorString());
        return {};
    }
    QSaveFile file(path);
    if (!writeAndFlush(file, bytes) || !file.commit())
        return writeFailure(path, file.errorString());
    return {};
}

std::expected<void, QString> createPrivate(const QString& path)
{
    std::ignore = std::signal(SIGXFSZ, SIG_IGN); // As above, for whoever writes it.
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
