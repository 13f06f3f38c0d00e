#pragma once

#include "core/model/snapshot.h"

/// What the workers of `dieshot-cli record` note while they read the machine. It is not redacted, so it lives only in a
/// private temporary file. Each line is a JSON object with the `worker` that wrote it, and with one of these:
///
///     backend, environment      The worker has started.
///     function, inputs          A call has begun. Loading a library counts as a call of dlopen.
///     status, outputs           It has returned. Each output has its bytes from before and after the call.
///     lacks                     The library has no function of that name.
///     reading                   The reading of a file has begun.
///     path[, content | error]   A path was looked at or read.
namespace dieshot::record {

/// Names the file to the workers.
constexpr const char* traceVariable = "DIESHOT_TRACE_FILE";

struct TracedOutput
{
    int argument = 0;
    bool isExtension = false;
    QByteArray before;
    QByteArray after;
};

struct TracedCall
{
    QString function;
    QStringList inputs;
    int status = 0;
    QList<TracedOutput> outputs = {};
    /// "hang" or "crash" where it never returned.
    QString failure = {};
};

struct TracedPath
{
    QString path;
    std::optional<QByteArray> content = {};
    int error = 0;
    /// "hang" or "crash" where reading it never returned.
    QString failure = {};

    bool wasRead() const { return content || error != 0 || !failure.isEmpty(); }
};

struct Trace
{
    QList<TracedCall> calls;
    QList<TracedPath> paths;
    QStringList missingFunctions;
    Environment environment;
};

/// The snapshot of the same run tells how a worker ended that stopped in mid-call. Unset if the file is empty or
/// damaged, as on a full disk.
std::optional<Trace> parseTrace(const QByteArray& lines, const Snapshot& snapshot);

} // namespace dieshot::record
