#pragma once

#include "core/backends/common/hwmon.h"
#include "core/backends/common/pci_function.h"
#include "core/model/properties.h"

#include <chrono>

namespace dieshot {

/// One card's files, in the layout of the driver that it is bound to.
class IntelCard
{
public:
    IntelCard(const SysFolder& sysfs, const PciFunction& function);

    void readFacts(const Recorder& out) const;
    void readState(const Recorder& out) const;
    /// The drivers count energy, so power is the difference since the last call. With `mayWait`, a first
    /// call takes its own two readings.
    void readPower(const Recorder& out, bool mayWait);

private:
    Maybe<double> clock(const QString& xeName, const QString& i915Name) const;
    Maybe<QStringList> throttleReasons() const;
    Maybe<QString> boardSensor(const QString& kind) const;

    struct EnergyReading
    {
        double joules = 0;
        std::chrono::steady_clock::time_point time;
    };

    bool m_isXe;
    /// Where the first graphics engine's clocks are.
    SysFolder m_clocks;
    Hwmon m_sensors;
    std::optional<EnergyReading> m_lastEnergy;
};

} // namespace dieshot
