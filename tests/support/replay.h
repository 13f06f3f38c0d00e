#pragma once

#include "core/model/snapshot.h"

namespace dieshot::test {

struct Replay
{
    /// What `dieshot-cli snapshot` has made of the recorded files and answers.
    Snapshot snapshot;
    /// A line for each call or file that the recording lacks, and for each reading that differs from the recorded
    /// snapshot's. Messages are not compared, so that they can be reworded; reasons, causes and error codes are.
    QStringList faults;
    qsizetype comparedReadings = 0;
};

/// Replays a file that `dieshot-cli record` has written, through tests/fakes/replay.cpp.
Replay replayRecording(const QString& path);

/// Puts the replay's snapshot in place of the file's own.
void acceptReplay(const QString& path, const Replay& replay);

} // namespace dieshot::test
