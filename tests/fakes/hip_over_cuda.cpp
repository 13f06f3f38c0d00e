// A libamdhip64.so that forwards to libcuda.so.1, so that the HIP backend can drive a real NVIDIA card.
#include "core/backends/cuda/cuda_types.h"
#include "core/backends/hip/hip_types.h"
#include "tests/fakes/hip_struct.h"

#include <bit>
#include <dlfcn.h>
#include <map>
#include <utility>

namespace cuda = dieshot::cuda;
using namespace dieshot::hip;

namespace dieshot::cuda {
#define CUDA_FUNCTION(name, ...) Status name(__VA_ARGS__);
#include "core/backends/cuda/cuda_functions.def"
#undef CUDA_FUNCTION
} // namespace dieshot::cuda

namespace {

/// The two APIs number the errors that occur here alike.
template<class Function, class... Arguments>
Status forward(const char* name, Arguments... arguments)
{
    static void* const library = ::dlopen("libcuda.so.1", RTLD_LAZY);
    auto* function = reinterpret_cast<Function*>(library ? ::dlsym(library, name) : nullptr);
    return function ? static_cast<Status>(function(arguments...)) : Status::noDevice;
}
#define FORWARD(name, ...) forward<decltype(cuda::name)>(#name, __VA_ARGS__)

template<class Cuda, class Hip>
Cuda as(Hip handle)
{
    return reinterpret_cast<Cuda>(handle);
}

std::string operator""_key(const char* text, size_t size)
{
    return {text, size};
}

/// Pairs the attributes by the property that the product makes of each; 0 where CUDA has none.
unsigned cudaAttributeFor(Attribute attribute)
{
    static std::map<std::string, unsigned> cudaNumbers{
#define CUDA_ATTRIBUTE(vendorName, number, key) {key, number},
#include "core/backends/cuda/cuda_attributes.def"
        {"hip.multiprocessors", 16},
        {"hip.threads_per_multiprocessor", 39},
        {"hip.version_major", 75},
        {"hip.version_minor", 76},
    };
    static std::map<unsigned, std::string> hipKeys{
#define HIP_ATTRIBUTE(vendorName, number, key) {number, key},
#define HIP6_ATTRIBUTE HIP_ATTRIBUTE
#include "core/backends/hip/hip_attributes.def"
    };
    const std::string& key = hipKeys[std::to_underlying(attribute)];
    return cudaNumbers[cudaNumbers.contains(key) || !key.starts_with("hip.") ? key : "cuda." + key.substr(4)];
}

cuda::Ordinal cudaDevice(int index)
{
    cuda::Ordinal device = -1;
    FORWARD(cuDeviceGet, &device, index);
    return device;
}

} // namespace

extern "C" {

#define HIP_FUNCTION(name, ...) Status name(__VA_ARGS__);
#include "core/backends/hip/hip_functions.def"
#undef HIP_FUNCTION

Status hipInit(unsigned flags)
{
    return FORWARD(cuInit, flags);
}

Status hipRuntimeGetVersion(int* /*version*/)
{
    return Status::notSupported;
}

Status hipGetDeviceCount(int* count)
{
    return FORWARD(cuDeviceGetCount, count);
}

Status hipDeviceGetPCIBusId(char* buffer, int size, int device)
{
    return FORWARD(cuDeviceGetPCIBusId, buffer, size, cudaDevice(device));
}

Status hipDeviceGetUuid(Uuid* uuid, int device)
{
    return FORWARD(cuDeviceGetUuid, reinterpret_cast<cuda::Uuid*>(uuid), cudaDevice(device));
}

Status hipDeviceGetAttribute(int* value, Attribute attribute, int device)
{
    const unsigned number = cudaAttributeFor(attribute);
    return number == 0 ? Status::invalidValue
                       : FORWARD(cuDeviceGetAttribute, value, cuda::Attribute{number}, cudaDevice(device));
}

Status hipSetDevice(int device)
{
    cuda::Context context = nullptr;
    const Status retained = FORWARD(cuDevicePrimaryCtxRetain, &context, cudaDevice(device));
    return retained == Status::success ? FORWARD(cuCtxSetCurrent, context) : retained;
}

Status hipMemGetInfo(size_t* free, size_t* total)
{
    return FORWARD(cuMemGetInfo_v2, free, total);
}

Status hipDeviceCanAccessPeer(int* canAccess, int device, int peer)
{
    return FORWARD(cuDeviceCanAccessPeer, canAccess, cudaDevice(device), cudaDevice(peer));
}

Status hipDeviceGetLimit(size_t* bytes, dieshot::ContextLimit limit)
{
    return FORWARD(cuCtxGetLimit, bytes, limit);
}

Status hipDeviceSetLimit(dieshot::ContextLimit limit, size_t bytes)
{
    return FORWARD(cuCtxSetLimit, limit, bytes);
}

Status hipDeviceEnablePeerAccess(int peer, unsigned flags)
{
    cuda::Context context = nullptr;
    FORWARD(cuDevicePrimaryCtxRetain, &context, cudaDevice(peer));
    return FORWARD(cuCtxEnablePeerAccess, context, flags);
}

Status hipMalloc(void** address, size_t bytes)
{
    return FORWARD(cuMemAlloc_v2, reinterpret_cast<cuda::Address*>(address), bytes);
}
Status hipFree(void* address)
{
    return FORWARD(cuMemFree_v2, std::bit_cast<cuda::Address>(address));
}
Status hipHostMalloc(void** address, size_t bytes, unsigned /*flags*/)
{
    return FORWARD(cuMemAllocHost_v2, address, bytes);
}
Status hipHostFree(void* address)
{
    return FORWARD(cuMemFreeHost, address);
}

Status hipMemcpyAsync(void* to, const void* from, size_t bytes, CopyKind /*kind*/, Stream stream)
{
    return FORWARD(cuMemcpyAsync, std::bit_cast<cuda::Address>(to), std::bit_cast<cuda::Address>(from), bytes,
                   as<cuda::Stream>(stream));
}

Status hipModuleLoadData(Module* module, const void* image)
{
    return FORWARD(cuModuleLoadData, as<cuda::Module*>(module), image);
}
Status hipModuleGetFunction(Function* function, Module module, const char* name)
{
    return FORWARD(cuModuleGetFunction, as<cuda::Function*>(function), as<cuda::Module>(module), name);
}

Status hipModuleLaunchKernel(Function function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                             unsigned blockY, unsigned blockZ, unsigned sharedBytes, Stream stream, void** arguments,
                             void** extra)
{
    return FORWARD(cuLaunchKernel, as<cuda::Function>(function), gridX, gridY, gridZ, blockX, blockY, blockZ,
                   sharedBytes, as<cuda::Stream>(stream), arguments, extra);
}

Status hipStreamCreateWithFlags(Stream* stream, unsigned flags)
{
    return FORWARD(cuStreamCreate, as<cuda::Stream*>(stream), flags);
}
Status hipStreamQuery(Stream stream)
{
    return FORWARD(cuStreamQuery, as<cuda::Stream>(stream));
}
Status hipStreamWaitEvent(Stream stream, Event event, unsigned flags)
{
    return FORWARD(cuStreamWaitEvent, as<cuda::Stream>(stream), as<cuda::Event>(event), flags);
}
Status hipEventCreateWithFlags(Event* event, unsigned flags)
{
    return FORWARD(cuEventCreate, as<cuda::Event*>(event), flags);
}
Status hipEventRecord(Event event, Stream stream)
{
    return FORWARD(cuEventRecord, as<cuda::Event>(event), as<cuda::Stream>(stream));
}
Status hipEventSynchronize(Event event)
{
    return FORWARD(cuEventSynchronize, as<cuda::Event>(event));
}
Status hipEventElapsedTime(float* milliseconds, Event start, Event end)
{
    return FORWARD(cuEventElapsedTime, milliseconds, as<cuda::Event>(start), as<cuda::Event>(end));
}

Status hipGetDevicePropertiesR0600(void* out, int device)
{
    std::array<char, 256> name{};
    size_t total = 0;
    const Status named = FORWARD(cuDeviceGetName, name.data(), 255, cudaDevice(device));
    const Status sized = FORWARD(cuDeviceTotalMem_v2, &total, cudaDevice(device));
    fake::writeHipStruct(out, {name.data(), {}, total}, true);
    // The layered texture limits: CUDA's attributes 42, 43, 27, 28 and 29.
    constexpr size_t layeredOffset = 484;
    auto* layered = reinterpret_cast<int*>(static_cast<char*>(out) + layeredOffset);
    for (const unsigned number : {42U, 43U, 27U, 28U, 29U})
        FORWARD(cuDeviceGetAttribute, layered++, cuda::Attribute{number}, cudaDevice(device));
    return named == Status::success ? sized : named;
}

} // extern "C"
