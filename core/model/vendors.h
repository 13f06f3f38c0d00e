#pragma once

#include <QString>

#include <optional>

/// The values of the `vendor` property that the code acts on.
namespace dieshot::vendor {

inline const QString nvidia = QStringLiteral("NVIDIA");
inline const QString amd = QStringLiteral("AMD");
inline const QString intel = QStringLiteral("Intel");

/// Radeon and Instinct cards from Vega on have a PCIe switch of their own, so the GPU's link says nothing of the slot.
inline bool amdChipHasOwnSwitch(quint32 deviceId)
{
    const bool isVega = (deviceId >= 0x6860 && deviceId <= 0x687f) || (deviceId >= 0x66a0 && deviceId <= 0x66af);
    return isVega || (deviceId >= 0x7310 && deviceId <= 0x7fff);
}

/// On RDNA, HIP and ROCm's OpenCL count pairs of compute units.
inline bool amdRuntimeCountsPairs(const QString& gfxTarget)
{
    return gfxTarget.startsWith(u"gfx1");
}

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
