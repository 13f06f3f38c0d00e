#include "core/backends/hip/hip_backend.h"

#include "core/backends/amdgpu/amd_cards.h"
#include "core/backends/hip/hip_device.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

using namespace hip;

const QString source = QStringLiteral("hip");

class HipBackend : public Backend
{
public:
    explicit HipBackend(BackendOptions options) : m_options(std::move(options)) {}

    std::expected<CardCount, Unavailable> open() override
    {
        m_cards = findAmdCards(SysFolder(m_options.sysfs));
        auto loaded = load();
        if (!loaded)
            return std::unexpected(loaded.error());
        if (!m_options.deep && std::ranges::any_of(m_cards, &AmdCard::isSuspended))
            return notStartedWhileACardSleeps("HIP");
        m_api = *std::move(loaded);

        const Maybe<void> started = m_api->hipInit(0);
        const Maybe<int> count = started ? m_api->hipGetDeviceCount.get() : std::unexpected(started.error());
        m_count = count.value_or(0);
        if (count)
            return CardCount{.count = m_count, .version = m_api->version()};
        // Without a card ROCm 5 says "invalid device", and later releases "no device".
        const auto status = static_cast<Status>(count.error().cause.code);
        const bool seesNone = status == Status::noDevice || status == Status::invalidDevice;
        return unavailable(seesNone ? BackendState::Absent : BackendState::Failed, count.error(), m_api->version());
    }

    void read(const protocol::Read& request, const Send& send) override
    {
        const int ordinal = request.ordinal;
        if (!m_api)
            return;
        const auto stated = m_api->pciAddress(ordinal);
        const auto place = placeOfDevice(ordinal);
        if (place && place->isInDoubt) {
            send(doubtAbout(place->card));
            return;
        }

        Report report{{Device{.id = protocol::cardId}}};
        const Recorder card(report.devices.first().properties, source);
        if (place)
            card.value("pci.address"_key, place->card.toString());
        // A partition's UUID is its card's on some kernels and its own on others.
        if (!place || !place->partition)
            card.put("uuid"_key, readUuid(*m_api, ordinal));
        recordStatus(card, DeviceStatus::Ok);
        send(report);

        if (place && place->partition)
            report.devices << partitionView(*place->partition, source);
        const Recorder out(report.devices.last().properties, source);
        out.value("hip.index"_key, ordinal);
        if (stated)
            out.value("hip.bus_id"_key, stated->toString());
        if (readDevice(out, *m_api, ordinal))
            Recorder(report.devices.first().properties, source).value("vendor"_key, vendor::amd);
        send(report);

        const bool isKnown = place && !place->partition && m_options.freeMemoryKnown.contains(place->card.toString());
        if (!m_options.deep || !isKnown) {
            out.put("memory.free"_key, m_options.deep ? freeMemory(ordinal) : needsAContext("HIP"));
            send(report);
        }
    }

    void readPeers(int ordinal, const Send& send) override
    {
        if (!m_api)
            return;
        const auto place = placeOfDevice(ordinal);
        Device view
            = place && place->partition ? partitionView(*place->partition, source) : Device{.id = protocol::cardId};
        Recorder(view.properties, source)
            .put("hip.peers"_key, accessiblePeers(ordinal, m_count, [&](int peer) -> Maybe<int> {
                     return m_api->hipDeviceCanAccessPeer.getFirst(ordinal, peer);
                 }));
        send({{view}});
    }

private:
    std::optional<AmdPlace> placeOfDevice(int device) const
    {
        const auto stated = m_api->pciAddress(device);
        int sharers = 0;
        for (int other = 0; other < m_count; ++other)
            sharers += m_api->pciAddress(other) == stated ? 1 : 0;
        return stated ? std::optional(placeOf(*stated, sharers > 1, m_cards)) : std::nullopt;
    }

    Report doubtAbout(PciAddress address) const
    {
        Report report{{Device{.id = protocol::cardId}}};
        Recorder(report.devices.first().properties, source).value("pci.address"_key, address.toString());
        for (const kfd::Node& node : std::ranges::find(m_cards, address, &AmdCard::address)->nodes) {
            report.devices << partitionView(node.location().function, source);
            Recorder(report.devices.last().properties, source)
                .missing("hip.index"_key,
                         {Absence::Unsupported,
                          "This ROCm gives all of a card's partitions one address, so they cannot be told apart"});
        }
        return report;
    }

    Maybe<size_t> freeMemory(int device) const
    {
        const Maybe<void> chosen = m_api->hipSetDevice(device);
        return chosen ? m_api->freeBytes() : std::unexpected(chosen.error());
    }

    BackendOptions m_options;
    QList<AmdCard> m_cards;
    int m_count = 0;
    std::unique_ptr<Api> m_api;
};

} // namespace

std::unique_ptr<Backend> makeHipBackend(const BackendOptions& options)
{
    return std::make_unique<HipBackend>(options);
}

} // namespace dieshot
