#pragma once

#include <QStringList>

#include <expected>

namespace dieshot::platform {

/// Who may read a file that is written.
enum class Readers {
    /// The people who could read the file that it replaces, or else those whom the umask allows.
    Usual,
    OwnerOnly,
};

/// A file that an output must not replace.
struct FileInUse
{
    /// "-" is standard input.
    QString path;
    /// Completes "it is …", as in "the inventory".
    QString role;
};

/// Refuses an output that is one of those files under any name, link or spelling, or that is any SQLite database. The
/// error is one line with the output's name and the cause.
std::expected<void, QString> checkNotInUse(const QString& output, const QList<FileInUse>& inUse);

/// The path as Qt must be given it, since Qt takes a name that starts with a colon for one of its resources.
QString onDisk(const QString& path);

/// Makes an empty file that only its owner can read, with the folders above it, unless the file exists.
std::expected<void, QString> createPrivate(const QString& path);

/// A pipe, a device or an inherited descriptor, which cannot be replaced.
bool isStream(const QString& path);

/// Replaces the file in one step, so that a failed write leaves the old one whole. A stream is
/// written to directly. The error is one line with the file's name and the cause.
std::expected<void, QString> writeAtomically(const QString& path, const QByteArray& bytes,
                                             Readers readers = Readers::Usual);

/// Whether `writeAtomically` could begin, without touching the file. The error is the same.
std::expected<void, QString> checkWritable(const QString& path);

/// Fails with the cause, such as a full disk. A reader that has gone away, such as `head`, is no failure.
std::expected<void, QString> writeStandardOutput(const QByteArray& bytes);

/// The sorted names in a folder, read without touching the entries themselves. Empty if it cannot be read.
QStringList namesIn(const QString& folder);

bool standardOutputIsTerminal();
bool standardErrorIsTerminal();

} // namespace dieshot::platform
