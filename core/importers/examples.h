#pragma once

#include <QStringList>

namespace dieshot {

/// Snapshots of real cards that come with the program. `loadSnapshots` takes these in place of a path, such as
/// "example:h100".
QStringList examplePaths();

/// Unset for a path that names no example.
std::optional<QByteArray> readExample(const QString& path);

inline const QString examplePrefix = QStringLiteral("example:");

} // namespace dieshot
