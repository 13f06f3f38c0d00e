#pragma once

#include "core/importers/transcript.h"

/// The readers of single lines, which may stand anywhere among other output. Each blanks the lines that it has read.
namespace dieshot::importers {

/// A transcript with its place in the text.
struct Placed
{
    qsizetype start;
    Transcript transcript;
};

/// Defined in tool_errors.cpp.
QList<Placed> takeToolErrors(QString& text);

/// Defined in kernel_log.cpp. A journal may have the lines of several hosts, and each gets a transcript.
QList<Placed> takeKernelLogs(QString& text);
/// Reads a log whose lines all come from one machine.
Transcript readKernelLog(QString text);

/// Calls `take` with the start of each line and its place, and blanks the line where that returns true.
template<class Take>
void forEachLine(QString& text, Take take)
{
    constexpr qsizetype longestLine = 4096;
    for (qsizetype start = 0; start < text.size();) {
        const qsizetype next = text.indexOf(u'\n', start);
        const qsizetype end = next < 0 ? text.size() : next;
        if (end > start && take(text.sliced(start, std::min(end - start, longestLine)), start))
            std::fill(text.begin() + start, text.begin() + end, u' ');
        start = end + 1;
    }
}

} // namespace dieshot::importers
