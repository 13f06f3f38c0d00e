#pragma once

#include "core/model/reading.h"

#include <bit>
#include <functional>
#include <span>
#include <stdexcept>

/// The small interface that the benchmarks are written against, and that each compute backend implements.
namespace dieshot {

/// Ends one benchmark; the others still run.
class ComputeError : public std::runtime_error
{
public:
    explicit ComputeError(const Missing& why) : std::runtime_error(why.detail.toStdString()), m_why(why) {}

    const Missing& why() const { return m_why; }

private:
    Missing m_why;
};

template<class T, class Error>
T orThrow(const std::expected<T, Error>& answer)
{
    if (!answer)
        throw ComputeError(answer.error());
    return answer.value();
}

/// Owns a block of memory that a runtime gave.
class Buffer
{
public:
    Buffer(quint64 handle, size_t bytes, std::function<void()> release)
        : m_handle(handle), m_bytes(bytes), m_release(std::move(release))
    {
    }
    Buffer(Buffer&& other) noexcept
        : m_handle(other.m_handle), m_bytes(other.m_bytes), m_release(std::exchange(other.m_release, {}))
    {
    }
    ~Buffer()
    {
        if (m_release)
            m_release();
    }

    /// What a kernel takes as its argument.
    quint64 handle() const { return m_handle; }
    size_t bytes() const { return m_bytes; }

    /// For pinned host memory, and for runtimes whose handles are addresses.
    std::byte* address() const { return std::bit_cast<std::byte*>(m_handle); }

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

    const void* data() const
    {
        return std::visit([](const auto& held) -> const void* { return &held; }, m_value);
    }
    size_t size() const
    {
        return std::visit([](const auto& held) { return sizeof(held); }, m_value);
    }

private:
    std::variant<quint64, quint32, float> m_value;
};

struct Kernel
{
    const char* name;
    /// A module of cmake/Kernels.cmake.
    const char* module = "base";
};

struct LaunchShape
{
    unsigned groupSize = 256;
    /// The share of a compute unit's threads that may be resident. Fewer requests in flight can let the
    /// memory serve them in a better order.
    double occupancy = 1;
};

struct Capacity
{
    /// The whole memory where the runtime cannot tell what is free.
    size_t freeBytes = 0;
    size_t largestCacheBytes = 0;
    unsigned largestGroup = 0;
    bool sharesHostMemory = false;
    size_t largestAllocation = std::numeric_limits<size_t>::max();
    /// 0 where it is unknown.
    size_t l2Bytes = 0;
    /// Enough work-items to keep the whole device busy.
    size_t workItemsToFill = 0;
    unsigned units = 0;
    bool canLimitOccupancy = false;
    bool canBypassL1 = false;
    bool hasFp16 = false;
    bool hasFp64 = false;
    /// What decides the matrix instruction: "sm_90", "gfx942", "dpas8" or "dpas16". It is empty where the backend has
    /// no way to one, and any other text names a device without one.
    QString target = {};
};

struct Transfer
{
    enum Direction { ToDevice, ToHost };

    Direction direction;
    const Buffer& device;
    /// Must stay until the transfer has ended.
    std::span<std::byte> host;
    size_t deviceOffset = 0;

    /// The source and the destination, for runtimes whose handles are addresses.
    std::pair<std::byte*, std::byte*> fromAndTo() const
    {
        std::byte* onDevice = device.address() + deviceOffset;
        return direction == ToDevice ? std::pair(host.data(), onDevice) : std::pair(onDevice, host.data());
    }
};

struct PeerMemory
{
    Buffer buffer;
    /// Otherwise the driver copies through the host.
    bool isDirect;
};

enum class Wait { Spin, Block };

/// Called while the device is at work.
using Meanwhile = std::function<void()>;

/// A context on one device. Work is queued in order. Every function may throw ComputeError.
class ComputeDevice
{
public:
    virtual ~ComputeDevice() = default;

    virtual Capacity capacity() const = 0;
    virtual Buffer allocate(size_t bytes) = 0;
    virtual Buffer allocatePinned(size_t bytes) = 0;
    /// Memory on another device that `copy` can reach.
    virtual PeerMemory allocateOnPeer(const QString& identity, size_t bytes) = 0;

    virtual void transfer(const Transfer& transfer) = 0;
    /// The driver's own copy.
    virtual void copy(const Buffer& from, const Buffer& to) = 0;
    /// `workItems` is a multiple of the group size.
    virtual void launch(Kernel kernel, size_t workItems, const LaunchShape& shape,
                        std::initializer_list<KernelArgument> arguments)
        = 0;
    virtual void finish(Wait wait) = 0;

    /// Queues `work` once untimed and then `repeats` times back to back, so that the device never waits
    /// for the host, and returns the seconds that each repeat took by the device's clock.
    virtual QList<double> time(int repeats, const std::function<void()>& work, const Meanwhile& meanwhile) = 0;
    /// Starts both at once, and returns the seconds until both have ended.
    virtual double timeTogether(const Transfer& first, const Transfer& second) = 0;

    /// Uploading and downloading both wait for the transfer.
    template<class T>
    void upload(std::span<T> from, const Buffer& to)
    {
        transfer({Transfer::ToDevice, to, std::as_writable_bytes(from)});
        finish(Wait::Spin);
    }

    template<class T>
    std::vector<T> download(const Buffer& from, size_t first, size_t count)
    {
        std::vector<T> items(count);
        transfer({Transfer::ToHost, from, std::as_writable_bytes(std::span(items)), first * sizeof(T)});
        finish(Wait::Spin);
        return items;
    }
};

/// Kernels that were compiled with the program, such as "base.ptx".
QByteArray embeddedKernels(const QString& fileName);

/// A module's OpenCL C, with the files that it includes.
QByteArray kernelSource(const QString& module);

} // namespace dieshot
