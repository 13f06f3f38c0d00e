#pragma once

#include <QStringList>

#include <expected>

namespace dieshot::platform {

/// Refuses more than 64 MiB.
std::expected<void, QString> checkInputSize(const QByteArray& bytes);

/// The whole file, or standard input for "-". The error is the cause, without the file's name.
/// `mayBeLarge` is asked, with the text's start, before the limit on size ends the reading; it raises that to 2 GiB.
std::expected<QByteArray, QString> readInput(const QString& path,
                                             bool (*mayBeLarge)(const QByteArray& start) = nullptr);

/// Unless it exists: an empty file that only its owner can read, with the folders above it.
std::expected<void, QString> createPrivate(const QString& path);

/// A pipe, a device or an inherited descriptor, which cannot be replaced.
bool isStream(const QString& path);

/// Replaces the file in one step, so that a failed write leaves the old one whole. A stream is
/// written to directly. The error is one line with the file's name and the cause.
std::expected<void, QString> writeAtomically(const QString& path, const QByteArray& bytes);

/// Whether `writeAtomically` could begin, without touching the file. The error is the same.
std::expected<void, QString> checkWritable(const QString& path);

/// Fails with the cause, such as a full disk. A reader that has gone away, such as `head`, is no failure.
std::expected<void, QString> writeStandardOutput(const QByteArray& bytes);

/// Sorted, and without a look at the entries themselves. Empty where the folder cannot be read.
QStringList namesIn(const QString& folder);

bool standardOutputIsTerminal();
bool standardErrorIsTerminal();

} // namespace dieshot::platform
