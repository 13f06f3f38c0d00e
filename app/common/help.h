#pragma once

#include "app/common/options.h"
#include "core/text/plain_text.h"

namespace dieshot {

/// What `--help` prints. `fullName` is such as "dieshot-cli inventory add".
TextOutput helpFor(const CommandLine& command, const QString& fullName);

/// The message for a word that is none of the command's options, subcommands or arguments, with a suggestion.
QString whyNotUnderstood(const QString& word, const CommandLine& command, const QString& fullName);

} // namespace dieshot
