#pragma once

#include <QStringList>

#include <optional>

/// The values of the `vendor` property that the code acts on.
namespace dieshot::vendor {

inline const QString nvidia = QStringLiteral("NVIDIA");
inline const QString amd = QStringLiteral("AMD");
inline const QString intel = QStringLiteral("Intel");

inline QStringList all()
{
    return {nvidia, amd, intel};
}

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

/// A card's unique id as ROCm writes it, made from its hexadecimal digits.
inline QString amdUuid(const QString& digits)
{
    return "GPU-" + digits.toLower().rightJustified(16, u'0');
}

/// The names of NVML's bits for what holds the clocks down.
inline QStringList nvidiaThrottleReasons(quint64 bits)
{
    const QStringList names{"idle",
                            "application clocks",
                            "power cap",
                            "hardware slowdown",
                            "sync boost",
                            "software thermal slowdown",
                            "hardware thermal slowdown",
                            "power brake",
                            "display clock"};
    QStringList reasons;
    for (unsigned place = 0; place < 64; ++place) {
        if (const quint64 bit = 1ULL << place; (bits & bit) != 0)
            reasons << names.value(place, "reason 0x" + QString::number(bit, 16));
    }
    return reasons;
}

/// The name of NVML's recovery action with that number. Xid 154 logs the same numbers.
inline QString nvidiaRecoveryAction(qint64 number)
{
    const QStringList names{"none",      "reset", "reboot", "drain P2P", "drain and reset", "recover IMEX domain",
                            "bus reset", "reboot"};
    return names.value(number, QString("action %1").arg(number));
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
