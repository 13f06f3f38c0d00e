#pragma once

#include "core/model/snapshot.h"
#include "core/platform/input_file.h"

namespace dieshot {

/// One snapshot, or several from a report or from the output of several hosts. The error is one line with the cause.
using Loaded = std::expected<QList<Snapshot>, QString>;

/// The text in UTF-8, if `encoding` names its own. What is always UTF-8, as a snapshot is, stays as it is.
QByteArray recodedInput(const QByteArray& bytes, const QString& encoding);

/// A file, an example, or standard input for "-". The error is the cause, without the file's name.
/// With an `encoding`, the whole input is read at once.
std::expected<platform::InputFile, QString> openInputOrExample(const QString& path, const QString& encoding = {});

/// Reads a snapshot, a report or another tool's output. `fallbackTime` is for one that tells no time.
Loaded loadSnapshots(platform::InputFile& input, const QDateTime& fallbackTime);

QString inputName(const QString& path);
/// The file's time, or for a stream the present.
QDateTime inputTime(const QString& path);

/// Empty unless the snapshot comes from a tool's text that was not all there.
QString whyCutShort(const Snapshot& snapshot);

} // namespace dieshot
