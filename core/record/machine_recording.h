#pragma once

#include "core/record/trace_file.h"

/// The file that `dieshot-cli record` writes and the tests replay. CONTRIBUTING.md describes its members.
namespace dieshot::record {

inline const QString formatName = QStringLiteral("dieshot-machine-recording");
/// Raised only when an older replay would misread the file.
constexpr int formatVersion = 1;

/// The backends whose whole input can be recorded. The others read the processor and the installed software.
bool canBeRecorded(const BackendInfo& backend);

struct Run
{
    Snapshot snapshot;
    /// The folder that was read as /sys.
    QString sysfs;
    bool isDeep = false;
};

/// The redacted recording, as JSON with one call or file on each line.
QByteArray writeMachineRecording(const Run& run, const Trace& trace);

} // namespace dieshot::record
