#include "core/backends/nvml/nvml_backend.h"

#include "core/backends/common/nvidia.h"
#include "core/backends/nvml/counter_users.h"
#include "core/backends/nvml/nvml_activity.h"
#include "core/backends/nvml/nvml_card.h"
#include "core/cards/condition.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

using namespace nvml;

/// Whether the errors of one card's calls mean that the card itself has gone.
std::optional<Missing> lossShownBy(const QMap<int, Missing>& errors, const Device& card)
{
    const bool nothingAnswers
        = !card.properties.number("memory.total"_key) && !card.properties.number("temperature.core"_key);
    for (const Missing& error : errors) {
        if (error.cause == Cause::CardLost || error.cause == Cause::ResetRequired
            || (error.cause == Cause::UnknownError && nothingAnswers))
            return error;
    }
    return signOfLoss(card.properties);
}

/// NVML lists this machine's processes, so the real /proc serves where a copy of sysfs has no proc beside it.
SysFolder procFolderFor(const BackendOptions& options)
{
    const SysFolder beside = SysFolder(options.sysfs) / "../proc";
    return beside.exists() ? beside : SysFolder("/proc");
}

class NvmlBackend : public Backend
{
public:
    explicit NvmlBackend(BackendOptions options)
        : m_options(std::move(options)),
          m_describer("/dev/nvidia", procFolderFor(m_options)),
          m_counterUsers(procFolderFor(m_options), m_options.counterUse)
    {
    }

    std::expected<CardCount, Unavailable> open() override
    {
        m_onBus = boundCards(SysFolder(m_options.sysfs), vendor::nvidia);
        // Asking for a handle by index wakes whichever card that is, so while any card sleeps, cards are found by
        // address.
        m_goesByAddress = std::ranges::any_of(m_onBus, [this](const PciFunction& card) { return mustSleep(card); });
        if (m_goesByAddress) {
            for (const PciFunction& card : m_onBus)
                m_cards << Known{.address = card.address()};
            if (std::ranges::all_of(m_onBus, [this](const PciFunction& card) { return mustSleep(card); }))
                return CardCount{static_cast<int>(m_cards.size()), "Not loaded while every card is asleep"};
        }
        if (const auto started = ensureStarted(); !started)
            return std::unexpected(started.error());
        if (!m_goesByAddress) {
            const auto count = m_api->nvmlDeviceGetCount_v2.get();
            if (!count)
                return unavailable(BackendState::Failed, count.error());
            m_cards.resize(*count);
        }
        return CardCount{static_cast<int>(m_cards.size())};
    }

    void read(const protocol::Read& request, const Send& send) override
    {
        const int ordinal = request.ordinal;
        if (ordinal >= m_cards.size())
            return;
        Known& known = m_cards[ordinal];
        Device device{.id = protocol::cardId};
        const Recorder out(device.properties, source);
        out.value("vendor"_key, vendor::nvidia);
        if (known.address)
            out.value("pci.address"_key, known.address->toString());

        if (isAsleep(known)) {
            recordAsleep(out);
        } else if (const auto started = ensureStarted(); !started) {
            recordStatus(out, DeviceStatus::Unreachable, started.error().detail, started.error().cause);
        } else if (const Maybe<Handle> handle = handleOf(ordinal); !handle) {
            const bool isLost = lossShownBy({{0, handle.error()}}, device).has_value();
            recordStatus(out, isLost ? DeviceStatus::Lost : DeviceStatus::Unreachable, handle.error().detail,
                         handle.error().cause);
            out.missing("memory.total"_key, handle.error());
        } else {
            readCard(known, *handle, request.extras, device, send);
            return;
        }
        send({{device}});
    }

private:
    struct Known
    {
        std::optional<PciAddress> address = {};
        Handle handle = nullptr;
        bool isDescribed = false;
        bool isSliced = false;
        bool hasFan = true;
        QList<unsigned> activeLinks = {};
        ProcessListAge processList = {};
        /// The counters by GPU instance. Those of the whole card have no instance.
        std::map<std::optional<unsigned>, ActivityCounters> counters = {};
    };

    bool mustSleep(const PciFunction& card) const { return !m_options.deep && card.isSuspended(); }

    bool isAsleep(const Known& known) const
    {
        return std::ranges::any_of(
            m_onBus, [&](const PciFunction& card) { return card.address() == known.address && mustSleep(card); });
    }

    std::expected<void, Unavailable> ensureStarted()
    {
        if (m_api)
            return {};
        auto started = start(m_options.sysfs);
        if (!started)
            return std::unexpected(started.error());
        m_api = *std::move(started);
        return {};
    }

    Maybe<Handle> handleOf(int ordinal)
    {
        Known& known = m_cards[ordinal];
        if (known.handle)
            return known.handle;
        Maybe<Handle> handle = m_goesByAddress && known.address
            ? m_api->nvmlDeviceGetHandleByPciBusId_v2.get(known.address->toString().toLatin1().constData())
            : m_api->nvmlDeviceGetHandleByIndex_v2.get(static_cast<unsigned>(ordinal));
        known.handle = handle.value_or(nullptr);
        return handle;
    }

    void readCard(Known& known, Handle handle, protocol::Extras extras, Device& device, const Send& send)
    {
        const Recorder out(device.properties, source);
        const Card card(*m_api, handle, device);
        m_api->takeErrorsSeen();
        if (!known.isDescribed) {
            card.readIdentity();
            known.address = device.pciAddress();
            send({{device}});
        }
        if (m_options.isForProcesses) {
            card.readMemory();
            card.readLoad();
            card.readProcesses(m_describer, true);
        } else {
            readEverything(card, known, extras, device, send);
        }

        const auto loss = lossShownBy(m_api->takeErrorsSeen(), device);
        recordStatus(out, loss ? DeviceStatus::Lost : DeviceStatus::Ok, loss ? loss->detail : QString(),
                     loss ? loss->cause : Cause());
        // A driver that would not even say which card this is gets asked for its facts again.
        known.isDescribed = known.isDescribed || (!loss && (known.address || !device.bareUuid().isEmpty()));
        send({{device}});
        // A user without privileges gets the processes of a sliced card only from its slices.
        if (known.isSliced || (m_options.isForProcesses && card.isSliced()))
            readSlices(known, extras, send);
    }

    void readEverything(const Card& card, Known& known, protocol::Extras extras, Device& device, const Send& send)
    {
        const Recorder out(device.properties, source);
        if (!known.isDescribed) {
            out.put("driver.version"_key, readText(std::cref(m_api->nvmlSystemGetDriverVersion)));
            out.put("driver.cuda_version"_key, m_api->nvmlSystemGetCudaDriverVersion.get(), nvidia::cudaVersionText);
            card.readFacts();
            known.activeLinks = card.readLinks();
            send({{device}});
        }
        if (extras.slow || !known.isDescribed) {
            card.readSettings();
            card.readSlowState();
            card.readHealth();
            if (!known.activeLinks.isEmpty())
                card.readLinkErrors(known.activeLinks);
            known.isSliced = device.properties.flag("mig.enabled"_key).value_or(false);
        }
        card.readMemory();
        card.readState();
        if (extras.slow || known.hasFan)
            card.readFan();
        known.hasFan = device.properties.number("fan.speed"_key).has_value();
        if (known.processList.isDue(extras.slow, device))
            card.readProcesses(m_describer, m_options.readsProcessLoads());
        readActivity(known, {}, extras, device);
        readExpensive(card, known, extras, device.properties.contains("pcie.sent"_key));
    }

    void readActivity(Known& known, std::optional<unsigned> gpuInstance, protocol::Extras extras, Device& device)
    {
        ActivityCounters& counters = known.counters
                                         .try_emplace(gpuInstance, *m_api, known.handle, gpuInstance,
                                                      !gpuInstance && !known.activeLinks.isEmpty())
                                         .first->second;
        if (extras.activity)
            counters.read(device.properties, m_counterUsers.hindrance());
        else
            counters.pause();
    }

    void readExpensive(const Card& card, const Known& known, protocol::Extras extras, bool hasTraffic) const
    {
        if ((m_options.deep || m_options.validatesFirmware) && !known.isDescribed)
            card.validateInforom();
        if (m_options.deep && !known.isDescribed)
            card.readExpensiveFacts();
        if ((m_options.deep || extras.expensive) && !hasTraffic)
            card.readTraffic();
        if (m_options.deep || (extras.expensive && extras.slow))
            card.readEnergy();
    }

    void readSlices(Known& known, protocol::Extras extras, const Send& send)
    {
        Handle card = known.handle;
        const unsigned places = m_api->nvmlDeviceGetMaxMigDeviceCount.get(card).value_or(0);
        for (unsigned index = 0; index < places; ++index) {
            // A place is empty, or holds a slice that this container was not given.
            const Maybe<Handle> handle = m_api->nvmlDeviceGetMigDeviceHandleByIndex.get(card, index);
            if (!handle)
                continue;
            Device device{.id = QString("mig%1").arg(index), .kind = DeviceKind::Partition, .parent = protocol::cardId};
            const Card slice(*m_api, *handle, device);
            slice.readSliceFacts();
            slice.readMemory();
            if (known.processList.isDue(extras.slow, device))
                slice.readProcesses(m_describer, false); // The driver tells no process's load under MIG.
            if (const auto instance = device.properties.number("mig.gpu_instance"_key))
                readActivity(known, static_cast<unsigned>(*instance), extras, device);
            recordStatus(Recorder(device.properties, source), DeviceStatus::Ok);
            send({{device}});
        }
    }

    BackendOptions m_options;
    ProcessDescriber m_describer;
    CounterUsers m_counterUsers;
    QList<PciFunction> m_onBus;
    bool m_goesByAddress = false;
    QList<Known> m_cards;
    std::unique_ptr<Api> m_api;
};

} // namespace

std::unique_ptr<Backend> makeNvmlBackend(const BackendOptions& options)
{
    return std::make_unique<NvmlBackend>(options);
}

CardSensors openNvmlSensors(PciAddress address, const QString& sysfs)
{
    auto started = nvml::start(sysfs);
    if (!started)
        return {};
    const std::shared_ptr<nvml::Api> api = *std::move(started);
    const auto handle = api->nvmlDeviceGetHandleByPciBusId_v2.get(address.toString().toLatin1().constData());
    if (!handle)
        return {};
    return [api, handle](Device& device) { nvml::Card(*api, *handle, device).readConditions(); };
}

} // namespace dieshot
