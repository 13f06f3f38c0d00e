#pragma once

#include <QString>

#include <optional>

namespace dieshot::stack {

struct Package
{
    QString name;
    QString version;

    /// The makers' own number: "1:1.8.12+dfsg-1" is 1.8.12.
    QString upstreamVersion() const;
};

/// The Debian package that installed the file, among those whose names match one of the wildcards in `names`.
std::optional<Package> packageOf(const QString& path, const QStringList& names);

} // namespace dieshot::stack
