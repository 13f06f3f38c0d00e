#include "core/backends/levelzero/sysman.h"

#include "core/backends/common/attributes.h"
#include "core/platform/process_table.h"

#include <numeric>

namespace dieshot::levelzero {
namespace {

double fromMicro(uint64_t value)
{
    return static_cast<double>(value) / 1e6;
}

/// Reads the matching sensors of a tile. The card is read through its own sensor if it has one, and only
/// otherwise through all its tiles', so that nothing counts twice.
template<class Sensors, class Matches, class Read>
Maybe<QList<double>> readAll(const Sensors& sensors, Sysman::Tile tile, Matches matches, Read read)
{
    if (!sensors)
        return std::unexpected(sensors.error());
    const auto own = std::ranges::find_if(
        *sensors, [&](const auto& sensor) { return matches(sensor.about) && sensor.tile() == tile; });
    QList<double> values;
    std::optional<Missing> why;
    for (const auto& sensor : *sensors) {
        if (own == sensors->end() ? tile || !matches(sensor.about) : &sensor != &*own)
            continue;
        if (const Maybe<double> value = read(sensor)) // Each is read even after a failure, to keep its rate going.
            values << *value;
        else
            why = value.error();
    }
    if (why)
        return std::unexpected(*why);
    return values.isEmpty() ? Maybe<QList<double>>(unsupported("Sysman lists no such sensor")) : values;
}

double sum(const QList<double>& values)
{
    return std::accumulate(values.begin(), values.end(), 0.0);
}

double highest(const QList<double>& values)
{
    return std::ranges::max(values);
}

constexpr auto any = [](const auto& /*description*/) { return true; };

template<class T, class Convert>
Maybe<double> through(const Maybe<T>& answer, Convert convert)
{
    return answer ? Maybe<double>(convert(*answer)) : std::unexpected(answer.error());
}

/// Battlemage states its bandwidth in steps of 100 Mbit/s, which Intel's runtime took for 100 MiB/s before 26.18. The
/// number shows which it is: a right one is never a multiple of 100 MiB, since it has at most 65535 steps.
double statedBandwidth(uint64_t stated, uint32_t deviceId)
{
    constexpr uint64_t wrongStep = 100 * units::mebi;
    constexpr uint64_t rightStep = 100'000'000 / 8;
    const bool isBattlemage = deviceId >> 8U == 0xe2;
    const uint64_t steps = stated / wrongStep;
    return static_cast<double>(isBattlemage && stated % wrongStep == 0 ? steps * rightStep : stated);
}

} // namespace

template<class Handle, class Description, class List, class Describe>
Sysman::Sensors<Handle, Description> Sysman::find(const List& list, const Describe& describe,
                                                  zes_structure_type_t type) const
{
    const auto handles = enumerate(list, Handle{}, m_card);
    if (!handles)
        return std::unexpected(handles.error());
    std::vector<Sensor<Handle, Description>> sensors;
    for (const Handle handle : *handles) {
        const auto about = describe.fill(typed<Description>(type), handle);
        if (!about) // Without it a sum over the others would pass for the whole.
            return std::unexpected(about.error());
        sensors.push_back({handle, *about});
    }
    return sensors;
}

Sysman::Sysman(const Api& api, zes_device_handle_t card, uint32_t deviceId)
    : m_api(&api),
      m_card(card),
      m_deviceId(deviceId),
      m_clocks(find<zes_freq_handle_t, zes_freq_properties_t>(
          api.zesDeviceEnumFrequencyDomains, api.zesFrequencyGetProperties, ZES_STRUCTURE_TYPE_FREQ_PROPERTIES)),
      m_powers(find<zes_pwr_handle_t, zes_power_properties_t>(api.zesDeviceEnumPowerDomains, api.zesPowerGetProperties,
                                                              ZES_STRUCTURE_TYPE_POWER_PROPERTIES)),
      m_thermometers(find<zes_temp_handle_t, zes_temp_properties_t>(
          api.zesDeviceEnumTemperatureSensors, api.zesTemperatureGetProperties, ZES_STRUCTURE_TYPE_TEMP_PROPERTIES)),
      m_memories(find<zes_mem_handle_t, zes_mem_properties_t>(
          api.zesDeviceEnumMemoryModules, api.zesMemoryGetProperties, ZES_STRUCTURE_TYPE_MEM_PROPERTIES)),
      m_engines(find<zes_engine_handle_t, zes_engine_properties_t>(
          api.zesDeviceEnumEngineGroups, api.zesEngineGetProperties, ZES_STRUCTURE_TYPE_ENGINE_PROPERTIES))
{
}

Maybe<QList<Sysman::Link>> Sysman::links() const
{
    const auto ports = find<zes_fabric_port_handle_t, zes_fabric_port_properties_t>(
        m_api->zesDeviceEnumFabricPorts, m_api->zesFabricPortGetProperties, ZES_STRUCTURE_TYPE_FABRIC_PORT_PROPERTIES);
    if (!ports)
        return std::unexpected(ports.error());
    QList<Link> all;
    for (const auto& port : *ports) {
        const auto state = m_api->zesFabricPortGetState.fill(
            typed<zes_fabric_port_state_t>(ZES_STRUCTURE_TYPE_FABRIC_PORT_STATE), port.handle);
        if (!state)
            return std::unexpected(state.error());
        const bool works
            = state->status == ZES_FABRIC_PORT_STATUS_HEALTHY || state->status == ZES_FABRIC_PORT_STATUS_DEGRADED;
        all << Link{port.about.portId.fabricId, works ? std::optional(state->remotePortId.fabricId) : std::nullopt};
    }
    return all;
}

std::optional<PciAddress> Sysman::pciAddressOf(const Api& api, zes_device_handle_t card)
{
    const auto pci
        = api.zesDevicePciGetProperties.fill(typed<zes_pci_properties_t>(ZES_STRUCTURE_TYPE_PCI_PROPERTIES), card);
    return pci
        ? std::optional(PciAddress{pci->address.domain, pci->address.bus, pci->address.device, pci->address.function})
        : std::nullopt;
}

void Sysman::readFacts(const Recorder& out) const
{
    auto blank = typed<zes_device_properties_t>(ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES);
    blank.core.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
    const auto board = m_api->zesDeviceGetProperties.fill(blank, m_card);
    out.put("serial"_key, board, [](const zes_device_properties_t& texts) { return fixedText(texts.serialNumber); });
    out.put("part_number"_key, board,
            [](const zes_device_properties_t& texts) { return fixedText(texts.boardNumber); });
}

void Sysman::readPeakBandwidth(const Recorder& out, Tile tile) const
{
    const auto stated = [&](const auto& memory) {
        return through(m_api->zesMemoryGetBandwidth.get(memory.handle), [&](const zes_mem_bandwidth_t& bandwidth) {
            return positive(statedBandwidth(bandwidth.maxBandwidth, m_deviceId));
        });
    };
    out.put("memory.peak_bandwidth"_key, readAll(m_memories, tile, any, stated), sum);
}

void Sysman::readState(const Recorder& out, Tile tile)
{
    readClock(out, tile);
    readPower(out, tile);
    readMemory(out, tile);
    out.put("temperature.core"_key, temperature(ZES_TEMP_SENSORS_GPU, tile));
    out.put("temperature.memory"_key, temperature(ZES_TEMP_SENSORS_MEMORY, tile));
    out.put("load.core"_key, coreLoad(tile));
    out.put("load.video"_key, videoLoad(tile));
    readActivity(out, tile);
}

void Sysman::readActivity(const Recorder& out, Tile tile)
{
    const double now = RateMeter::secondsNow();
    const auto rateOf = [&](RateMeter& meter, uint64_t bytes) {
        return bytes == 0 ? unsupported("The card's counter stays at 0")
                          : meter.advance(static_cast<double>(bytes), now);
    };
    double peak = 0;
    const auto rates = readAll(m_memories, tile, any, [&](const auto& memory) {
        return through(m_api->zesMemoryGetBandwidth.get(memory.handle), [&](const zes_mem_bandwidth_t& counted) {
            peak += statedBandwidth(counted.maxBandwidth, m_deviceId);
            return rateOf(m_rates[{memory.handle, tile}], counted.readCounter + counted.writeCounter);
        });
    });
    out.put("activity.memory"_key, rates,
            [&](const QList<double>& parts) { return peak > 0 ? sum(parts) / peak : positive(0); });
    if (tile)
        return;
    const auto traffic = m_api->zesDevicePciGetStats.get(m_card);
    out.put("pcie.sent"_key, traffic,
            [&](const zes_pci_stats_t& counted) { return rateOf(m_sent, counted.txCounter); });
    out.put("pcie.received"_key, traffic,
            [&](const zes_pci_stats_t& counted) { return rateOf(m_received, counted.rxCounter); });
}

void Sysman::readClock(const Recorder& out, Tile tile) const
{
    quint64 reasons = 0;
    const auto isCore = [](const zes_freq_properties_t& domain) { return domain.type == ZES_FREQ_DOMAIN_GPU; };
    const auto clocks = readAll(m_clocks, tile, isCore, [&](const auto& domain) {
        return through(
            m_api->zesFrequencyGetState.fill(typed<zes_freq_state_t>(ZES_STRUCTURE_TYPE_FREQ_STATE), domain.handle),
            [&](const zes_freq_state_t& state) {
                reasons |= state.throttleReasons;
                return state.actual < 0 ? positive(state.actual) : units::fromMega(state.actual);
            });
    });
    out.put("compute.clock"_key, clocks, highest);
    out.put("throttle.reasons"_key, clocks, [&](const QList<double>&) {
        return namesOfBits(reasons,
                           {"power cap", "burst power cap", "peak current cap", "hardware thermal slowdown",
                            "power brake", "application clocks", "hardware clock range"});
    });
}

void Sysman::readPower(const Recorder& out, Tile tile)
{
    const auto watts = [&](const auto& domain) {
        return through(
            m_api->zesPowerGetEnergyCounter.get(domain.handle), [&](const zes_power_energy_counter_t& counter) {
                RateMeter& meter = m_rates[{domain.handle, tile}];
                return counter.energy == 0 ? unsupported("The card's energy counter stays at 0")
                                           : meter.advance(fromMicro(counter.energy), fromMicro(counter.timestamp));
            });
    };
    const auto limit = [&](const auto& domain) {
        zes_power_sustained_limit_t sustained{};
        const Maybe<void> called = m_api->zesPowerGetLimits(domain.handle, &sustained, nullptr, nullptr);
        return called ? positive(units::fromMilli(sustained.power)) : std::unexpected(called.error());
    };
    out.put("power.draw"_key, readAll(m_powers, tile, any, watts), sum);
    out.put("power.limit"_key, readAll(m_powers, tile, any, limit), sum);
}

void Sysman::readMemory(const Recorder& out, Tile tile) const
{
    double size = 0;
    const auto isOwn = [](const zes_mem_properties_t& memory) { return memory.location == ZES_MEM_LOC_DEVICE; };
    auto free = readAll(m_memories, tile, isOwn, [&](const auto& memory) {
        return through(
            m_api->zesMemoryGetState.fill(typed<zes_mem_state_t>(ZES_STRUCTURE_TYPE_MEM_STATE), memory.handle),
            [&](const zes_mem_state_t& state) {
                const uint64_t own = state.size > 0 ? state.size : memory.about.physicalSize;
                size += static_cast<double>(own);
                return own == 0 || state.free > own ? positive(0) : static_cast<double>(state.free);
            });
    });
    // To a user without that right, the kernel says that all of it is free.
    if (free && sum(*free) == size && !platform::mayMonitorPerformance())
        free
            = std::unexpected(Missing{Absence::Denied, "The kernel reports memory use only to users with CAP_PERFMON"});
    out.put("memory.free"_key, free, sum);
    out.put("memory.used"_key, free, [&](const QList<double>& parts) { return size - sum(parts); });
}

Maybe<double> Sysman::temperature(zes_temp_sensors_t kind, Tile tile) const
{
    const auto values = readAll(
        m_thermometers, tile, [&](const zes_temp_properties_t& sensor) { return sensor.type == kind; },
        [&](const auto& sensor) { return through(m_api->zesTemperatureGetState.get(sensor.handle), positive); });
    return values ? Maybe<double>(highest(*values)) : std::unexpected(values.error());
}

Maybe<double> Sysman::loadOf(const Engine& engine, Tile tile)
{
    return through(m_api->zesEngineGetActivity.get(engine.handle), [&](const zes_engine_stats_t& busy) {
        return m_rates[{engine.handle, tile}].advance(fromMicro(busy.activeTime), fromMicro(busy.timestamp));
    });
}

/// The busiest render or compute engine. Sysman's own groups are averages over engines that a program leaves idle, and
/// i915 has none.
Maybe<double> Sysman::coreLoad(Tile tile)
{
    if (!m_engines)
        return std::unexpected(m_engines.error());
    Maybe<double> busiest = unsupported("Sysman lists no render or compute engine");
    std::optional<Missing> why;
    for (const Engine& engine : *m_engines) {
        const bool runsKernels = engine.about.type == ZES_ENGINE_GROUP_RENDER_SINGLE
            || engine.about.type == ZES_ENGINE_GROUP_COMPUTE_SINGLE;
        if (!runsKernels || (tile && engine.tile() != tile))
            continue;
        if (const Maybe<double> share = loadOf(engine, tile))
            busiest = std::clamp(*share, busiest.value_or(0), 1.0);
        else
            why = share.error();
    }
    return why ? std::unexpected(*why) : busiest;
}

Maybe<double> Sysman::videoLoad(Tile tile)
{
    const auto shares = readAll(
        m_engines, tile,
        [](const zes_engine_properties_t& engine) { return engine.type == ZES_ENGINE_GROUP_MEDIA_ALL; },
        [&](const Engine& engine) { return loadOf(engine, tile); });
    return shares ? Maybe<double>(std::min(1.0, sum(*shares) / static_cast<double>(shares->size())))
                  : std::unexpected(shares.error());
}

} // namespace dieshot::levelzero
