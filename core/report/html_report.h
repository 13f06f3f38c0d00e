#pragma once

#include "core/monitor/history.h"

namespace dieshot {

/// One HTML file that needs and fetches nothing else. `history` adds charts of the first snapshot's memory.
QByteArray htmlReport(const QList<Snapshot>& snapshots, const History& history = {});

} // namespace dieshot
