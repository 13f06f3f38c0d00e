#pragma once

#include "core/model/snapshot.h"

/// The first release stored only sentences, and no causes. This is the only code that looks inside a message.
namespace dieshot {

/// Infers a missing cause from the first release's wording, for the reasons that verdicts depend on.
void addCausesOfStoredSentences(Snapshot& snapshot);

} // namespace dieshot
