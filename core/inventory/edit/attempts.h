#pragma once

#include "core/inventory/store/database.h"

namespace dieshot::inventory {

/// Notes that a host gave no good scan. A name that the inventory does not know may be a typo, and is ignored.
void addFailedAttempt(Database& database, const QString& host, Time at, AttemptCause cause, const QString& message);

} // namespace dieshot::inventory
