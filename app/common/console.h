#pragma once

#include "app/common/exit_status.h"

#include <functional>

namespace dieshot {

/// With control characters replaced, so that a name from a file or a driver cannot steer the terminal.
QString printable(const QString& text);

/// One line on standard error.
void tell(const QString& message);

/// Runs a program's body and turns a Fatal into its message and status.
int runMain(const std::function<ExitStatus()>& body);

} // namespace dieshot
