#pragma once

#include <QStringList>

#include <span>

namespace dieshot {

/// What the supervisor needs to know of a backend without linking it.
struct BackendInfo
{
    QString name;
    /// Whose cards it reads; empty for any.
    QString vendor = {};
    bool loadsVendorLibrary = false;
    /// Whether it has readings worth sampling again.
    bool isLive = false;
    /// Whether it can tell how its cards reach each other.
    bool knowsPeers = false;
    /// In a deep look it starts after this backend, so that its own context stays out of that one's
    /// figures, and so that it learns whether a context is needed at all.
    QString deepAfter = {};
};

std::span<const BackendInfo> allBackends();
const BackendInfo* findBackend(const QString& name);
QStringList backendNames();

} // namespace dieshot
