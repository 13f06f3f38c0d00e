#include "core/backends/amdgpu/amdgpu_backend.h"

#include "core/backends/amdgpu/amd_cards.h"
#include "core/backends/amdgpu/amdgpu_sysfs.h"
#include "core/backends/amdgpu/memory_pools.h"
#include "core/backends/amdgpu/throttling.h"
#include "core/backends/common/processes.h"
#include "core/backends/common/rate_meter.h"
#include "core/backends/pci/pcie_link.h"
#include "core/model/vendors.h"
#include "core/platform/device_files.h"

namespace dieshot {
namespace {

const QString source = QStringLiteral("amdgpu");

/// Adds the readings of `fallback` where `properties` has no value.
void fillGaps(Properties& properties, const Properties& fallback)
{
    for (const auto& [key, readings] : fallback.all().asKeyValueRange()) {
        const Reading* own = properties.find(key);
        if (!own || (!own->outcome && readings.first().outcome))
            properties.set(key, readings.first());
    }
}

Device partitionOf(const kfd::Node& node, bool withFacts)
{
    Device partition = partitionView(node.location().function, source);
    if (withFacts) {
        const Recorder out(partition.properties, source);
        node.describe(out);
        out.put("memory.total"_key, node.memory("size_in_bytes"));
    }
    return partition;
}

/// Opening the card's render node wakes it on every kernel, and creates no compute context.
Maybe<void> wake(const PciFunction& card, const SysFolder& sysfs)
{
    const QStringList nodes = card.renderNodes();
    const QString root = rootOf(sysfs).path();
    Maybe<void> opened
        = nodes.isEmpty() ? unsupported("it has no render node") : platform::wakeDevice(root + nodes.first());
    if (opened)
        return opened;
    // An older kernel wakes it for a sensor, which needs no permission.
    const Maybe<QString> sensor = card.folder().text("gpu_busy_percent");
    const bool isRefused = !sensor && sensor.error().reason != Absence::Unsupported && card.isSuspended();
    return isRefused ? opened : Maybe<void>();
}

/// What is kept from one reading of a card's files to the next.
struct CardReaders
{
    CardReaders(const AmdCard& card, const SysFolder& sysfs)
        : sensors(card.function->folder()), memory(card, amdgpu::isApu(sensors), sysfs)
    {
    }

    Hwmon sensors;
    amdgpu::MemoryPools memory;
    amdgpu::Throttling throttling;
};

class AmdgpuBackend : public Backend
{
public:
    explicit AmdgpuBackend(const BackendOptions& options)
        : m_sysfs(options.sysfs), m_isDeep(options.deep), m_clients(options)
    {
    }

    std::expected<CardCount, Unavailable> open() override
    {
        m_cards = findAmdCards(m_sysfs);
        if (m_cards.isEmpty())
            return std::unexpected(Unavailable{BackendState::Absent, "no card is bound to the amdgpu driver"});
        return CardCount{static_cast<int>(m_cards.size())};
    }

    void read(const protocol::Read& request, const Send& send) override
    {
        const int ordinal = request.ordinal;
        if (ordinal >= m_cards.size())
            return;
        const AmdCard& card = m_cards[ordinal];
        const bool needsFacts = !m_readers.contains(ordinal);
        Device device{.id = protocol::cardId};
        const Recorder out(device.properties, source);
        out.value("vendor"_key, vendor::amd);
        out.value("pci.address"_key, card.address.toString());
        send({{device}});

        const bool isSuspended = card.isSuspended();
        if (isSuspended && !m_isDeep) {
            recordAsleep(out);
        } else if (const Maybe<void> woken = isSuspended ? wake(*card.function, m_sysfs) : Maybe<void>(); !woken) {
            recordStatus(out, DeviceStatus::Asleep,
                         QString("In runtime suspend, and it could not be woken (%1)").arg(woken.error().detail));
        } else {
            if (card.function)
                readDriverFiles(ordinal, request.extras.slow, device);
            recordStatus(out, DeviceStatus::Ok);
        }
        if (needsFacts)
            addComputeView(card, device.properties);
        Report report{{device}};
        for (const kfd::Node& node : card.isPartitioned() ? card.nodes : QList<kfd::Node>())
            report.devices << partitionOf(node, needsFacts);
        send(report);
    }

private:
    void readDriverFiles(int ordinal, bool withSlow, Device& device)
    {
        const AmdCard& card = m_cards[ordinal];
        const SysFolder& folder = card.function->folder();
        const Recorder out(device.properties, source);
        const auto [entry, isNew] = m_readers.try_emplace(ordinal, card, m_sysfs);
        auto& [sensors, memory, throttling] = entry->second;
        if (isNew) {
            amdgpu::readFacts(out, folder, sensors);
            memory.readFacts(out);
            out.put("driver.version"_key, moduleVersion(m_sysfs, card.function->driver().value_or("amdgpu")));
        }
        amdgpu::readState(out, folder, sensors);
        memory.readState(out);
        out.put("throttle.reasons"_key, throttling.read(folder, sensors));
        if (m_isDeep && isNew && throttling.needsSecondReading()) {
            RateMeter::waitForSecondReading();
            out.put("throttle.reasons"_key, throttling.read(folder, sensors));
        }
        if (withSlow)
            amdgpu::readErrorCounters(out, folder);
        if (!m_processLists[ordinal].isDue(withSlow, device))
            return;

        QMap<qint64, DrmUse> computing;
        for (const kfd::Node& node : card.nodes) {
            const QMap<qint64, DrmUse> uses = node.processes();
            for (const auto& [pid, use] : uses.asKeyValueRange())
                computing[pid]
                    = {computing.value(pid).localBytes.value_or(0) + use.localBytes.value_or(0), true, false};
        }
        m_clients.record(device, card.address, source, computing,
                         memory.programsUseGtt() ? DrmClients::Pool::Gtt : DrmClients::Pool::Own);
    }

    /// The compute driver's view, where the card's own files say nothing.
    void addComputeView(const AmdCard& card, Properties& properties) const
    {
        Properties view;
        const Recorder out(view, source);
        if (!card.nodes.isEmpty()) {
            const kfd::Node& node = card.nodes.first();
            if (card.isPartitioned()) {
                out.put("compute.target"_key, node.target());
                out.put("compute.warp_size"_key, node.positive("wave_front_size"));
                out.put("compute.max_clock"_key, node.positive("max_engine_clk_fcompute"), units::fromMega);
                out.value("partition.count"_key, card.nodes.size());
            } else {
                node.describe(out);
                out.put("memory.total"_key, node.memory("size_in_bytes"));
                out.put("cache.l2"_key, node.cacheBytes(2));
            }
            out.put("cache.l3"_key, node.cacheBytes(3));
            describeBoard(out, card);
        } else {
            out.missing(
                "amd.kfd_node"_key,
                {Absence::Unsupported, "The kernel's compute driver (KFD) has no node for it", Cause::NotListed});
        }
        out.put("compute.units"_key, card.computeUnits());
        fillGaps(properties, view);
        // Some cards' tables of clock levels end far below the real maximum.
        if (view.number("compute.max_clock"_key) > properties.number("compute.max_clock"_key))
            properties.set("compute.max_clock"_key, *view.find("compute.max_clock"_key));
    }

    void describeBoard(const Recorder& out, const AmdCard& card) const
    {
        const kfd::Node& node = card.nodes.first();
        out.put("pci.vendor_id"_key, node.positive("vendor_id"),
                [](quint64 id) { return pciIdText(static_cast<quint32>(id)); });
        out.put("pci.device_id"_key, node.positive("device_id"),
                [](quint64 id) { return pciIdText(static_cast<quint32>(id)); });
        out.put("uuid"_key, node.positive("unique_id"), kfd::uuidOf);
        out.put("memory.bus_width"_key, node.memory("width"));
        out.put("memory.max_clock"_key, node.memory("mem_clk_max"), units::fromMega);
        out.put("xgmi.hive"_key, node.positive("hive_id"), [](quint64 hive) { return QString::number(hive, 16); });
        if (node.positive("cpu_cores_count"))
            out.value("integrated"_key, true);
        if (const auto peers = node.xgmiPeers())
            out.value("xgmi.peers"_key, cardsOfNodes(*peers, card));
    }

    QStringList cardsOfNodes(const QList<int>& numbers, const AmdCard& except) const
    {
        QStringList addresses;
        for (const AmdCard& other : m_cards) {
            const auto isAmongThem = [&](const kfd::Node& node) { return numbers.contains(node.number()); };
            if (other.address != except.address && std::ranges::any_of(other.nodes, isAmongThem))
                addresses << other.address.toString();
        }
        return addresses;
    }

    SysFolder m_sysfs;
    bool m_isDeep;
    QList<AmdCard> m_cards;
    /// The cards whose facts have been read.
    std::map<int, CardReaders> m_readers;
    DrmClients m_clients;
    QMap<int, ProcessListAge> m_processLists;
};

} // namespace

std::unique_ptr<Backend> makeAmdgpuBackend(const BackendOptions& options)
{
    return std::make_unique<AmdgpuBackend>(options);
}

CardSensors openAmdgpuSensors(PciAddress address, const QString& sysfs)
{
    const auto card = findGpuFunction(SysFolder(sysfs), address);
    if (!card)
        return {};
    const Hwmon sensors(card->folder());
    amdgpu::Throttling throttling;
    std::ignore = throttling.read(card->folder(), sensors); // The first real reading needs earlier counts.
    return [function = *card, sensors, throttling](Device& device) mutable {
        const Recorder out(device.properties, source);
        amdgpu::readState(out, function.folder(), sensors);
        out.put("throttle.reasons"_key, throttling.read(function.folder(), sensors));
        out.put("pcie.replays"_key, function.folder().integer("pcie_replay_count"));
        readPcieLink(Recorder(device.properties, backendWith(BackendRole::Bus).name), function, true);
    };
}

} // namespace dieshot
