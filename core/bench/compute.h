#pragma once

#include "core/model/reading.h"

#include <functional>
#include <span>
#include <stdexcept>

/// The small interface that the benchmarks are written against, and that each compute backend implements.
namespace dieshot {

/// Ends one benchmark; the others still run.
class ComputeError : public std::runtime_error
{
public:
    explicit ComputeError(const Missing& why) : std::runtime_error(why.detail.toStdString()), m_reason(why.reason) {}
    Missing why() const { return {m_reason, QString::fromUtf8(what())}; }

private:
    Absence m_reason;
};

template<class T, class Error>
T orThrow(const std::expected<T, Error>& answer)
{
    if (!answer)
        throw ComputeError(answer.error());
    return answer.value();
}

/// Owns a block of device memory.
class Buffer
{
public:
    Buffer(quint64 handle, size_t bytes, std::function<void()> release)
        : m_handle(handle), m_bytes(bytes), m_release(std::move(release))
    {
    }
    ~Buffer() { m_release(); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    /// What a kernel takes as its argument.
    quint64 handle() const { return m_handle; }
    size_t bytes() const { return m_bytes; }

private:
    quint64 m_handle;
    size_t m_bytes;
    std::function<void()> m_release;
};

class KernelArgument
{
public:
    KernelArgument(const Buffer& buffer) : m_value(buffer.handle()) {}
    KernelArgument(quint32 number) : m_value(number) {}
    KernelArgument(float number) : m_value(number) {}

    void* data()
    {
        return std::visit([](auto& held) -> void* { return &held; }, m_value);
    }

private:
    std::variant<quint64, quint32, float> m_value;
};

struct LaunchShape
{
    unsigned groupSize = 256;
    /// The share of a compute unit's threads that may be resident. Fewer requests in flight can let the
    /// memory serve them in a better order. A backend that cannot limit it ignores it.
    double occupancy = 1;
};

struct Capacity
{
    size_t freeBytes = 0;
    size_t largestCacheBytes = 0;
    unsigned largestGroup = 0;
    bool sharesHostMemory = false;
};

/// A context on one device. Work is queued in order. Every function may throw ComputeError.
class ComputeDevice
{
public:
    virtual ~ComputeDevice() = default;

    virtual Capacity capacity() const = 0;
    virtual Buffer allocate(size_t bytes) = 0;
    /// Waits for the queued work first.
    virtual void download(const Buffer& from, size_t offset, std::span<std::byte> to) = 0;
    /// Queues the driver's own copy.
    virtual void copy(const Buffer& from, const Buffer& to) = 0;
    /// Queues a kernel. `workItems` is a multiple of the group size.
    virtual void launch(const char* kernel, size_t workItems, const LaunchShape& shape,
                        std::initializer_list<KernelArgument> arguments)
        = 0;
    /// Queues `work` once untimed and then `repeats` times back to back, so that the device never waits
    /// for the host, and returns the seconds that each repeat took by the device's clock.
    virtual QList<double> time(int repeats, const std::function<void()>& work) = 0;
};

/// Kernels that were compiled with the program, such as "memory.ptx".
QByteArray embeddedKernels(const QString& fileName);

} // namespace dieshot
