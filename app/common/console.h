#pragma once

#include "app/common/exit_status.h"
#include "core/text/plain_text.h"

#include <functional>

namespace dieshot {

/// The bytes for standard output. They are in colour only on a terminal, and not with NO_COLOR or TERM=dumb.
QByteArray forStandardOutput(const TextOutput& text);
/// Writes those bytes. It throws Fatal if that fails.
void print(const TextOutput& text);

/// One line on standard error.
void tell(const QString& message);

/// From now on, messages are masked as `redactedMessage` does.
void maskMessages();
bool areMessagesMasked();

/// Runs a program's body and turns a Fatal into its message and status.
int runMain(const std::function<ExitStatus()>& body);

} // namespace dieshot
