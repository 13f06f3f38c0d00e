#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// Reads a snapshot or another tool's output from a file, an example, or standard input for "-". Where that tells no
/// time, it gets the file's. The error is one line with the file and the cause.
std::expected<Snapshot, QString> loadSnapshot(const QString& path);

/// The same for text from the clipboard, which gets the present time.
std::expected<Snapshot, QString> loadPasted(const QByteArray& text);

QString inputName(const QString& path);
/// The file's time, or for a stream the present.
QDateTime inputTime(const QString& path);

/// Empty unless the snapshot comes from a tool's text that was not all there.
QString whyCutShort(const Snapshot& snapshot);

} // namespace dieshot
