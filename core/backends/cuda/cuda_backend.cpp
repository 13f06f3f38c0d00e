#include "core/backends/cuda/cuda_backend.h"

#include "core/backends/common/nvidia.h"
#include "core/backends/cuda/cuda_attributes.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

using namespace cuda;

const QString source = QStringLiteral("cuda");

class CudaBackend : public Backend
{
public:
    explicit CudaBackend(BackendOptions options) : m_options(std::move(options)) {}

    std::expected<CardCount, Unavailable> open() override
    {
        if (!m_options.deep
            && std::ranges::any_of(boundCards(SysFolder(m_options.sysfs), vendor::nvidia), &PciFunction::isSuspended))
            return notStartedWhileACardSleeps("CUDA");
        auto started = start(m_options.sysfs);
        if (!started)
            return std::unexpected(started.error());
        m_api = *std::move(started);
        const Maybe<int> count = m_api->cuDeviceGetCount.get();
        if (!count)
            return unavailable(BackendState::Failed, count.error());
        m_count = *count;
        return CardCount{m_count};
    }

    void read(const protocol::Read& request, const Send& send) override
    {
        const int ordinal = request.ordinal;
        if (!m_api)
            return;
        Report report{{Device{.id = protocol::cardId}}};
        const Recorder card(report.devices.first().properties, source);
        card.value("vendor"_key, vendor::nvidia);
        const Maybe<Ordinal> device = m_api->cuDeviceGet.getFirst(ordinal);
        if (!device) {
            recordStatus(card, DeviceStatus::Unreachable, device.error().detail, device.error().cause);
            send(report);
            return;
        }
        card.put("uuid"_key, m_api->cardUuid(*device), [](const QString& uuid) { return "GPU-" + uuid; });
        card.put("pci.address"_key, m_api->pciAddress(*device), &PciAddress::toString);
        send(report);
        readBoard(card, *device);

        // Under MIG, CUDA's device is a slice: all that follows describes it, not the card.
        const Maybe<QString> name
            = readText([&](char* buffer, int size) { return m_api->cuDeviceGetName(buffer, size, *device); });
        const Maybe<QString> uuid = m_api->uuid(*device);
        const bool hasOwnUuid
            = uuid && !report.devices.first().bareUuid().isEmpty() && *uuid != report.devices.first().bareUuid();
        if (hasOwnUuid || nvidia::isSliceName(name.value_or(QString()))) {
            recordStatus(card, DeviceStatus::Ok);
            report.devices << nvidia::sliceView();
        }
        const Recorder out(report.devices.last().properties, source);
        if (hasOwnUuid)
            out.value("uuid"_key, "MIG-" + *uuid);
        out.put("name"_key, name);
        out.value("cuda.index"_key, ordinal);
        out.put("memory.total"_key, m_api->cuDeviceTotalMem_v2.getFirst(*device));
        readAttributes(out, *m_api, *device);
        recordStatus(out, DeviceStatus::Ok);
        send(report);

        if (!m_options.deep) {
            out.missing("memory.free"_key, needsAContext("CUDA").error());
            send(report);
        } else if (!m_options.freeMemoryKnown.contains(uuid.value_or(QString()))) {
            readFreeMemory(out, *device);
            send(report);
        }
    }

    void readPeers(int ordinal, const Send& send) override
    {
        if (!m_api)
            return;
        Device view{.id = protocol::cardId};
        Recorder(view.properties, source)
            .put("cuda.peers"_key, accessiblePeers(ordinal, m_count, [&](int peer) -> Maybe<int> {
                     const Maybe<Ordinal> from = m_api->cuDeviceGet.getFirst(ordinal);
                     const Maybe<Ordinal> to = m_api->cuDeviceGet.getFirst(peer);
                     return from && to ? m_api->cuDeviceCanAccessPeer.getFirst(*from, *to) : 0;
                 }));
        send({{view}});
    }

private:
    void readBoard(const Recorder& out, Ordinal device) const
    {
        out.put("driver.cuda_version"_key, m_api->cuDriverGetVersion.get(), nvidia::cudaVersionText);
        const auto ids = [&](Attribute which) {
            return static_cast<quint32>(m_api->cuDeviceGetAttribute.getFirst(which, device).value_or(0));
        };
        nvidia::recordPciIds(out, ids(Attribute::pciIds), ids(Attribute::pciSubsystemIds));
    }

    void readFreeMemory(const Recorder& out, Ordinal device) const
    {
        if (const Maybe<void> entered = m_api->enterContext(device); !entered) {
            out.missing("memory.free"_key, entered.error());
            return;
        }
        if (const Maybe<size_t> bytes = m_api->freeBytes())
            out.value("memory.free"_key, *bytes, "As a program sees it, after its own context has taken some memory");
        else
            out.missing("memory.free"_key, bytes.error());
        std::ignore = m_api->cuDevicePrimaryCtxRelease_v2(device); // The worker's end releases it anyway.
    }

    BackendOptions m_options;
    std::unique_ptr<Api> m_api;
    int m_count = 0;
};

} // namespace

std::unique_ptr<Backend> makeCudaBackend(const BackendOptions& options)
{
    return std::make_unique<CudaBackend>(options);
}

} // namespace dieshot
