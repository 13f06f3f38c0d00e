#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// A copy to share: host and user names, serials and UUIDs are masked, also where an id, a message or
/// a variable repeats them. Members that this release cannot interpret, and so cannot mask, are left out.
Snapshot redacted(const Snapshot& snapshot);

/// For saving what was sampled: a command line may hold a password.
Snapshot withoutCommands(Snapshot snapshot);

} // namespace dieshot
