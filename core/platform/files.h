#pragma once

#include <QStringList>

#include <expected>

namespace dieshot::platform {

/// The whole file, or standard input for "-". The error is the cause, without the file's name.
std::expected<QByteArray, QString> readInput(const QString& path);

/// Replaces the file in one step, so that a failed write leaves the old one whole. A pipe or device is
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
