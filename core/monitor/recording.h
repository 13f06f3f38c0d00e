#pragma once

#include "core/monitor/history.h"

namespace dieshot {

/// Reads what `monitor` wrote as CSV or JSON lines. A last line that is cut off is left out. The snapshot gives the
/// devices their names, and must have one of them. The error is the cause.
std::expected<History, QString> readRecording(const QString& text, const Snapshot& machine);

} // namespace dieshot
