#pragma once

#include "core/inventory/database.h"

namespace dieshot::inventory {

/// The whole store as JSON: a list of its cards to read, and the tables to restore it from.
QByteArray backupOf(Database& database);

/// Tells by the text's start.
bool isBackup(const QByteArray& bytes);

/// Only into an empty store, and wholly or not at all. Returns a sentence that says what it did.
QString restore(Database& database, const QByteArray& backup);

} // namespace dieshot::inventory
