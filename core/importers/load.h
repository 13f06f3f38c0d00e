#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// Reads a saved snapshot, an example, or standard input for "-". The error is one line with the file and the cause.
std::expected<Snapshot, QString> loadSnapshot(const QString& path);

} // namespace dieshot
