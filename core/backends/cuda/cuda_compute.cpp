#include "core/backends/common/stream_device.h"
#include "core/backends/cuda/cuda_attributes.h"
#include "core/backends/cuda/cuda_backend.h"

namespace dieshot {
namespace {

using namespace cuda;

class CudaDevice final : public StreamDevice
{
public:
    explicit CudaDevice(const QString& identity) : m_api(startOrThrow()), m_device(m_api->find(identity))
    {
        // For such a card the driver only says that the PTX is invalid, which would count as a failure of the card.
        constexpr int oldestLevel = 50; // See cmake/Kernels.cmake.
        if (level() < oldestLevel)
            throw ComputeError({Absence::Unsupported, "dieshot's CUDA kernels need compute capability 5.0 or later"});
        orThrow(m_api->enterContext(m_device));
        setUnitLimits(
            {limit("limits.threads_per_unit"_key), limit("memory.shared_per_unit"_key),
             limit("memory.shared_per_block"_key),
             static_cast<unsigned>(attribute(*m_api, m_device, "cuda.reserved_shared_memory"_key).value_or(0))});
        moduleNamed("base"); // Loading it now lets a card that cannot run our PTX fall back to OpenCL.
    }

    Capacity capacity() const override
    {
        Capacity capacity{.freeBytes = orThrow(m_api->freeBytes()),
                          .largestCacheBytes = limit("cache.l2"_key),
                          .largestGroup = limit("limits.threads_per_block"_key),
                          .sharesHostMemory = limit("integrated"_key) != 0,
                          .l2Bytes = limit("cache.l2"_key),
                          .units = limit("compute.units"_key),
                          .hasFp64 = true};
        capacity.workItemsToFill = size_t{capacity.units} * limit("limits.threads_per_unit"_key);
        describeNvidia(capacity, level());
        return capacity;
    }

    Buffer allocate(size_t bytes) override
    {
        const Address address = orThrow(m_api->cuMemAlloc_v2.getFirst(bytes));
        return {address, bytes, [this, address] { std::ignore = m_api->cuMemFree_v2(address); }};
    }

    Buffer allocatePinned(size_t bytes) override
    {
        void* address = orThrow(m_api->cuMemAllocHost_v2.getFirst(bytes));
        return {std::bit_cast<quint64>(address), bytes,
                [this, address] { std::ignore = m_api->cuMemFreeHost(address); }};
    }

    PeerMemory allocateOnPeer(const QString& identity, size_t bytes) override
    {
        const Ordinal peer = m_api->find(identity);
        const Context context = orThrow(m_api->cuDevicePrimaryCtxRetain.getFirst(peer));
        orThrow(m_api->cuCtxSetCurrent(context));
        const Maybe<Address> address = m_api->cuMemAlloc_v2.getFirst(bytes);
        orThrow(m_api->enterContext(m_device));
        // Releasing the context frees its memory, and ends the access to it.
        Buffer buffer(address.value_or(0), bytes,
                      [this, peer] { std::ignore = m_api->cuDevicePrimaryCtxRelease_v2(peer); });
        orThrow(address);
        const bool isDirect = m_api->cuDeviceCanAccessPeer.getFirst(m_device, peer).value_or(0) != 0
            && m_api->cuCtxEnablePeerAccess(context, 0);
        return {std::move(buffer), isDirect};
    }

    void copy(const Buffer& from, const Buffer& to) override
    {
        orThrow(m_api->cuMemcpyAsync(to.handle(), from.handle(), from.bytes(), nullptr));
    }

private:
    unsigned limit(const Key& key) const { return static_cast<unsigned>(orThrow(attribute(*m_api, m_device, key))); }

    /// The compute capability as one number, such as 90.
    int level() const
    {
        const auto part
            = [&](Attribute which) { return orThrow(m_api->cuDeviceGetAttribute.getFirst(which, m_device)); };
        return 10 * part(Attribute::capabilityMajor) + part(Attribute::capabilityMinor);
    }

    Handle loadModule(const QString& name) override
    {
        return orThrow(m_api->cuModuleLoadData.getFirst(embeddedKernels(name + ".ptx").constData()));
    }
    Handle findFunction(Handle module, const char* name) override
    {
        return orThrow(m_api->cuModuleGetFunction.getFirst(static_cast<Module>(module), name));
    }

    void launchFunction(Handle function, unsigned groups, unsigned groupSize, unsigned sharedBytes,
                        void** arguments) override
    {
        orThrow(m_api->cuLaunchKernel(static_cast<Function>(function), groups, 1, 1, groupSize, 1, 1, sharedBytes,
                                      nullptr, arguments, nullptr));
    }

    void transferOn(Handle stream, const Transfer& transfer) override
    {
        const auto& [direction, buffer, host, offset] = transfer;
        orThrow(direction == Transfer::ToDevice
                    ? m_api->cuMemcpyHtoDAsync_v2(buffer.handle() + offset, host.data(), host.size(),
                                                  static_cast<Stream>(stream))
                    : m_api->cuMemcpyDtoHAsync_v2(host.data(), buffer.handle() + offset, host.size(),
                                                  static_cast<Stream>(stream)));
    }

    Handle createStream() override { return orThrow(m_api->cuStreamCreate.getFirst(nonBlockingStream)); }
    Handle createEvent(Wait wait) override
    {
        return orThrow(m_api->cuEventCreate.getFirst(wait == Wait::Block ? blockingEvent | untimedEvent : 0U));
    }
    void record(Handle event, Handle stream) override
    {
        orThrow(m_api->cuEventRecord(static_cast<Event>(event), static_cast<Stream>(stream)));
    }
    void makeStreamWait(Handle stream, Handle event) override
    {
        orThrow(m_api->cuStreamWaitEvent(static_cast<Stream>(stream), static_cast<Event>(event), 0));
    }
    void waitFor(Handle event) override { orThrow(m_api->cuEventSynchronize(static_cast<Event>(event))); }
    void pollDefaultStream() override { orThrow(m_api->cuStreamQuery.poll(Status::notReady, nullptr)); }

    double secondsBetween(Handle start, Handle end) override
    {
        return units::fromMilli(
            orThrow(m_api->cuEventElapsedTime.getFirst(static_cast<Event>(start), static_cast<Event>(end))));
    }

    std::unique_ptr<Api> m_api;
    Ordinal m_device;
};

} // namespace

std::unique_ptr<ComputeDevice> openCudaDevice(const QString& identity)
{
    return std::make_unique<CudaDevice>(identity);
}

} // namespace dieshot
