#pragma once

#include "core/platform/descriptor.h"

#include <QByteArray>

#include <optional>

namespace dieshot::platform {

/// A worker's end of the link that `ChildProcess` sets up.
class ParentLink
{
public:
    static constexpr size_t callPageSize = 256;

    /// Takes the two descriptors that `ChildProcess` appends to the command line.
    ParentLink(int channel, int callPage);

    /// Waits for a line; nothing once the parent has closed its end.
    std::optional<QByteArray> readLine();
    void writeLine(const QByteArray& line);

private:
    Descriptor m_channel;
    QByteArray m_partialLine;
};

/// While it lives, the parent can read `name` from shared memory, and so can say which call hung or
/// crashed even when this process can no longer run.
class CallMarker
{
public:
    explicit CallMarker(const char* name);
    ~CallMarker();
    CallMarker(const CallMarker&) = delete;
    CallMarker& operator=(const CallMarker&) = delete;
};

} // namespace dieshot::platform
