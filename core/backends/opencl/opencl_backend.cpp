#include "core/backends/opencl/opencl_backend.h"

#include "core/backends/amdgpu/amd_cards.h"
#include "core/backends/common/nvidia.h"
#include "core/backends/opencl/opencl_device.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

using namespace opencl;

/// A view, and what it is a view of.
struct Entry
{
    View view;
    /// See `deviceIndex`.
    QString index;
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
        const auto library = loadLibrary();
        if (!library)
            return std::unexpected(library.error());

        m_onBus = findGpuFunctions(m_sysfs, vendor::nvidia, {"nvidia", "nouveau"}) + boundCards(m_sysfs, vendor::amd)
            + boundCards(m_sysfs, vendor::intel);
        if (!m_mayWake && std::ranges::any_of(m_onBus, &PciFunction::isSuspended))
            return notStartedWhileACardSleeps("OpenCL"); // The loader starts every vendor's platform.
        m_api = std::make_unique<Api>(*library);
        const auto platforms = m_api->platforms();
        if (!platforms) {
            const bool hasNone = platforms.error().cause.code == CL_PLATFORM_NOT_FOUND_KHR;
            return unavailable(hasNone ? BackendState::Absent : BackendState::Failed, platforms.error());
        }
        m_amdCards = findAmdCards(m_sysfs);
        for (size_t number = 0; number < platforms->size(); ++number)
            addPlatform((*platforms)[number], number);
        const QString remark = m_leftOut.isEmpty()
            ? QString()
            : "Left out, since OpenCL does not identify their cards: " + m_leftOut.join(", ");
        return CardCount{static_cast<int>(m_entries.size()), remark};
    }

    void read(const protocol::Read& request, const Send& send) override
    {
        const int ordinal = request.ordinal;
        if (std::cmp_greater_equal(ordinal, m_entries.size()))
            return;
        const Entry& entry = m_entries[ordinal];
        const auto earlier = std::count_if(m_entries.begin(), m_entries.begin() + ordinal,
                                           [&](const Entry& other) { return entry.showsTheSameAs(other); });
        const QString source = earlier == 0 ? QString("opencl") : QString("opencl#%1").arg(earlier + 1);

        Report report{{Device{.id = protocol::cardId, .kind = entry.isCpu ? DeviceKind::Cpu : DeviceKind::Gpu}}};
        if (entry.isCpu) {
            const Recorder cpu(report.devices.first().properties, source);
            cpu.value("opencl.index"_key, entry.index);
            entry.view.readOwnTerms(cpu);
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

        const bool isMigSlice = maker == vendor::nvidia && nvidia::isSliceName(entry.view.name().value_or(QString()));
        if (isMigSlice)
            report.devices << nvidia::sliceView();
        else if (entry.partition)
            report.devices << partitionView(*entry.partition, source);
        const Recorder out(report.devices.last().properties, source);
        if (maker == vendor::nvidia) // Only there is it the one that the vendor's other tools show.
            out.put("uuid"_key, entry.view.uuid(),
                    [&](const QString& uuid) { return (isMigSlice ? QString("MIG-") : QString("GPU-")) + uuid; });
        out.value("opencl.index"_key, entry.index);
        entry.view.readSharedTerms(out);
        entry.view.readOwnTerms(out);
        send(report);
    }

private:
    void addPlatform(cl_platform_id platform, size_t number)
    {
        std::vector<Entry> stated;
        int devices = 0;
        for (cl_device_id device : m_api->devices(platform).value_or(std::vector<cl_device_id>())) {
            const View view(*m_api, platform, device);
            const QString index = deviceIndex(number, devices++);
            if (view.isOfType(CL_DEVICE_TYPE_CPU))
                m_entries.push_back({view, index, true});
            else if (const auto address = view.pciAddress(); address || view.isOfType(CL_DEVICE_TYPE_GPU))
                stated.push_back({view, index, false, address});
        }
        for (auto entry = stated.begin(); entry != stated.end(); ++entry) {
            const auto isAtSameAddress = [&](const Entry& other) { return entry->card && other.card == entry->card; };
            const bool statedTwice = std::ranges::count_if(stated, isAtSameAddress) > 1;
            auto placed = place(*entry, statedTwice);
            if (!placed) {
                m_leftOut << entry->view.name().value_or("a device");
                continue;
            }
            // Intel's platform may list each tile of a card as a device, all at the card's address.
            if (statedTwice && entry->view.vendor() == vendor::intel)
                placed->partition = static_cast<quint32>(std::count_if(stated.begin(), entry, isAtSameAddress));
            m_entries.push_back(*placed);
        }
    }

    /// Unset where the view could be of several cards or partitions.
    std::optional<Entry> place(Entry entry, bool statedTwice) const
    {
        const auto maker = entry.view.vendor();
        const bool lacksDomain
            = maker == vendor::amd && entry.card && entry.card->domain == 0; // AMD's extension has none.
        const bool lacksAll = !entry.card && (maker != vendor::nvidia || !entry.view.uuid());
        if (lacksDomain || lacksAll) {
            QList<PciFunction> alike = m_onBus;
            alike.removeIf([&](const PciFunction& gpu) {
                const PciAddress address = gpu.address();
                const bool fits = lacksAll
                    || (address.bus == entry.card->bus && address.device == entry.card->device
                        && address.function == 0);
                return gpu.maker() != maker || !fits;
            });
            if (alike.size() > 1)
                return std::nullopt;
            if (alike.size() == 1 && lacksAll)
                entry.card = alike.first().address();
            else if (alike.size() == 1)
                entry.card->domain = alike.first().address().domain;
        }
        if (maker != vendor::amd || !entry.card)
            return entry;
        const AmdPlace within = placeOf(*entry.card, statedTwice, m_amdCards);
        return within.isInDoubt ? std::nullopt
                                : std::optional(Entry{entry.view, entry.index, false, within.card, within.partition});
    }

    SysFolder m_sysfs;
    bool m_mayWake;

    QList<PciFunction> m_onBus;
    QList<AmdCard> m_amdCards;
    QStringList m_leftOut;
    std::unique_ptr<Api> m_api;
    std::vector<Entry> m_entries;
};

} // namespace

std::unique_ptr<Backend> makeOpenclBackend(const BackendOptions& options)
{
    return std::make_unique<OpenclBackend>(options);
}

} // namespace dieshot
