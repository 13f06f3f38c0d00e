#include "core/backends/sensors.h"

#include "core/backends/amdgpu/amdgpu_sysfs.h"
#include "core/backends/intelgpu/intel_card.h"
#include "core/backends/nvml/nvml_card.h"
#include "core/backends/pci/pcie_link.h"
#include "core/model/vendors.h"
#include "core/platform/processors.h"

namespace dieshot {
namespace {

using Read = std::function<void(Device&)>;

Read nvidiaSensors(PciAddress address, const SysFolder& sysfs)
{
    auto started = nvml::start(sysfs.path());
    if (!started)
        return {};
    const std::shared_ptr<nvml::Api> api = *std::move(started);
    const auto handle = api->nvmlDeviceGetHandleByPciBusId_v2.get(address.toString().toLatin1().constData());
    if (!handle)
        return {};
    return [api, handle](Device& device) { nvml::Card(*api, *handle, device).readConditions(); };
}

Read kernelSensors(const QString& maker, PciAddress address, const SysFolder& sysfs)
{
    const QList<PciFunction> cards = findGpuFunctions(sysfs);
    const auto card = std::ranges::find(cards, address, &PciFunction::address);
    if (card != cards.end() && maker == vendor::amd) {
        return [function = *card, sensors = Hwmon(card->folder())](Device& device) {
            const Recorder out(device.properties, "amdgpu");
            amdgpu::readState(out, function.folder(), sensors);
            out.put("pcie.replays"_key, function.folder().integer("pcie_replay_count"));
            readPcieLink(Recorder(device.properties, "pci"), function, true);
        };
    }
    if (card != cards.end() && maker == vendor::intel) {
        return [function = *card, intel = IntelCard(sysfs, *card)](Device& device) mutable {
            const Recorder out(device.properties, "intelgpu");
            intel.readState(out);
            intel.readPower(out);
            readPcieLink(Recorder(device.properties, "pci"), function, true);
        };
    }
    return {};
}

} // namespace

std::function<Properties()> openSensors(const Properties& facts, const SysFolder& sysfs)
{
    const QString maker = facts.text("vendor"_key).value_or(QString());
    Read read;
    if (const auto address = PciAddress::parse(facts.text("pci.address"_key).value_or(QString())))
        read = maker == vendor::nvidia ? nvidiaSensors(*address, sysfs) : kernelSensors(maker, *address, sysfs);
    return [read] {
        Device device;
        if (read)
            read(device);
        Properties conditions;
        for (const Key& key : {"compute.clock"_key, "memory.clock"_key, "power.draw"_key, "temperature.core"_key,
                               "temperature.hotspot"_key, "throttle.reasons"_key, "pcie.generation"_key,
                               "pcie.width"_key, "pcie.replays"_key}) {
            if (const Reading* reading = device.properties.find(key))
                conditions.set(key, *reading);
        }
        return conditions;
    };
}

void moveBeside(const Properties& facts, const SysFolder& sysfs)
{
    if (const auto node = facts.number("numa.node"_key)) {
        const Maybe<QString> cpus = (sysfs / QString("devices/system/node/node%1").arg(*node)).text("cpulist");
        platform::runOn(parseCpuList(cpus.value_or(QString())).value_or(CpuList()));
    }
}

} // namespace dieshot
