#include "core/backends/common/stamped_device.h"
#include "core/backends/opencl/opencl_backend.h"
#include "core/backends/opencl/opencl_device.h"
#include "core/model/vendors.h"

#include <map>

namespace dieshot {
namespace {

using namespace opencl;

/// CL_MEM_UNCOMPRESSED_HINT_INTEL. Intel's runtime compresses buffers by default where it can, and a test's regular
/// data would then beat the memory's bandwidth.
constexpr cl_mem_flags intelUncompressedHint = 1U << 22U;

std::unique_ptr<Api> loadOrThrow()
{
    const auto library = loadLibrary();
    if (!library)
        throw ComputeError(library.error().asFailure());
    return std::make_unique<Api>(*library);
}

std::pair<cl_platform_id, cl_device_id> find(const Api& api, const QString& identity)
{
    const auto platforms = orThrow(api.platforms());
    for (size_t number = 0; number < platforms.size(); ++number) {
        int index = 0;
        for (cl_device_id device : api.devices(platforms[number]).value_or(std::vector<cl_device_id>())) {
            if (identity == deviceIndex(number, index++))
                return {platforms[number], device};
        }
    }
    throw ComputeError({Absence::Failed, "OpenCL no longer lists the device"});
}

class OpenclDevice final : public StampedDevice
{
public:
    explicit OpenclDevice(const QString& identity) : m_api(loadOrThrow())
    {
        std::tie(m_platform, m_device) = find(*m_api, identity);
        const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                              std::bit_cast<cl_context_properties>(m_platform), 0};
        m_context = orThrow(m_api->clCreateContext(properties.data(), 1U, &m_device, nullptr, nullptr));
        for (cl_command_queue& queue : m_queues)
            queue = orThrow(m_api->clCreateCommandQueue(m_context, m_device,
                                                        cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE}));
        if (const View view(*m_api, m_platform, m_device);
            view.vendor() == vendor::intel && view.isOfType(CL_DEVICE_TYPE_GPU))
            m_hints = intelUncompressedHint;
    }

    Capacity capacity() const override
    {
        const View view(*m_api, m_platform, m_device);
        const bool isCpu = view.isOfType(CL_DEVICE_TYPE_CPU);
        const auto bytes = [&](cl_device_info what) { return orThrow(m_api->info<cl_ulong>(m_device, what)); };
        const QStringList extensions = m_api->text(m_device, CL_DEVICE_EXTENSIONS).value_or(QString()).split(u' ');
        // Intel's compute units are execution units, of which sixteen make one of the others'.
        const size_t itemsPerUnit = view.vendor() == vendor::intel && !isCpu ? 256 : 2048;
        const cl_uint units = orThrow(m_api->info<cl_uint>(m_device, CL_DEVICE_MAX_COMPUTE_UNITS));
        const bool isNvidia = extensions.contains("cl_nv_compiler_options");
        const size_t largestGroup = orThrow(m_api->info<size_t>(m_device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
        // On other platforms, a kernel's own limit may be lower than the device's.
        return {.freeBytes = bytes(CL_DEVICE_GLOBAL_MEM_SIZE),
                .largestCacheBytes = bytes(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
                .largestGroup = static_cast<unsigned>(std::min<size_t>(largestGroup, isNvidia ? 1024 : 256)),
                .sharesHostMemory
                = isCpu || m_api->info<cl_bool>(m_device, CL_DEVICE_HOST_UNIFIED_MEMORY).value_or(0) != 0,
                .largestAllocation = bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                .workItemsToFill = units * itemsPerUnit,
                .units = units,
                .canBypassL1 = isNvidia,
                .hasFp16 = extensions.contains("cl_khr_fp16"),
                .hasFp64 = extensions.contains("cl_khr_fp64")};
    }

    Buffer allocate(size_t bytes) override
    {
        const auto create
            = [&] { return m_api->clCreateBuffer(m_context, m_hints | CL_MEM_READ_WRITE, bytes, nullptr); };
        Maybe<cl_mem> created = create();
        // Mesa's platform also drives Intel's cards, and does not know the hint.
        if (!created && created.error().cause.code == CL_INVALID_VALUE && std::exchange(m_hints, 0) != 0)
            created = create();
        cl_mem memory = orThrow(created);
        return {std::bit_cast<quint64>(memory), bytes,
                [this, memory] { std::ignore = m_api->clReleaseMemObject(memory); }};
    }

    /// OpenCL has no call for it, but every platform pins a mapped buffer of this kind.
    Buffer allocatePinned(size_t bytes) override
    {
        cl_mem memory = orThrow(
            m_api->clCreateBuffer(m_context, cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR}, bytes, nullptr));
        void* address = orThrow(m_api->clEnqueueMapBuffer(mainQueue(), memory, cl_bool{CL_TRUE},
                                                          cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, size_t{0}, bytes,
                                                          0U, nullptr, nullptr));
        return {std::bit_cast<quint64>(address), bytes, [this, memory, address] {
                    std::ignore = m_api->clEnqueueUnmapMemObject(mainQueue(), memory, address, 0, nullptr, nullptr);
                    std::ignore = m_api->clReleaseMemObject(memory);
                }};
    }

    PeerMemory allocateOnPeer(const QString& /*identity*/, size_t /*bytes*/) override
    {
        throw ComputeError({Absence::Unsupported, "OpenCL has no copy between cards"});
    }

    void copy(const Buffer& from, const Buffer& to) override
    {
        keep(m_api->clEnqueueCopyBuffer.get(mainQueue(), memoryOf(from), memoryOf(to), size_t{0}, size_t{0},
                                            from.bytes(), 0U, nullptr));
    }

    void launch(Kernel kernel, size_t workItems, const LaunchShape& shape,
                std::initializer_list<KernelArgument> arguments) override
    {
        cl_kernel& function = m_kernels[kernel.name];
        if (!function)
            function = orThrow(m_api->clCreateKernel(program(kernel.module), kernel.name));
        cl_uint index = 0;
        for (const KernelArgument& argument : arguments)
            orThrow(m_api->clSetKernelArg(function, index++, argument.size(), argument.data()));
        const size_t groupSize = shape.groupSize;
        keep(
            m_api->clEnqueueNDRangeKernel.get(mainQueue(), function, 1U, nullptr, &workItems, &groupSize, 0U, nullptr));
    }

private:
    static cl_mem memoryOf(const Buffer& buffer) { return std::bit_cast<cl_mem>(buffer.handle()); }

    cl_command_queue mainQueue() const { return m_queues.front(); }
    void keep(const Maybe<cl_event>& event) { m_events.push_back(orThrow(event)); }

    cl_program program(const char* module)
    {
        if (m_programs.contains(module))
            return m_programs[module];
        const QByteArray source = kernelSource(QString::fromLatin1(module));
        const char* text = source.constData();
        cl_program built = orThrow(m_api->clCreateProgramWithSource(m_context, 1U, &text, nullptr));
        if (const Maybe<void> compiled = m_api->clBuildProgram(built, 1, &m_device, "", nullptr, nullptr); !compiled) {
            const QString complaint
                = m_api->buildLog(built, m_device).value_or(QString()).split(u'\n').filter("error").value(0);
            throw ComputeError({compiled.error().reason,
                                (compiled.error().detail + u' ' + complaint.left(200)).trimmed(),
                                compiled.error().cause});
        }
        return m_programs[module] = built;
    }

    size_t commandCount() const override { return m_events.size(); }

    void forgetCommands() override
    {
        for (cl_event event : std::exchange(m_events, {}))
            orThrow(m_api->clReleaseEvent(event));
    }

    void queueTransfer(const Transfer& transfer, bool onSideQueue) override
    {
        const auto queue = [&](const auto& function) {
            return function.get(m_queues.at(onSideQueue ? 1 : 0), memoryOf(transfer.device), cl_bool{CL_FALSE},
                                transfer.deviceOffset, transfer.host.size(), transfer.host.data(), 0U, nullptr);
        };
        keep(transfer.direction == Transfer::ToDevice ? queue(m_api->clEnqueueWriteBuffer)
                                                      : queue(m_api->clEnqueueReadBuffer));
    }

    void flush() override
    {
        for (cl_command_queue queue : m_queues)
            orThrow(m_api->clFlush(queue));
    }

    void waitFor(size_t command, Wait wait) override
    {
        // A status below CL_COMPLETE is an error, which the wait then reports.
        for (cl_int status = CL_QUEUED; wait == Wait::Spin && status > CL_COMPLETE;)
            orThrow(m_api->clGetEventInfo(m_events[command], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                                          nullptr));
        orThrow(m_api->clWaitForEvents(1, &m_events[command]));
    }

    double secondsOf(size_t first, size_t end) override
    {
        const auto nanoseconds = [&](size_t command, cl_profiling_info moment) {
            cl_ulong stamp = 0;
            orThrow(m_api->clGetEventProfilingInfo(m_events[command], moment, sizeof(stamp), &stamp, nullptr));
            return stamp;
        };
        cl_ulong earliest = std::numeric_limits<cl_ulong>::max();
        cl_ulong latest = 0;
        for (size_t command = first; command < end; ++command) {
            earliest = std::min(earliest, nanoseconds(command, CL_PROFILING_COMMAND_START));
            latest = std::max(latest, nanoseconds(command, CL_PROFILING_COMMAND_END));
        }
        return latest > earliest ? static_cast<double>(latest - earliest) / 1e9 : 0;
    }

    std::unique_ptr<Api> m_api;
    cl_platform_id m_platform = nullptr;
    cl_device_id m_device = nullptr;
    cl_context m_context = nullptr;
    cl_mem_flags m_hints = 0;
    std::array<cl_command_queue, 2> m_queues{};
    std::map<std::string, cl_program> m_programs;
    std::map<std::string, cl_kernel> m_kernels;
    std::vector<cl_event> m_events;
};

} // namespace

std::unique_ptr<ComputeDevice> openOpenclDevice(const QString& identity)
{
    return std::make_unique<OpenclDevice>(identity);
}

} // namespace dieshot
