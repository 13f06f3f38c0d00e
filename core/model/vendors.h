#pragma once

#include <QString>

#include <optional>

/// The values of the `vendor` property that the code acts on.
namespace dieshot::vendor {

inline const QString nvidia = QStringLiteral("NVIDIA");
inline const QString amd = QStringLiteral("AMD");
inline const QString intel = QStringLiteral("Intel");

inline std::optional<QString> withPciId(quint32 id)
{
    switch (id) {
    case 0x10de:
        return nvidia;
    case 0x1002:
        return amd;
    case 0x8086:
        return intel;
    default:
        return std::nullopt;
    }
}

} // namespace dieshot::vendor
