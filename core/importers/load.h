#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// One, or several from a report. The error is one line with the cause.
using Loaded = std::expected<QList<Snapshot>, QString>;

/// Reads a snapshot, a report or another tool's output from a file, an example, or standard input for "-". Where that
/// tells no time, it gets the file's. The error names the file.
Loaded loadSnapshots(const QString& path);

/// The same for text from the clipboard, which gets the present time.
Loaded loadPasted(const QByteArray& text);

QString inputName(const QString& path);
/// The file's time, or for a stream the present.
QDateTime inputTime(const QString& path);

/// Empty unless the snapshot comes from a tool's text that was not all there.
QString whyCutShort(const Snapshot& snapshot);

} // namespace dieshot
