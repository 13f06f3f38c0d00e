#include "core/backends/common/stamped_device.h"
#include "core/backends/levelzero/dpas.h"
#include "core/backends/levelzero/levelzero_backend.h"
#include "core/backends/levelzero/levelzero_device.h"

#include <map>

namespace dieshot {
namespace {

using namespace levelzero;

std::unique_ptr<Api> startOrThrow()
{
    const auto library = loadLibrary(false);
    if (!library)
        throw ComputeError(library.error().asFailure());
    auto api = std::make_unique<Api>(*library);
    orThrow(api->zeInit(0));
    return api;
}

struct Found
{
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    Identity identity;
};

Found find(const Api& api, const QString& uuid)
{
    const std::vector<ze_device_handle_t> none;
    for (ze_driver_handle_t driver : orThrow(enumerate(api.zeDriverGet, ze_driver_handle_t{}))) {
        for (ze_device_handle_t card : enumerate(api.zeDeviceGet, ze_device_handle_t{}, driver).value_or(none)) {
            std::vector<ze_device_handle_t> devices
                = enumerate(api.zeDeviceGetSubDevices, ze_device_handle_t{}, card).value_or(none);
            devices.insert(devices.begin(), card);
            for (ze_device_handle_t device : devices) {
                const Maybe<Identity> identity = identify(api, device);
                if (identity && uuidText(QByteArrayView(identity->properties.uuid.id, ZE_MAX_DEVICE_UUID_SIZE)) == uuid)
                    return {driver, device, *identity};
            }
        }
    }
    throw ComputeError({Absence::Failed, "Level Zero no longer lists the device"});
}

/// Level Zero keeps no order by itself, so each command waits for the event of the one before.
class LevelzeroDevice final : public StampedDevice
{
public:
    explicit LevelzeroDevice(const QString& uuid) : m_api(startOrThrow()), m_found(find(*m_api, uuid))
    {
        const auto context = typed<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
        m_context = orThrow(m_api->zeContextCreate.get(m_found.driver, &context));
        auto pool = typed<ze_event_pool_desc_t>(ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
        pool.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
        pool.count = mostCommands;
        m_pool = orThrow(m_api->zeEventPoolCreate.get(m_context, &pool, 1U, &m_found.device));
        m_lists = {createList(false), createList(true)};
    }

    Capacity capacity() const override
    {
        const ze_device_properties_t& device = m_found.identity.properties;
        Properties facts;
        readDevice(Recorder(facts, source), *m_api, m_found.device, m_found.identity);
        const auto number = [&](const Key& key) { return static_cast<size_t>(facts.number(key).value_or(0)); };
        const QStringList features = facts.texts("levelzero.module_features"_key).value_or(QStringList());
        size_t cache = 0;
        using Cache = ze_device_cache_properties_t;
        for (const Cache& each :
             orThrow(enumerate(m_api->zeDeviceGetCacheProperties,
                               typed<Cache>(ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES), m_found.device)))
            cache = std::max(cache, each.cacheSize);
        const uint32_t counted = m_found.identity.executionUnits;
        const uint32_t units
            = counted > 0 ? counted : device.numSlices * device.numSubslicesPerSlice * device.numEUsPerSubslice;
        // Kernels address a buffer with 32 bits, unless they are built not to. A thread runs up to 32 work-items.
        return {.freeBytes = number("memory.total"_key),
                .largestCacheBytes = cache,
                .largestGroup = static_cast<unsigned>(std::min<size_t>(256, number("limits.threads_per_block"_key))),
                .sharesHostMemory = facts.flag("integrated"_key) == true,
                .largestAllocation = std::min<size_t>(device.maxMemAllocSize, 4 * units::gibi - units::mebi),
                .l2Bytes = cache,
                .workItemsToFill = size_t{units} * device.numThreadsPerEU * 32,
                .units = units,
                .hasFp16 = features.contains("FP16"),
                .hasFp64 = features.contains("FP64"),
                .target = hasDpas(*m_api, m_found.device, device) ? QString("dpas%1").arg(device.physicalEUSimdWidth)
                                                                  : QString("a device that is not known to have DPAS")};
    }

    Buffer allocate(size_t bytes) override { return allocateOn(m_found.device, bytes); }

    Buffer allocatePinned(size_t bytes) override
    {
        const auto kind = typed<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
        return owned(orThrow(m_api->zeMemAllocHost.get(m_context, &kind, bytes, alignment)), bytes);
    }

    PeerMemory allocateOnPeer(const QString& identity, size_t bytes) override
    {
        const Found peer = find(*m_api, identity);
        if (peer.driver != m_found.driver
            || orThrow(m_api->zeDeviceCanAccessPeer.get(m_found.device, peer.device)) == 0)
            throw ComputeError({Absence::Unsupported, "Level Zero copies between cards only with peer access"});
        return {allocateOn(peer.device, bytes), true};
    }

    void copy(const Buffer& from, const Buffer& to) override
    {
        append(m_api->zeCommandListAppendMemoryCopy, false, to.address(), from.address(), from.bytes());
    }

    void launch(Kernel kernel, size_t workItems, const LaunchShape& shape,
                std::initializer_list<KernelArgument> arguments) override
    {
        ze_kernel_handle_t& function = m_kernels[kernel.name];
        if (!function) {
            auto which = typed<ze_kernel_desc_t>(ZE_STRUCTURE_TYPE_KERNEL_DESC);
            which.pKernelName = kernel.name;
            function = orThrow(m_api->zeKernelCreate.get(moduleNamed(kernel.module), &which));
        }
        orThrow(m_api->zeKernelSetGroupSize(function, shape.groupSize, 1, 1));
        uint32_t index = 0;
        for (const KernelArgument& argument : arguments)
            orThrow(m_api->zeKernelSetArgumentValue(function, index++, argument.size(), argument.data()));
        const ze_group_count_t groups{static_cast<uint32_t>(workItems / shape.groupSize), 1, 1};
        append(m_api->zeCommandListAppendLaunchKernel, false, function, &groups);
    }

private:
    static constexpr uint32_t mostCommands = 1024;
    static constexpr size_t alignment = 4096;

    /// The side list goes to a copy engine where there is one.
    ze_command_list_handle_t createList(bool prefersCopying) const
    {
        using Group = ze_command_queue_group_properties_t;
        const auto groups
            = orThrow(enumerate(m_api->zeDeviceGetCommandQueueGroupProperties,
                                typed<Group>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES), m_found.device));
        const auto computes
            = [](const Group& group) { return (group.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) != 0; };
        auto chosen = prefersCopying ? std::ranges::find_if_not(groups, computes) : groups.end();
        if (chosen == groups.end())
            chosen = std::ranges::find_if(groups, computes);
        if (chosen == groups.end())
            throw ComputeError({Absence::Unsupported, "The device has no queue for kernels"});
        auto queue = typed<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
        queue.ordinal = static_cast<uint32_t>(chosen - groups.begin());
        queue.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
        return orThrow(m_api->zeCommandListCreateImmediate.get(m_context, m_found.device, &queue));
    }

    /// From Xe2 on memory is compressed by default, and a test's regular data would then beat the memory's bandwidth.
    Buffer allocateOn(ze_device_handle_t device, size_t bytes)
    {
        auto hint = typed<ze_memory_compression_hints_ext_desc_t>(ZE_STRUCTURE_TYPE_MEMORY_COMPRESSION_HINTS_EXT_DESC);
        hint.flags = ZE_MEMORY_COMPRESSION_HINTS_EXT_FLAG_UNCOMPRESSED;
        const auto allocateWith = [&](void* extension) {
            const auto kind = typed<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, extension);
            return m_api->zeMemAllocDevice.get(m_context, &kind, bytes, alignment, device);
        };
        const Maybe<void*> address = allocateWith(&hint);
        const bool isHintUnknown = !address && address.error().cause.code == ZE_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
        return owned(orThrow(isHintUnknown ? allocateWith(nullptr) : address), bytes);
    }

    Buffer owned(void* address, size_t bytes)
    {
        return {std::bit_cast<quint64>(address), bytes, [this, address] {
                    if (m_used > 0) // Freeing does not wait for the commands that use the memory.
                        std::ignore = m_api->zeEventHostSynchronize(m_events[m_used - 1], UINT64_MAX);
                    std::ignore = m_api->zeMemFree(m_context, address);
                }};
    }

    ze_module_handle_t moduleNamed(const char* name)
    {
        ze_module_handle_t& handle = m_modules[name];
        if (!handle) {
            const QByteArray code = embeddedKernels(QString::fromLatin1(name) + ".spv");
            auto module = typed<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
            module.format = ZE_MODULE_FORMAT_IL_SPIRV;
            module.inputSize = code.size();
            module.pInputModule = reinterpret_cast<const uint8_t*>(code.constData());
            orThrow(m_api->zeModuleCreate(m_context, m_found.device, &module, &handle, nullptr));
        }
        return handle;
    }

    template<class Function, class... Inputs>
    void append(const Function& function, bool onSideList, Inputs... inputs)
    {
        if (m_used == m_events.size()) {
            auto event = typed<ze_event_desc_t>(ZE_STRUCTURE_TYPE_EVENT_DESC);
            event.index = static_cast<uint32_t>(m_used);
            event.signal = event.wait = ZE_EVENT_SCOPE_FLAG_HOST;
            m_events.push_back(orThrow(m_api->zeEventCreate.get(m_pool, &event)));
        }
        const bool waits = m_used > 0 && !onSideList;
        orThrow(function(m_lists.at(onSideList ? 1 : 0), inputs..., m_events[m_used], waits ? 1 : 0,
                         waits ? &m_events[m_used - 1] : nullptr));
        ++m_used;
    }

    size_t commandCount() const override { return m_used; }

    void forgetCommands() override
    {
        for (ze_event_handle_t event : std::span(m_events).first(std::exchange(m_used, 0)))
            orThrow(m_api->zeEventHostReset(event));
    }

    void queueTransfer(const Transfer& transfer, bool onSideQueue) override
    {
        const auto [from, to] = transfer.fromAndTo();
        append(m_api->zeCommandListAppendMemoryCopy, onSideQueue, to, from, transfer.host.size());
    }

    void waitFor(size_t command, Wait wait) override
    {
        orThrow(wait == Wait::Spin ? m_api->zeEventQueryStatus.poll(ZE_RESULT_NOT_READY, m_events[command])
                                   : m_api->zeEventHostSynchronize(m_events[command], UINT64_MAX));
    }

    /// The counter wraps, on some cards every few minutes, so each stamp counts by its shortest way from the first.
    double secondsOf(size_t first, size_t end) override
    {
        const ze_device_properties_t& device = m_found.identity.properties;
        const uint32_t unusedBits = 64 - std::clamp(device.kernelTimestampValidBits, 1U, 64U);
        std::optional<uint64_t> origin;
        int64_t earliest = 0;
        int64_t latest = 0;
        for (size_t command = first; command < end; ++command) {
            const ze_kernel_timestamp_data_t stamps
                = orThrow(m_api->zeEventQueryKernelTimestamp.get(m_events[command])).global;
            origin = origin.value_or(stamps.kernelStart);
            const auto ticksTo
                = [&](uint64_t stamp) { return static_cast<int64_t>((stamp - *origin) << unusedBits) >> unusedBits; };
            earliest = std::min(earliest, ticksTo(stamps.kernelStart));
            latest = std::max(latest, ticksTo(stamps.kernelEnd));
        }
        return device.timerResolution > 0
            ? static_cast<double>(latest - earliest) / static_cast<double>(device.timerResolution)
            : 0;
    }

    std::unique_ptr<Api> m_api;
    Found m_found;
    ze_context_handle_t m_context = nullptr;
    ze_event_pool_handle_t m_pool = nullptr;
    std::array<ze_command_list_handle_t, 2> m_lists{};
    std::map<std::string, ze_module_handle_t> m_modules;
    std::map<std::string, ze_kernel_handle_t> m_kernels;
    std::vector<ze_event_handle_t> m_events;
    size_t m_used = 0;
};

} // namespace

std::unique_ptr<ComputeDevice> openLevelzeroDevice(const QString& uuid)
{
    return std::make_unique<LevelzeroDevice>(uuid);
}

} // namespace dieshot
