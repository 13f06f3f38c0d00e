#include "core/backends/nvml/nvml_card.h"
#include "core/model/vendors.h"

#include <bit>

namespace dieshot::nvml {
namespace {

/// An answer of all ones stands for "not available".
template<class Unsigned>
Maybe<double> known(Unsigned number, double (*convert)(double) = nullptr)
{
    if (number == std::numeric_limits<Unsigned>::max())
        return unsupported("The driver returns its value for \"not available\"");
    return convert ? convert(static_cast<double>(number)) : static_cast<double>(number);
}

Maybe<double> count(unsigned long long number)
{
    return known(number);
}

Maybe<double> percent(unsigned number)
{
    return known(number, units::fromPercent);
}

Maybe<double> megahertz(unsigned number)
{
    return known(number, units::fromMega);
}

Maybe<QString> stateName(PerformanceState state)
{
    if (state > slowestState)
        return unsupported("The driver does not know it");
    return QString("P%1").arg(std::to_underlying(state));
}

Maybe<unsigned> retiredPages(const Api& api, Handle handle, RetirementCause cause)
{
    unsigned pages = 0; // With no room for addresses, the call only counts.
    unsigned long long noAddress = 0;
    const Maybe<void> called = api.nvmlDeviceGetRetiredPages(handle, cause, &pages, &noAddress);
    if (called || is(called.error(), Status::insufficientSize))
        return pages;
    return std::unexpected(called.error());
}

} // namespace

Maybe<double> Card::field(unsigned id, unsigned scope) const
{
    const auto answer = m_api->nvmlDeviceGetFieldValues.fill(FieldValue{.field = id, .scope = scope}, m_handle, 1);
    if (!answer)
        return std::unexpected(answer.error());
    if (const Maybe<void> own = m_api->check("nvmlDeviceGetFieldValues", std::to_underlying(answer->status)); !own)
        return std::unexpected(own.error());
    if (answer->type == doubleValue)
        return std::bit_cast<double>(answer->bits);
    if (answer->type == signedValue)
        return static_cast<int>(answer->bits);
    if (answer->type == unsignedValue)
        return known(static_cast<unsigned>(answer->bits));
    if (answer->type == signedLongLongValue)
        return static_cast<double>(static_cast<long long>(answer->bits));
    if (answer->type == unsignedLongValue || answer->type == unsignedLongLongValue)
        return known(answer->bits);
    return unsupported("nvmlDeviceGetFieldValues: the value is of a type that this release does not know");
}

void Card::readMemory() const
{
    const auto memory = m_api->nvmlDeviceGetMemoryInfo_v2.get(m_handle);
    if (!memory && memory.error().reason == Absence::Unsupported) {
        if (const auto old = m_api->nvmlDeviceGetMemoryInfo.get(m_handle);
            old && old->total > 0 && old->total != notAvailable) {
            m_out.value("memory.total"_key, old->total);
            m_out.put("memory.free"_key, count(old->free));
            m_out.value("memory.used"_key, old->usedOrReserved,
                        "Includes reserved memory, which this driver does not report separately");
            m_out.missing("memory.reserved"_key, memory.error());
            return;
        }
    }
    const auto part = [](unsigned long long MemoryV2::* member) {
        return [member](const MemoryV2& all) { return all.total == 0 ? positive(0) : count(all.*member); };
    };
    m_out.put("memory.total"_key, memory, part(&MemoryV2::total));
    m_out.put("memory.used"_key, memory, part(&MemoryV2::used));
    m_out.put("memory.free"_key, memory, part(&MemoryV2::free));
    m_out.put("memory.reserved"_key, memory, part(&MemoryV2::reserved));
}

void Card::readSlowState() const
{
    m_out.put("display.active"_key, m_api->nvmlDeviceGetDisplayActive.get(m_handle), isOn);
    m_out.put("temperature.margin"_key, m_api->nvmlDeviceGetMarginTemperature.get(m_handle), &MarginV1::celsius);
    const auto bar1 = m_api->nvmlDeviceGetBAR1MemoryInfo.get(m_handle);
    m_out.put("memory.bar1_total"_key, bar1, [](const Bar1Memory& window) { return count(window.total); });
    m_out.put("memory.bar1_used"_key, bar1, [](const Bar1Memory& window) { return count(window.used); });
    readErrorCounters();
}

void Card::readLinkState() const
{
    m_out.put("pcie.generation"_key, m_api->nvmlDeviceGetCurrPcieLinkGeneration.get(m_handle), positive);
    m_out.put("pcie.width"_key, m_api->nvmlDeviceGetCurrPcieLinkWidth.get(m_handle), positive);
}

void Card::readState() const
{
    readLinkState();
    readLoad();
    readClocks();
    readThermalState();
}

void Card::readConditions() const
{
    readClocks();
    readThermalState();
    readLinkState();
    m_out.put("pcie.replays"_key, m_api->nvmlDeviceGetPcieReplayCounter.get(m_handle));
    readMomentaryPower();
}

/// The usual figure is a mean over the last second, which is longer than a benchmark. On an H100 the instant one is up
/// to 0.1 s old, and the driver's ring of samples gets a new one every 20 ms.
void Card::readMomentaryPower() const
{
    std::array<Sample, 256> ring{};
    auto count = static_cast<unsigned>(ring.size());
    ValueType type{};
    const bool hasSamples = m_api->nvmlDeviceGetSamples(m_handle, powerSamples, 0, &type, &count, ring.data())
        && type == unsignedValue && count >= 2 && count <= ring.size();
    if (hasSamples) {
        const auto [oldest, newest] = std::ranges::minmax(std::span(ring).first(count), {}, &Sample::microseconds);
        m_out.value("power.draw"_key, units::fromMilli(static_cast<unsigned>(newest.bits)));
        m_out.value("power.reading_interval"_key,
                    static_cast<double>(newest.microseconds - oldest.microseconds) / 1e6 / (count - 1));
    } else if (const Maybe<double> milliwatts = field(instantPowerField)) {
        m_out.value("power.draw"_key, units::fromMilli(*milliwatts));
    }
}

void Card::readLoad() const
{
    const auto load = m_api->nvmlDeviceGetUtilizationRates.get(m_handle);
    m_out.put("load.core"_key, load, [](Utilization rates) { return percent(rates.corePercent); });
    m_out.put("load.memory"_key, load, [](Utilization rates) { return percent(rates.memoryPercent); });
    const auto withoutPeriod = [](std::array<unsigned, 2> loadAndPeriod) { return percent(loadAndPeriod[0]); };
    m_out.put("load.encoder"_key, outputs<unsigned, 2>(m_api->nvmlDeviceGetEncoderUtilization), withoutPeriod);
    m_out.put("load.decoder"_key, outputs<unsigned, 2>(m_api->nvmlDeviceGetDecoderUtilization), withoutPeriod);
}

void Card::readClocks() const
{
    m_out.put("compute.clock"_key, m_api->nvmlDeviceGetClockInfo.get(m_handle, smClock), megahertz);
    m_out.put("memory.clock"_key, m_api->nvmlDeviceGetClockInfo.get(m_handle, memoryClock), megahertz);
    m_out.put("video.clock"_key, m_api->nvmlDeviceGetClockInfo.get(m_handle, videoClock), megahertz);
    m_out.put("performance.state"_key, m_api->nvmlDeviceGetPerformanceState.get(m_handle), stateName);
    const auto& reasons = m_api->nvmlDeviceGetCurrentClocksEventReasons.exists()
        ? m_api->nvmlDeviceGetCurrentClocksEventReasons
        : m_api->nvmlDeviceGetCurrentClocksThrottleReasons;
    m_out.put("throttle.reasons"_key, reasons.get(m_handle), vendor::nvidiaThrottleReasons);
}

void Card::readThermalState() const
{
    if (const auto temperature = m_api->nvmlDeviceGetTemperatureV.get(m_handle))
        m_out.value("temperature.core"_key, temperature->celsius);
    else
        m_out.put("temperature.core"_key, m_api->nvmlDeviceGetTemperature.get(m_handle, gpuSensor),
                  [](unsigned celsius) { return known(celsius); });
    m_out.put("temperature.memory"_key, field(memoryTemperatureField), positive); // Cards without the sensor say 0.
    m_out.put("power.draw"_key, m_api->nvmlDeviceGetPowerUsage.get(m_handle),
              [](unsigned power) { return known(power, units::fromMilli); });
    // Laptops move this limit by themselves.
    m_out.put("power.limit"_key, m_api->nvmlDeviceGetEnforcedPowerLimit.get(m_handle),
              [](unsigned limit) { return limit == 0 ? positive(0) : known(limit, units::fromMilli); });
}

void Card::readErrorCounters() const
{
    const auto eccErrors
        = [&](EccError kind, EccSpan span) { return m_api->nvmlDeviceGetTotalEccErrors.get(m_handle, kind, span); };
    m_out.put("ecc.corrected"_key, eccErrors(corrected, sinceDriverLoad), count);
    m_out.put("ecc.uncorrected"_key, eccErrors(uncorrected, sinceDriverLoad), count);
    m_out.put("ecc.corrected_lifetime"_key, eccErrors(corrected, lifetime), count);
    m_out.put("ecc.uncorrected_lifetime"_key, eccErrors(uncorrected, lifetime), count);

    m_out.put("retired_pages.corrected"_key, retiredPages(*m_api, m_handle, singleBitErrors));
    m_out.put("retired_pages.uncorrected"_key, retiredPages(*m_api, m_handle, doubleBitError));
    m_out.put("retired_pages.pending"_key, m_api->nvmlDeviceGetRetiredPagesPendingStatus.get(m_handle), isOn);

    const auto rows = outputs<unsigned, 4>(m_api->nvmlDeviceGetRemappedRows);
    m_out.put("remapped_rows.corrected"_key, rows, [](const auto& answers) { return answers[0]; });
    m_out.put("remapped_rows.uncorrected"_key, rows, [](const auto& answers) { return answers[1]; });
    m_out.put("remapped_rows.pending"_key, rows, [](const auto& answers) { return answers[2] != 0; });
    m_out.put("remapped_rows.failed"_key, rows, [](const auto& answers) { return answers[3] != 0; });
    m_out.put("pcie.replays"_key, m_api->nvmlDeviceGetPcieReplayCounter.get(m_handle));
}

void Card::readFan() const
{
    m_out.put("fan.speed"_key, m_api->nvmlDeviceGetFanSpeed.get(m_handle), percent);
}

void Card::readEnergy() const
{
    m_out.put("power.energy"_key, m_api->nvmlDeviceGetTotalEnergyConsumption.get(m_handle),
              [](unsigned long long energy) { return known(energy, units::fromMilli); });
}

void Card::readTraffic() const
{
    m_out.put("pcie.sent"_key, m_api->nvmlDeviceGetPcieThroughput.get(m_handle, trafficSent), units::fromKilo);
    m_out.put("pcie.received"_key, m_api->nvmlDeviceGetPcieThroughput.get(m_handle, trafficReceived), units::fromKilo);
}

} // namespace dieshot::nvml
