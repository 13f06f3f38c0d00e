#pragma once

#include "core/backends/common/attributes.h"
#include "core/backends/common/processes.h"
#include "core/backends/nvml/nvml_api.h"

namespace dieshot::nvml {

inline const QString source = QStringLiteral("nvml");

/// Reads one card or MIG slice into a device.
class Card
{
public:
    Card(const Api& api, Handle handle, Device& device)
        : m_api(&api), m_handle(handle), m_device(&device), m_out(device.properties, source)
    {
    }

    // These are defined in nvml_facts.cpp.
    void readIdentity() const;
    void readFacts() const;
    /// An administrator can change these at any time.
    void readSettings() const;
    bool isSliced() const;
    void readSliceFacts() const;
    /// Reading these takes 67 ms on an H200.
    void readExpensiveFacts() const;

    // These are defined in nvml_state.cpp.
    void readMemory() const;
    void readLoad() const;
    void readState() const;
    /// Error counters and the like, which take 2 ms together.
    void readSlowState() const;
    /// Clocks, heat, the link and the power of this very moment.
    void readConditions() const;
    /// This takes half a millisecond, even on a card without a fan.
    void readFan() const;
    /// This takes 21 ms for each direction, most of it spent sleeping.
    void readTraffic() const;
    /// This takes 3 to 14 ms of CPU time.
    void readEnergy() const;

    // These are defined in nvml_health.cpp.
    /// What the driver itself finds wrong with the card, its licence or its fabric.
    void readHealth() const;
    /// Checking it takes 68 ms on an H100.
    void validateInforom() const;

    // These are defined in nvml_links.cpp.
    /// Returns the numbers of the active links.
    QList<unsigned> readLinks() const;
    void readLinkErrors(const QList<unsigned>& links) const;

    // This is defined in nvml_processes.cpp.
    /// Their loads take 2 to 6 ms.
    void readProcesses(ProcessDescriber& describer, bool withLoads) const;

private:
    template<class Function>
    Maybe<QString> text(const Function& function) const
    {
        return readText([&](char* buffer, unsigned size) { return function(m_handle, buffer, size); });
    }

    /// For a function with several outputs of one type.
    template<class T, size_t count, class Function>
    Maybe<std::array<T, count>> outputs(const Function& function) const
    {
        std::array<T, count> values{};
        if (const Maybe<void> called = std::apply([&](auto&... each) { return function(m_handle, &each...); }, values);
            !called)
            return std::unexpected(called.error());
        return values;
    }

    /// `scope` is the link, for a field that has a value for each.
    Maybe<double> field(unsigned id, unsigned scope = 0) const;
    Maybe<QString> recoveryAction() const;
    Maybe<FabricInfo> fabricInfo() const;
    QString farEnd(unsigned link) const;
    void readPciIdentity() const;
    void readLimits() const;

    void readMomentaryPower() const;
    void readLinkState() const;
    void readClocks() const;
    void readThermalState() const;
    void readErrorCounters() const;

    const Api* m_api;
    Handle m_handle;
    Device* m_device;
    Recorder m_out;
};

inline bool isOn(Switch setting)
{
    return setting == switchedOn;
}

} // namespace dieshot::nvml
