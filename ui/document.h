#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// The inventory's own path. That of one of its hosts is this and the host's name.
inline const QString inventoryPath = QStringLiteral("inventory:");

/// This machine, an opened file, an example, a pasted snapshot, or one from the inventory.
struct Document
{
    /// A file's absolute path; empty for this machine.
    QString path;
    Snapshot snapshot;
    /// In place of the name that the path gives.
    QString title = {};

    bool isLive() const { return path.isEmpty(); }
    bool isFile() const { return path.startsWith(u'/'); }
    bool isInInventory() const { return path.startsWith(inventoryPath); }
    QString name() const;
};

/// A document's machine, or one of its devices.
struct Selection
{
    QString path = {};
    /// Empty for the machine itself.
    QString deviceId = {};

    bool isInventory() const { return path == inventoryPath; }
    bool operator==(const Selection&) const = default;
};

} // namespace dieshot
