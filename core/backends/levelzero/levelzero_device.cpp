#include "core/backends/levelzero/levelzero_device.h"

#include "core/backends/common/attributes.h"
#include "core/model/vendors.h"

namespace dieshot::levelzero {
namespace {

QString versionText(uint32_t packed)
{
    return QString("%1.%2").arg(packed >> 16U).arg(packed & 0xffffU);
}

template<class Item, class Describe>
void putEach(const Recorder& out, const Key& key, const Maybe<std::vector<Item>>& items, Describe describe)
{
    out.put(key, items, [&](const std::vector<Item>& all) {
        QStringList texts;
        for (const Item& item : all)
            texts << describe(item);
        return texts;
    });
}

void readIdentity(const Recorder& out, const ze_device_properties_t& device)
{
    const bool isTile = (device.flags & ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE) != 0;
    out.put("name"_key, fixedText(device.name), [&](const QString& name) {
        return isTile ? QString("%1, tile %2").arg(name).arg(device.subdeviceId) : name;
    });
    if (const auto uuid = uuidText(QByteArrayView(device.uuid.id, ZE_MAX_DEVICE_UUID_SIZE)))
        out.value("uuid"_key, *uuid, "Intel derives it from the PCI address, so it does not follow the card");
    if (const auto maker = vendor::withPciId(device.vendorId))
        out.value("vendor"_key, *maker);
    out.value("pci.vendor_id"_key, pciIdText(device.vendorId));
    out.value("pci.device_id"_key, pciIdText(device.deviceId));
    out.value("levelzero.type"_key,
              QStringList{"GPU", "CPU", "FPGA", "memory copy accelerator", "VPU"}.value(
                  device.type - ZE_DEVICE_TYPE_GPU, QString("type %1").arg(device.type)));
    out.value("levelzero.flags"_key,
              namesOfBits(device.flags, {"integrated", "sub-device", "ECC", "on-demand paging"}));
    out.value("integrated"_key, (device.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED) != 0);
    if (isTile)
        out.value("levelzero.subdevice_id"_key, device.subdeviceId);
}

void readShape(const Recorder& out, const Identity& identity)
{
    const ze_device_properties_t& device = identity.properties;
    // Slices × sub-slices × EUs multiplies maxima, and counts units that are fused off.
    out.put("compute.units"_key,
            identity.executionUnits > 0 ? Maybe<uint32_t>(identity.executionUnits)
                                        : unsupported("This driver does not count its execution units"));
    out.put("compute.max_clock"_key, positive(units::fromMega(device.coreClockRate)));
    out.value("memory.largest_allocation"_key, device.maxMemAllocSize);
    out.value("levelzero.hardware_contexts"_key, device.maxHardwareContexts);
    out.value("levelzero.queue_priority"_key, device.maxCommandQueuePriority);
    out.value("levelzero.threads_per_eu"_key, device.numThreadsPerEU);
    out.value("levelzero.simd_width"_key, device.physicalEUSimdWidth);
    out.value("levelzero.eus_per_subslice"_key, device.numEUsPerSubslice);
    out.value("levelzero.subslices_per_slice"_key, device.numSubslicesPerSlice);
    out.value("levelzero.slices"_key, device.numSlices);
    const Maybe<double> ticks = positive(static_cast<double>(device.timerResolution));
    out.put("levelzero.timer_rate"_key, ticks);
    out.put("levelzero.timer_resolution"_key, ticks, [](double perSecond) { return 1 / perSecond; });
    out.value("levelzero.timestamp_bits"_key, device.timestampValidBits);
    out.value("levelzero.kernel_timestamp_bits"_key, device.kernelTimestampValidBits);
}

void readLimits(const Recorder& out, const Api& api, ze_device_handle_t device)
{
    using Compute = ze_device_compute_properties_t;
    const auto compute
        = api.zeDeviceGetComputeProperties.fill(typed<Compute>(ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES), device);
    out.put("limits.threads_per_block"_key, compute, &Compute::maxTotalGroupSize);
    out.put("limits.block_x"_key, compute, &Compute::maxGroupSizeX);
    out.put("limits.block_y"_key, compute, &Compute::maxGroupSizeY);
    out.put("limits.block_z"_key, compute, &Compute::maxGroupSizeZ);
    out.put("limits.grid_x"_key, compute, &Compute::maxGroupCountX);
    out.put("limits.grid_y"_key, compute, &Compute::maxGroupCountY);
    out.put("limits.grid_z"_key, compute, &Compute::maxGroupCountZ);
    out.put("memory.shared_per_block"_key, compute, &Compute::maxSharedLocalMemory);
    out.put("levelzero.subgroup_sizes"_key, compute, [](const Compute& limits) {
        QStringList sizes;
        for (const uint32_t size :
             std::span(limits.subGroupSizes).first(std::min<size_t>(limits.numSubGroupSizes, ZE_SUBGROUPSIZE_COUNT)))
            sizes << QString::number(size);
        return sizes;
    });

    using Module = ze_device_module_properties_t;
    const auto kernels
        = api.zeDeviceGetModuleProperties.fill(typed<Module>(ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES), device);
    out.put("levelzero.spirv_version"_key, kernels,
            [](const Module& limits) { return versionText(limits.spirvVersionSupported); });
    out.put("levelzero.module_features"_key, kernels,
            [](const Module& limits) { return namesOfBits(limits.flags, {"FP16", "FP64", "64-bit atomics", "DP4A"}); });
    out.put("levelzero.argument_bytes"_key, kernels, &Module::maxArgumentsSize);
    out.put("levelzero.printf_buffer"_key, kernels, &Module::printfBufferSize);
}

void readMemories(const Recorder& out, const Api& api, ze_device_handle_t device)
{
    // Their maxBusWidth is left alone: Intel's driver puts the address width there.
    using Memory = ze_device_memory_properties_t;
    const auto memories
        = enumerate(api.zeDeviceGetMemoryProperties, typed<Memory>(ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES), device);
    putEach(out, "levelzero.memories"_key, memories, [](const Memory& memory) {
        return (fixedText(memory.name).value_or(QString()) + u' ' + sizeText(memory.totalSize)).trimmed();
    });
    out.put("memory.total"_key, memories, [](const std::vector<Memory>& all) {
        double bytes = 0;
        for (const Memory& memory : all)
            bytes += static_cast<double>(memory.totalSize);
        return positive(bytes);
    });
    out.put("memory.max_clock"_key, memories, [](const std::vector<Memory>& all) {
        return positive(all.empty() ? 0 : units::fromMega(all.front().maxClockRate));
    });

    using Cache = ze_device_cache_properties_t;
    putEach(out, "levelzero.caches"_key,
            enumerate(api.zeDeviceGetCacheProperties, typed<Cache>(ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES), device),
            [](const Cache& cache) { return sizeText(cache.cacheSize); });
}

} // namespace

Maybe<Identity> identify(const Api& api, ze_device_handle_t device)
{
    auto count = typed<ze_eu_count_ext_t>(ZE_STRUCTURE_TYPE_EU_COUNT_EXT);
    // With this type the timer is given in ticks per second; the older one truncates it to whole nanoseconds.
    auto properties = api.zeDeviceGetProperties.fill(
        typed<ze_device_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2, &count), device);
    if (!properties)
        return std::unexpected(properties.error());
    properties->pNext = nullptr;
    return Identity{*properties, count.numTotalEUs};
}

std::optional<PciAddress> pciAddressOf(const Api& api, ze_device_handle_t device)
{
    const auto pci = api.zeDevicePciGetPropertiesExt.fill(
        typed<ze_pci_ext_properties_t>(ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES), device);
    return pci
        ? std::optional(PciAddress{pci->address.domain, pci->address.bus, pci->address.device, pci->address.function})
        : std::nullopt;
}

void readDriver(const Recorder& out, const Api& api, ze_driver_handle_t driver)
{
    out.put("levelzero.api_version"_key, api.zeDriverGetApiVersion.get(driver), versionText);
    out.put("levelzero.driver_version"_key,
            api.zeDriverGetProperties.fill(typed<ze_driver_properties_t>(ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES), driver),
            &ze_driver_properties_t::driverVersion);
}

void readDevice(const Recorder& out, const Api& api, ze_device_handle_t device, const Identity& identity)
{
    readIdentity(out, identity.properties);
    readShape(out, identity);
    readLimits(out, api, device);
    readMemories(out, api, device);

    using Queues = ze_command_queue_group_properties_t;
    putEach(out, "levelzero.queue_groups"_key,
            enumerate(api.zeDeviceGetCommandQueueGroupProperties,
                      typed<Queues>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES), device),
            [](const Queues& group) {
                return QString("%1 × %2")
                    .arg(group.numQueues)
                    .arg(namesOfBits(group.flags, {"compute", "copy", "cooperative", "metrics"}).join(u'+'));
            });
}

} // namespace dieshot::levelzero
