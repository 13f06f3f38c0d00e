#include "core/backends/levelzero/levelzero_backend.h"

#include "core/backends/common/pci_function.h"
#include "core/backends/levelzero/levelzero_device.h"
#include "core/backends/levelzero/sysman.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

using namespace levelzero;

class LevelzeroBackend : public Backend
{
public:
    explicit LevelzeroBackend(const BackendOptions& options) : m_sysfs(options.sysfs), m_isDeep(options.deep) {}

    std::expected<CardCount, Unavailable> open() override
    {
        m_onBus = boundCards(m_sysfs, vendor::intel);
        // Sysman has two ways to start, which must not be mixed. The older one does not work on the xe driver.
        m_sysmanStartsItself
            = std::ranges::any_of(m_onBus, [](const PciFunction& card) { return card.driver() == "xe"; });
        const auto library = loadLibrary(!m_sysmanStartsItself);
        if (!library)
            return std::unexpected(library.error());
        if (!m_isDeep && std::ranges::any_of(m_onBus, &PciFunction::isSuspended))
            return notStartedWhileACardSleeps("Level Zero");
        m_api = std::make_unique<Api>(*library);
        // After a failed start the next call crashes on some loaders, and pretends to succeed on others.
        Maybe<void> listed = m_api->zeInit(0);
        if (listed)
            listed = listCards();
        if (listed)
            return CardCount{static_cast<int>(m_cards.size())};
        const bool hasNoDriver = listed.error().cause.code == ZE_RESULT_ERROR_UNINITIALIZED;
        return unavailable(hasNoDriver ? BackendState::Absent : BackendState::Failed, listed.error());
    }

    void read(const protocol::Read& request, const Send& send) override
    {
        const int ordinal = request.ordinal;
        if (std::cmp_greater_equal(ordinal, m_cards.size()))
            return;
        Card& card = m_cards[ordinal];
        m_api->takeErrorsSeen();
        const bool isNew = !std::exchange(card.isDescribed, true);
        if (isNew)
            describe(ordinal, send);

        const bool sleeps = !m_isDeep && std::ranges::any_of(m_onBus, [&](const PciFunction& function) {
            return function.address() == card.address && function.isSuspended();
        });
        Report report = skeleton(card);
        if (card.sysman && !sleeps) {
            if (isNew && m_isDeep) { // Rates need two readings.
                readState(card, report);
                RateMeter::waitForSecondReading();
            }
            readState(card, report);
        }
        const auto errors = m_api->takeErrorsSeen();
        for (Device& device : report.devices) {
            const Recorder out(device.properties, source);
            if (sleeps)
                recordAsleep(out);
            else if (errors.contains(ZE_RESULT_ERROR_DEVICE_LOST))
                recordStatus(out, DeviceStatus::Lost, errors[ZE_RESULT_ERROR_DEVICE_LOST].detail,
                             errors[ZE_RESULT_ERROR_DEVICE_LOST].cause);
            else
                recordStatus(out, DeviceStatus::Ok);
        }
        send(report);
    }

    void readPeers(int ordinal, const Send& send) override
    {
        if (std::cmp_greater_equal(ordinal, m_cards.size()))
            return;
        for (int other = 0; std::cmp_less(other, m_cards.size()); ++other) {
            if (!m_cards[other].isDescribed) // Another worker has read it.
                read({other}, [](const Report&) {});
        }
        const Card& card = m_cards[ordinal];
        Device view{.id = protocol::cardId};
        const Recorder out(view.properties, source);
        out.put("levelzero.peers"_key,
                accessiblePeers(ordinal, static_cast<int>(m_cards.size()), [&](int peer) -> Maybe<int> {
                    const Card& other = m_cards[peer]; // A handle means nothing to another driver.
                    if (other.driver != card.driver)
                        return 0;
                    return m_api->zeDeviceCanAccessPeer.get(card.handle, other.handle);
                }));
        if (card.sysman)
            out.put("xelink.peers"_key, card.sysman->links(),
                    [&](const QList<Sysman::Link>& links) { return farEnds(card, links); });
        send({{view}});
    }

private:
    struct Card
    {
        ze_driver_handle_t driver;
        int driverNumber;
        ze_device_handle_t handle;
        bool isDescribed = false;
        DeviceKind kind = DeviceKind::Gpu;
        std::optional<PciAddress> address = {};
        QList<uint32_t> tiles = {};
        std::optional<Sysman> sysman = {};
    };

    Maybe<void> listCards()
    {
        const auto drivers = enumerate(m_api->zeDriverGet, ze_driver_handle_t{});
        if (!drivers)
            return std::unexpected(drivers.error());
        int number = 0;
        for (ze_driver_handle_t driver : *drivers) {
            for (ze_device_handle_t device : enumerate(m_api->zeDeviceGet, ze_device_handle_t{}, driver)
                                                 .value_or(std::vector<ze_device_handle_t>()))
                m_cards.push_back({driver, number, device});
            ++number;
        }
        return {};
    }

    /// Sysman's handle for the card. In its newer mode, passing it a core handle crashes.
    Maybe<zes_device_handle_t> managementHandle(const Card& card) const
    {
        if (!m_sysmanStartsItself)
            return reinterpret_cast<zes_device_handle_t>(card.handle);
        if (const Maybe<void> started = m_api->zesInit(0); !started)
            return std::unexpected(started.error());
        for (const SysmanDriver driver :
             enumerate(m_api->zesDriverGet, SysmanDriver{}).value_or(std::vector<SysmanDriver>())) {
            for (zes_device_handle_t device : enumerate(m_api->zesDeviceGet, zes_device_handle_t{}, driver)
                                                  .value_or(std::vector<zes_device_handle_t>())) {
                if (card.address && Sysman::pciAddressOf(*m_api, device) == card.address)
                    return device;
            }
        }
        return unsupported("Sysman does not list the card");
    }

    QStringList farEnds(const Card& card, const QList<Sysman::Link>& links) const
    {
        QMap<uint32_t, const Card*> owners;
        for (const Card& each : m_cards) {
            for (const Sysman::Link& link :
                 each.sysman ? each.sysman->links().value_or(QList<Sysman::Link>()) : QList<Sysman::Link>())
                owners.insert(link.own, &each);
        }
        QStringList ends;
        for (const Sysman::Link& link : links) {
            const Card* owner = link.remote ? owners.value(*link.remote) : &card;
            if (owner != &card)
                ends << (owner && owner->address ? owner->address->toString() : QString("unseen"));
        }
        return ends;
    }

    /// The card and its tiles, with nothing read yet.
    static Report skeleton(const Card& card)
    {
        Report report{{Device{.id = protocol::cardId, .kind = card.kind}}};
        for (const uint32_t tile : card.tiles)
            report.devices << partitionView(tile, source);
        return report;
    }

    void describe(int ordinal, const Send& send)
    {
        Card& card = m_cards[ordinal];
        const Maybe<Identity> identity = identify(*m_api, card.handle);
        if (identity && identity->properties.type == ZE_DEVICE_TYPE_CPU)
            card.kind = DeviceKind::Cpu;
        card.address = pciAddressOf(*m_api, card.handle);
        const Maybe<zes_device_handle_t> managed = managementHandle(card);
        if (!card.address && managed) // Older drivers lack the core API's extension for it.
            card.address = Sysman::pciAddressOf(*m_api, *managed);

        Report report = skeleton(card);
        const Recorder out(report.devices.first().properties, source);
        if (card.address)
            out.value("pci.address"_key, card.address->toString());
        out.value("levelzero.index"_key, ordinal);
        out.value("levelzero.driver"_key, card.driverNumber);
        send(report);
        readDriver(out, *m_api, card.driver);
        if (identity)
            readDevice(out, *m_api, card.handle, *identity);
        else
            out.missing("name"_key, identity.error());
        send(report);

        if (managed) {
            card.sysman.emplace(*m_api, *managed, identity ? identity->properties.deviceId : 0).readFacts(out);
            card.sysman->readPeakBandwidth(out, std::nullopt);
        } else {
            out.missing("memory.peak_bandwidth"_key, managed.error());
        }
        send(report);
        describeTiles(card, send);
    }

    void describeTiles(Card& card, const Send& send) const
    {
        for (ze_device_handle_t handle : enumerate(m_api->zeDeviceGetSubDevices, ze_device_handle_t{}, card.handle)
                                             .value_or(std::vector<ze_device_handle_t>())) {
            const Maybe<Identity> identity = identify(*m_api, handle);
            if (!identity)
                continue;
            card.tiles << identity->properties.subdeviceId;
            Device tile = partitionView(card.tiles.last(), source);
            const Recorder out(tile.properties, source);
            readDevice(out, *m_api, handle, *identity);
            if (card.sysman)
                card.sysman->readPeakBandwidth(out, card.tiles.last());
            send({{tile}});
        }
    }

    static void readState(Card& card, Report& report)
    {
        card.sysman->readState(Recorder(report.devices.first().properties, source), std::nullopt);
        for (qsizetype i = 0; i < card.tiles.size(); ++i)
            card.sysman->readState(Recorder(report.devices[i + 1].properties, source), card.tiles[i]);
    }

    SysFolder m_sysfs;
    bool m_isDeep;
    QList<PciFunction> m_onBus;
    bool m_sysmanStartsItself = false;
    std::unique_ptr<Api> m_api;
    std::vector<Card> m_cards;
};

} // namespace

std::unique_ptr<Backend> makeLevelzeroBackend(const BackendOptions& options)
{
    return std::make_unique<LevelzeroBackend>(options);
}

} // namespace dieshot
