#pragma once

#include "app/common/arguments.h"
#include "app/common/exit_status.h"

namespace dieshot {

/// Opens the window as the command line asks, and runs it until it closes or its screenshot is saved.
/// `opened` holds the snapshot of each FILE.
ExitStatus runWindow(const WindowArguments& arguments, const QList<Snapshot>& opened);

} // namespace dieshot
