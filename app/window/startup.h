#pragma once

#include "app/common/arguments.h"
#include "app/common/exit_status.h"

namespace dieshot {

/// Opens the window as the command line asks, and runs it until it closes or its screenshot is saved.
ExitStatus runWindow(const WindowArguments& arguments);

} // namespace dieshot
