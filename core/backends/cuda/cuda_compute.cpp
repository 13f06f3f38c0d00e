#include "core/backends/cuda/cuda_attributes.h"
#include "core/backends/cuda/cuda_backend.h"
#include "core/bench/compute.h"

#include <vector>

namespace dieshot {
namespace {

using namespace cuda;

class CudaDevice : public ComputeDevice
{
public:
    CudaDevice(std::unique_ptr<Api> api, Ordinal device) : m_api(std::move(api)), m_device(device)
    {
        orThrow(m_api->enterContext(m_device));
        m_module = orThrow(m_api->cuModuleLoadData.getFirst(embeddedKernels("memory.ptx").constData()));
        m_threadsPerUnit = limit("limits.threads_per_unit"_key);
        m_sharedPerUnit = limit("memory.shared_per_unit"_key);
        m_sharedPerGroup = limit("memory.shared_per_block"_key);
        m_sharedReserved
            = static_cast<unsigned>(attribute(*m_api, m_device, "cuda.reserved_shared_memory"_key).value_or(0));
    }

    Capacity capacity() const override
    {
        return {orThrow(m_api->freeBytes()), limit("cache.l2"_key), limit("limits.threads_per_block"_key),
                limit("integrated"_key) != 0};
    }

    Buffer allocate(size_t bytes) override
    {
        const Address address = orThrow(m_api->cuMemAlloc_v2.getFirst(bytes));
        return {address, bytes, [this, address] { std::ignore = m_api->cuMemFree_v2(address); }};
    }

    void download(const Buffer& from, size_t offset, std::span<std::byte> to) override
    {
        orThrow(m_api->cuMemcpyDtoH_v2(to.data(), from.handle() + offset, to.size()));
    }

    void copy(const Buffer& from, const Buffer& to) override
    {
        orThrow(m_api->cuMemcpyDtoDAsync_v2(to.handle(), from.handle(), from.bytes(), nullptr));
    }

    void launch(const char* kernel, size_t workItems, const LaunchShape& shape,
                std::initializer_list<KernelArgument> arguments) override
    {
        std::vector<KernelArgument> values(arguments);
        std::vector<void*> pointers;
        pointers.reserve(values.size());
        for (KernelArgument& value : values)
            pointers.push_back(value.data());
        const Function function = orThrow(m_api->cuModuleGetFunction.getFirst(m_module, kernel));
        orThrow(m_api->cuLaunchKernel(function, static_cast<unsigned>(workItems / shape.groupSize), 1, 1,
                                      shape.groupSize, 1, 1, ballastFor(shape), nullptr, pointers.data(), nullptr));
    }

    QList<double> time(int repeats, const std::function<void()>& work) override
    {
        while (m_events.size() <= repeats)
            m_events << orThrow(m_api->cuEventCreate.getFirst(0U));
        for (int i = 0; i <= repeats; ++i) {
            work();
            orThrow(m_api->cuEventRecord(m_events[i], nullptr));
        }
        orThrow(m_api->cuEventSynchronize(m_events[repeats]));
        QList<double> seconds;
        for (int i = 0; i < repeats; ++i)
            seconds << units::fromMilli(orThrow(m_api->cuEventElapsedTime.getFirst(m_events[i], m_events[i + 1])));
        return seconds;
    }

private:
    unsigned limit(const Key& key) const { return static_cast<unsigned>(orThrow(attribute(*m_api, m_device, key))); }

    /// Unused shared memory of such a size that only the wanted number of groups fits on an SM.
    unsigned ballastFor(const LaunchShape& shape) const
    {
        constexpr unsigned granule = 1024;
        const auto groups = static_cast<unsigned>(shape.occupancy * m_threadsPerUnit / shape.groupSize);
        if (shape.occupancy >= 1 || groups == 0 || m_sharedPerUnit / groups <= m_sharedReserved)
            return 0;
        return std::min((m_sharedPerUnit / groups - m_sharedReserved) / granule * granule, m_sharedPerGroup);
    }

    std::unique_ptr<Api> m_api;
    Ordinal m_device;
    Module m_module = nullptr;
    QList<Event> m_events;
    unsigned m_threadsPerUnit = 0;
    unsigned m_sharedPerUnit = 0;
    unsigned m_sharedPerGroup = 0;
    unsigned m_sharedReserved = 0;
};

} // namespace

std::unique_ptr<ComputeDevice> openCudaDevice(const QString& identity)
{
    auto api = startOrThrow();
    const Ordinal device = api->find(identity);
    return std::make_unique<CudaDevice>(std::move(api), device);
}

} // namespace dieshot
