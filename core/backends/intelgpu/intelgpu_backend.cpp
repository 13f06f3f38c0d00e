#include "core/backends/intelgpu/intelgpu_backend.h"

#include "core/backends/common/drm_clients.h"
#include "core/backends/intelgpu/intel_card.h"
#include "core/backends/intelgpu/intel_load.h"
#include "core/backends/pci/pcie_link.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

const QString source = QStringLiteral("intelgpu");
/// Intel has kept its integrated graphics at this address for as long as these drivers exist.
constexpr PciAddress integratedAddress{.device = 2};

class IntelgpuBackend : public Backend
{
public:
    explicit IntelgpuBackend(const BackendOptions& options)
        : m_sysfs(options.sysfs), m_isDeep(options.deep), m_clients(options)
    {
    }

    std::expected<CardCount, Unavailable> open() override
    {
        m_functions = boundCards(m_sysfs, vendor::intel);
        if (m_functions.isEmpty())
            return std::unexpected(Unavailable{BackendState::Absent, "no card is bound to the i915 or xe driver"});
        return CardCount{static_cast<int>(m_functions.size())};
    }

    void read(const protocol::Read& request, const Send& send) override
    {
        const int ordinal = request.ordinal;
        if (ordinal >= m_functions.size())
            return;
        const PciFunction& function = m_functions[ordinal];
        Device device{.id = protocol::cardId};
        const Recorder out(device.properties, source);
        out.value("vendor"_key, vendor::intel);
        out.value("pci.address"_key, function.address().toString());
        PciAddress physical = function.address();
        physical.function = 0;
        // Only discrete cards have a monitor. One passed to a virtual machine may be either kind at any address.
        if (const bool isDiscrete = function.folder().has("hwmon"); isDiscrete || physical == integratedAddress)
            out.value("integrated"_key, !isDiscrete);
        send({{device}});

        if (function.isSuspended() && !m_isDeep) {
            recordAsleep(out);
        } else {
            const auto [entry, isNew] = m_cards.try_emplace(ordinal, m_sysfs, function);
            IntelCard& card = entry->second;
            if (isNew) {
                card.readFacts(out);
                out.put("driver.version"_key, moduleVersion(m_sysfs, function.driver().value_or("i915")));
            }
            card.readState(out);
            if (request.extras.slow)
                m_clients.record(device, function.address(), source);
            IntelLoad& load = m_loads.try_emplace(ordinal, function.address()).first->second;
            const auto readRates = [&] {
                card.readPower(out);
                load.read(out, m_clients, card.awakeShare());
            };
            if (m_isDeep && isNew) { // Rates need two readings.
                readRates();
                RateMeter::waitForSecondReading();
            }
            readRates();
            recordStatus(out, DeviceStatus::Ok);
        }
        send({{device}});
    }

private:
    SysFolder m_sysfs;
    bool m_isDeep;
    QList<PciFunction> m_functions;
    /// The cards that have been awake, and so have been described.
    std::map<int, IntelCard> m_cards;
    std::map<int, IntelLoad> m_loads;
    DrmClients m_clients;
};

} // namespace

std::unique_ptr<Backend> makeIntelgpuBackend(const BackendOptions& options)
{
    return std::make_unique<IntelgpuBackend>(options);
}

CardSensors openIntelgpuSensors(PciAddress address, const QString& sysfs)
{
    const auto card = findGpuFunction(SysFolder(sysfs), address);
    if (!card)
        return {};
    return [function = *card, intel = IntelCard(SysFolder(sysfs), *card)](Device& device) mutable {
        const Recorder out(device.properties, source);
        intel.readState(out);
        intel.readPower(out);
        readPcieLink(Recorder(device.properties, backendWith(BackendRole::Bus).name), function, true);
    };
}

} // namespace dieshot
