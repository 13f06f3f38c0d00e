#include "core/backends/opencl/opencl_backend.h"

#include "core/backends/amdgpu/amd_cards.h"
#include "core/backends/opencl/opencl_device.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

using namespace opencl;

/// A view, and what it is a view of.
struct Entry
{
    View view;
    bool isCpu = false;
    std::optional<PciAddress> card = {};
    std::optional<quint32> partition = {};

    bool showsTheSameAs(const Entry& other) const
    {
        return isCpu ? other.isCpu : card && card == other.card && partition == other.partition;
    }
};

class OpenclBackend : public Backend
{
public:
    explicit OpenclBackend(const BackendOptions& options) : m_sysfs(options.sysfs), m_mayWake(options.deep) {}

    std::expected<CardCount, Unavailable> open() override
    {
        const auto library = VendorLibrary::load({"libOpenCL.so.1"});
        if (!library)
            return std::unexpected(library.error());

        if (!m_mayWake && std::ranges::any_of(findGpuFunctions(m_sysfs), &PciFunction::isSuspended))
            return notStartedForASleeper("OpenCL"); // The loader starts every vendor's platform.
        m_api = std::make_unique<Api>(*library);
        const auto platforms = m_api->platforms();
        if (!platforms) {
            const bool hasNone = platforms.error().code == CL_PLATFORM_NOT_FOUND_KHR;
            return std::unexpected(
                Unavailable{hasNone ? BackendState::Absent : BackendState::Failed, platforms.error().detail});
        }
        m_amdCards = findAmdCards(m_sysfs);
        for (cl_platform_id platform : *platforms)
            addPlatform(platform);
        return CardCount{static_cast<int>(m_entries.size())};
    }

    void read(int ordinal, const Send& send) override
    {
        if (std::cmp_greater_equal(ordinal, m_entries.size()))
            return;
        const Entry& entry = m_entries[ordinal];
        const auto earlier = std::count_if(m_entries.begin(), m_entries.begin() + ordinal,
                                           [&](const Entry& other) { return entry.showsTheSameAs(other); });
        const QString source = earlier == 0 ? QString("opencl") : QString("opencl#%1").arg(earlier + 1);

        Report report{{Device{.id = protocol::cardId, .kind = entry.isCpu ? DeviceKind::Cpu : DeviceKind::Gpu}}};
        if (entry.isCpu) {
            entry.view.readOwnTerms(Recorder(report.devices.first().properties, source));
            send(report);
            return;
        }
        const auto maker = entry.view.vendor();
        const Recorder card(report.devices.first().properties, source);
        if (maker)
            card.value("vendor"_key, *maker);
        if (entry.card)
            card.value("pci.address"_key, entry.card->toString());
        recordStatus(card, DeviceStatus::Ok);
        send(report);

        const bool isMigSlice = maker == vendor::nvidia && entry.view.name().value_or(QString()).contains(" MIG ");
        if (isMigSlice)
            report.devices << Device{.id = "slice", .kind = DeviceKind::Partition, .parent = protocol::cardId};
        else if (entry.partition)
            report.devices << partitionView(*entry.partition, source);
        const Recorder out(report.devices.last().properties, source);
        if (maker == vendor::nvidia) // Only there is it the one that the vendor's other tools show.
            out.put("uuid"_key, entry.view.uuid(),
                    [&](const QString& uuid) { return (isMigSlice ? QString("MIG-") : QString("GPU-")) + uuid; });
        entry.view.readSharedTerms(out);
        entry.view.readOwnTerms(out);
        send(report);
    }

private:
    void addPlatform(cl_platform_id platform)
    {
        std::vector<Entry> found;
        for (cl_device_id device : m_api->devices(platform).value_or(std::vector<cl_device_id>())) {
            const View view(*m_api, platform, device);
            found.push_back(view.isCpu() ? Entry{view, true} : locate(view));
        }
        // Intel's platform may list each tile of a card as a device, all at the card's address.
        for (auto entry = found.begin(); entry != found.end(); ++entry) {
            const auto isOnSameCard = [&](const Entry& other) { return entry->card && other.card == entry->card; };
            if (entry->view.vendor() == vendor::intel && std::ranges::count_if(found, isOnSameCard) > 1)
                entry->partition = static_cast<quint32>(std::count_if(found.begin(), entry, isOnSameCard));
        }
        m_entries.insert(m_entries.end(), found.begin(), found.end());
    }

    Entry locate(const View& view) const
    {
        auto address = view.pciAddress();
        if (!address || view.vendor() != vendor::amd)
            return {view, false, address};
        // AMD's extension has no domain. It can be supplied where only one card fits the rest.
        QList<AmdCard> alike = m_amdCards;
        alike.removeIf([&](const AmdCard& card) {
            return card.address.bus != address->bus || card.address.device != address->device;
        });
        if (address->domain == 0 && alike.size() == 1)
            address->domain = alike.first().address.domain;
        else if (address->domain == 0 && alike.size() > 1
                 && alike.first().address.domain != alike.last().address.domain)
            return {view};
        const AmdPlace place = placeOf(*address, m_amdCards);
        return {view, false, place.card, place.partition};
    }

    SysFolder m_sysfs;
    bool m_mayWake;

    QList<AmdCard> m_amdCards;
    std::unique_ptr<Api> m_api;
    std::vector<Entry> m_entries;
};

} // namespace

std::unique_ptr<Backend> makeOpenclBackend(const BackendOptions& options)
{
    return std::make_unique<OpenclBackend>(options);
}

} // namespace dieshot
