#include "core/backends/common/nvidia.h"
#include "core/backends/nvml/nvml_card.h"

namespace dieshot::nvml {
namespace {

QString virtualizationName(Virtualization mode)
{
    static const QMap<Virtualization, QString> names{{bareMetal, "none"},
                                                     {passThrough, "pass-through"},
                                                     {vgpuGuest, "vGPU guest"},
                                                     {vgpuHost, "vGPU host"},
                                                     {vsgaHost, "vSGA host"}};
    return names.value(mode, QString("mode %1").arg(std::to_underlying(mode)));
}

Maybe<double> positiveMegahertz(unsigned clock)
{
    return positive(units::fromMega(clock));
}

} // namespace

void Card::readIdentity() const
{
    readPciIdentity();
    m_out.put("uuid"_key, text(m_api->nvmlDeviceGetUUID));
    m_out.put("name"_key, text(m_api->nvmlDeviceGetName));
    m_out.put("nvml.index"_key, m_api->nvmlDeviceGetIndex.get(m_handle));
}

void Card::readPciIdentity() const
{
    const auto info = m_api->nvmlDeviceGetPciInfo_v3.get(m_handle);
    if (!info) {
        if (!m_device->pciAddress())
            m_out.missing("pci.address"_key, info.error());
        return;
    }
    const auto address = addressIn(*info);
    if (!address) {
        m_out.missing("pci.address"_key, {Absence::Unsupported, "This GPU is not on the PCI bus"});
        return;
    }
    m_out.value("pci.address"_key, address->toString());
    nvidia::recordPciIds(m_out, info->deviceAndVendor, info->subsystemAndVendor);
}

void Card::readFacts() const
{
    m_out.put("serial"_key, text(m_api->nvmlDeviceGetSerial));
    m_out.put("part_number"_key, text(m_api->nvmlDeviceGetBoardPartNumber));
    m_out.put("vbios.version"_key, text(m_api->nvmlDeviceGetVbiosVersion));
    m_out.put("nvml.inforom_version"_key, text(m_api->nvmlDeviceGetInforomImageVersion));
    m_out.put("nvml.gsp_version"_key, readText([&](char* buffer, unsigned) {
                  return m_api->nvmlDeviceGetGspFirmwareVersion(m_handle, buffer);
              }));
    m_out.put("nvml.module_id"_key, m_api->nvmlDeviceGetModuleId.get(m_handle));
    m_out.put("multi_gpu_board"_key, m_api->nvmlDeviceGetMultiGpuBoard.get(m_handle),
              [](unsigned flag) { return flag != 0; });
    m_out.put("compute.capability"_key, outputs<int, 2>(m_api->nvmlDeviceGetCudaComputeCapability),
              [](std::array<int, 2> version) { return QString("%1.%2").arg(version[0]).arg(version[1]); });
    m_out.put("driver.device_node"_key, m_api->nvmlDeviceGetMinorNumber.get(m_handle),
              [](unsigned minor) { return QString("/dev/nvidia%1").arg(minor); });
    m_out.put("driver.virtualization"_key, m_api->nvmlDeviceGetVirtualizationMode.get(m_handle), virtualizationName);
    readLimits();
}

void Card::readSettings() const
{
    m_out.put("driver.persistence"_key, m_api->nvmlDeviceGetPersistenceMode.get(m_handle), isOn);
    m_out.put("compute.mode"_key, m_api->nvmlDeviceGetComputeMode.get(m_handle),
              [](ComputeMode mode) { return computeModeName(static_cast<int>(mode)); });
    const auto ecc = outputs<Switch, 2>(m_api->nvmlDeviceGetEccMode);
    m_out.put("ecc.enabled"_key, ecc, [](const auto& modes) { return isOn(modes[0]); });
    m_out.put("ecc.pending"_key, ecc, [](const auto& modes) { return isOn(modes[1]); });
    const auto mig = outputs<unsigned, 2>(m_api->nvmlDeviceGetMigMode);
    m_out.put("mig.enabled"_key, mig, [](const auto& modes) { return modes[0] == migEnabled; });
    m_out.put("mig.pending"_key, mig, [](const auto& modes) { return modes[1] == migEnabled; });
}

void Card::readLimits() const
{
    m_out.put("nvml.cores"_key, m_api->nvmlDeviceGetNumGpuCores.get(m_handle), positive);
    m_out.put("memory.bus_width"_key, m_api->nvmlDeviceGetMemoryBusWidth.get(m_handle), positive);
    m_out.put("compute.max_clock"_key, m_api->nvmlDeviceGetMaxClockInfo.get(m_handle, smClock), positiveMegahertz);
    m_out.put("memory.max_clock"_key, m_api->nvmlDeviceGetMaxClockInfo.get(m_handle, memoryClock), positiveMegahertz);

    m_out.put("power.default_limit"_key, m_api->nvmlDeviceGetPowerManagementDefaultLimit.get(m_handle),
              [](unsigned limit) { return positive(units::fromMilli(limit)); });
    const auto range = outputs<unsigned, 2>(m_api->nvmlDeviceGetPowerManagementLimitConstraints);
    m_out.put("power.min_limit"_key, range, [](const auto& limits) { return units::fromMilli(limits[0]); });
    m_out.put("power.max_limit"_key, range, [](const auto& limits) { return positive(units::fromMilli(limits[1])); });

    const auto threshold
        = [&](Threshold which) { return m_api->nvmlDeviceGetTemperatureThreshold.get(m_handle, which); };
    m_out.put("temperature.shutdown"_key, threshold(shutdownThreshold), positive);
    m_out.put("temperature.slowdown"_key, threshold(slowdownThreshold), positive);
    m_out.put("temperature.memory_max"_key, threshold(memoryMaxThreshold), positive);
    m_out.put("temperature.max_operating"_key, threshold(gpuMaxThreshold), positive);
    m_out.put("temperature.target"_key, threshold(targetThreshold), positive);
    m_out.put("temperature.shutdown_margin"_key, field(shutdownMarginField));
    m_out.put("temperature.slowdown_margin"_key, field(slowdownMarginField));

    m_out.put("pcie.max_generation"_key, m_api->nvmlDeviceGetMaxPcieLinkGeneration.get(m_handle), positive);
    m_out.put("pcie.max_width"_key, m_api->nvmlDeviceGetMaxPcieLinkWidth.get(m_handle), positive);
    m_out.put("pcie.card_generation"_key, m_api->nvmlDeviceGetGpuMaxPcieLinkGeneration.get(m_handle), positive);
}

bool Card::isSliced() const
{
    const auto modes = outputs<unsigned, 2>(m_api->nvmlDeviceGetMigMode);
    return modes && modes->front() == migEnabled;
}

void Card::readSliceFacts() const
{
    m_out.put("uuid"_key, text(m_api->nvmlDeviceGetUUID));
    m_out.put("name"_key, text(m_api->nvmlDeviceGetName));
    m_out.put("mig.gpu_instance"_key, m_api->nvmlDeviceGetGpuInstanceId.get(m_handle));
    m_out.put("mig.compute_instance"_key, m_api->nvmlDeviceGetComputeInstanceId.get(m_handle));
    const auto attributes = m_api->nvmlDeviceGetAttributes_v2.get(m_handle);
    m_out.put("compute.units"_key, attributes, &SliceAttributes::multiprocessors);
    m_out.put("compute.copy_engines"_key, attributes, &SliceAttributes::copyEngines);
}

void Card::readExpensiveFacts() const
{
    m_out.put("nvml.inforom_checksum"_key, m_api->nvmlDeviceGetInforomConfigurationChecksum.get(m_handle));
}

} // namespace dieshot::nvml
