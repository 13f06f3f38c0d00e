#include "core/backends/common/stream_device.h"
#include "core/backends/hip/hip_backend.h"
#include "core/backends/hip/hip_device.h"

namespace dieshot {
namespace {

using namespace hip;

class HipDevice final : public StreamDevice
{
public:
    explicit HipDevice(const QString& address) : m_api(startOrThrow()), m_device(m_api->find(address))
    {
        m_isAmd = readDevice(Recorder(m_facts, "hip"), *m_api, m_device);
        orThrow(m_api->hipSetDevice(m_device));
        setUnitLimits({limit("hip.threads_per_multiprocessor"_key), limit("memory.shared_per_unit"_key),
                       limit("memory.shared_per_block"_key), limit("hip.reserved_shared_memory"_key)});
        if (m_isAmd) { // Loading the code now lets a card that has none fall back to OpenCL.
            m_amdCode = embeddedKernels(target() + ".hsaco");
            m_amdModule = orThrow(m_api->hipModuleLoadData.getFirst(m_amdCode.constData()));
        }
    }

    Capacity capacity() const override
    {
        // The code objects are built for groups of up to 256.
        Capacity capacity{.freeBytes = orThrow(m_api->freeBytes()),
                          .largestCacheBytes = limit("cache.l2"_key),
                          .largestGroup = m_isAmd ? 256 : limit("limits.threads_per_block"_key),
                          .sharesHostMemory = m_facts.flag("integrated"_key) == true,
                          .l2Bytes = limit("cache.l2"_key),
                          .units = limit("hip.multiprocessors"_key),
                          .hasFp16 = true,
                          .hasFp64 = true,
                          .target = target()};
        constexpr size_t itemsPerUnit = 2048; // Enough for a pair of units, which is what HIP counts on RDNA.
        capacity.workItemsToFill = capacity.units * itemsPerUnit;
        if (!m_isAmd)
            describeNvidia(capacity,
                           static_cast<int>(10 * limit("hip.version_major"_key) + limit("hip.version_minor"_key)));
        return capacity;
    }

    Buffer allocate(size_t bytes) override { return owned(orThrow(m_api->hipMalloc.getFirst(bytes)), bytes); }

    Buffer allocatePinned(size_t bytes) override
    {
        void* address = orThrow(m_api->hipHostMalloc.getFirst(bytes, 0U));
        return {std::bit_cast<quint64>(address), bytes, [this, address] { std::ignore = m_api->hipHostFree(address); }};
    }

    PeerMemory allocateOnPeer(const QString& identity, size_t bytes) override
    {
        const int peer = m_api->find(identity);
        const bool isDirect = m_api->hipDeviceCanAccessPeer.getFirst(m_device, peer).value_or(0) != 0
            && m_api->hipDeviceEnablePeerAccess(peer, 0);
        orThrow(m_api->hipSetDevice(peer));
        const Maybe<void*> address = m_api->hipMalloc.getFirst(bytes);
        orThrow(m_api->hipSetDevice(m_device));
        return {owned(orThrow(address), bytes), isDirect};
    }

    void copy(const Buffer& from, const Buffer& to) override
    {
        orThrow(m_api->hipMemcpyAsync(to.address(), from.address(), from.bytes(), CopyKind::byAddress, nullptr));
    }

private:
    unsigned limit(const Key& key) const { return static_cast<unsigned>(m_facts.number(key).value_or(0)); }
    QString target() const { return m_facts.text("hip.target"_key).value_or(QString()); }

    Buffer owned(void* address, size_t bytes)
    {
        return {std::bit_cast<quint64>(address), bytes, [this, address] { std::ignore = m_api->hipFree(address); }};
    }

    /// On NVIDIA's cards HIP takes PTX.
    Handle loadModule(const QString& name) override
    {
        return m_isAmd ? m_amdModule
                       : orThrow(m_api->hipModuleLoadData.getFirst(embeddedKernels(name + ".ptx").constData()));
    }
    Handle findFunction(Handle module, const char* name) override
    {
        return orThrow(m_api->hipModuleGetFunction.getFirst(static_cast<Module>(module), name));
    }

    void launchFunction(Handle function, unsigned groups, unsigned groupSize, unsigned sharedBytes,
                        void** arguments) override
    {
        orThrow(m_api->hipModuleLaunchKernel(static_cast<Function>(function), groups, 1, 1, groupSize, 1, 1,
                                             sharedBytes, nullptr, arguments, nullptr));
    }

    void transferOn(Handle stream, const Transfer& transfer) override
    {
        const auto [from, to] = transfer.fromAndTo();
        orThrow(
            m_api->hipMemcpyAsync(to, from, transfer.host.size(), CopyKind::byAddress, static_cast<Stream>(stream)));
    }

    Handle createStream() override { return orThrow(m_api->hipStreamCreateWithFlags.getFirst(nonBlockingStream)); }
    Handle createEvent(Wait wait) override
    {
        return orThrow(
            m_api->hipEventCreateWithFlags.getFirst(wait == Wait::Block ? blockingEvent | untimedEvent : 0U));
    }
    void record(Handle event, Handle stream) override
    {
        orThrow(m_api->hipEventRecord(static_cast<Event>(event), static_cast<Stream>(stream)));
    }
    void makeStreamWait(Handle stream, Handle event) override
    {
        orThrow(m_api->hipStreamWaitEvent(static_cast<Stream>(stream), static_cast<Event>(event), 0));
    }
    void waitFor(Handle event) override { orThrow(m_api->hipEventSynchronize(static_cast<Event>(event))); }
    void pollDefaultStream() override { orThrow(m_api->hipStreamQuery.poll(Status::notReady, nullptr)); }

    double secondsBetween(Handle start, Handle end) override
    {
        return units::fromMilli(
            orThrow(m_api->hipEventElapsedTime.getFirst(static_cast<Event>(start), static_cast<Event>(end))));
    }

    std::unique_ptr<Api> m_api;
    int m_device;
    Properties m_facts;
    bool m_isAmd = false;
    /// HIP may read it again later.
    QByteArray m_amdCode;
    Module m_amdModule = nullptr;
};

} // namespace

std::unique_ptr<ComputeDevice> openHipDevice(const QString& address)
{
    return std::make_unique<HipDevice>(address);
}

} // namespace dieshot
