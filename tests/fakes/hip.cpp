// A stand-in for libamdhip64.so. It plays the scenario's `hip`: `version`, `calls` and `devices`.
#include "core/backends/hip/hip_types.h"
#include "tests/fakes/hip_struct.h"
#include "tests/fakes/host_kernels.h"
#include "tests/fakes/scenario.h"

#include <cstring>
#include <deque>

using namespace dieshot::hip;

namespace {

int currentDevice = 0;
size_t stackBytes = 1024;
double clockMilliseconds = 0;
std::deque<double> events;
std::deque<std::string> kernelNames;

QJsonValue runtime()
{
    return fake::machine().value("hip");
}

QJsonValue facts(int device)
{
    return runtime()["devices"][device];
}

Status ask(const char* name, int device = -1)
{
    const QJsonObject reply
        = fake::reply((device < 0 ? runtime() : facts(device))["calls"], QString::fromLatin1(name), device);
    return static_cast<Status>(reply["error"].toInt());
}

void describe(void* out, int device, bool isRocm6)
{
    const QJsonValue all = facts(device);
    fake::writeHipStruct(out,
                         {all["name"].toString().toStdString(), all["target"].toString().toStdString(),
                          static_cast<uint64_t>(all["memory"].toInteger())},
                         isRocm6);
}

} // namespace

extern "C" {

#define HIP_FUNCTION(name, ...) Status name(__VA_ARGS__);
#include "core/backends/hip/hip_functions.def"
#undef HIP_FUNCTION

Status hipInit(unsigned /*flags*/)
{
    return ask("hipInit");
}

Status hipRuntimeGetVersion(int* version)
{
    *version = runtime()["version"].toInt();
    return ask("hipRuntimeGetVersion");
}

Status hipGetDeviceCount(int* count)
{
    *count = static_cast<int>(runtime()["devices"].toArray().size());
    return *count == 0 ? Status::noDevice : ask("hipGetDeviceCount");
}

Status hipDeviceGetPCIBusId(char* buffer, int size, int device)
{
    fake::writeText(facts(device)["bus_id"], buffer, size);
    return ask("hipDeviceGetPCIBusId", device);
}

Status hipDeviceGetUuid(Uuid* uuid, int device)
{
    facts(device)["uuid"].toString("XX").toStdString().copy(uuid->bytes.data(), uuid->bytes.size());
    return ask("hipDeviceGetUuid", device);
}

Status hipDeviceGetAttribute(int* value, Attribute attribute, int device)
{
    const unsigned number = std::to_underlying(attribute);
    if (number == 10005 || number == 10006) // The real library writes a pointer over the caller's int.
        std::abort();
    const QJsonValue answer = facts(device)["attributes"][QString::number(number)];
    *value = answer.toInt();
    return answer.isDouble() ? ask("hipDeviceGetAttribute", device) : Status::invalidValue;
}

Status hipSetDevice(int device)
{
    currentDevice = device;
    return ask("hipSetDevice", device);
}

Status hipMemGetInfo(size_t* free, size_t* total)
{
    *free = facts(currentDevice)["free"].toInteger();
    *total = facts(currentDevice)["memory"].toInteger();
    return ask("hipMemGetInfo", currentDevice);
}

Status hipDeviceCanAccessPeer(int* canAccess, int device, int peer)
{
    *canAccess = facts(device)["peers"].toArray().contains(peer) ? 1 : 0;
    return ask("hipDeviceCanAccessPeer", device);
}

Status hipDeviceGetLimit(size_t* bytes, dieshot::ContextLimit limit)
{
    *bytes = stackBytes;
    return limit == dieshot::ContextLimit::Stack ? ask("hipDeviceGetLimit", currentDevice) : Status::unsupportedLimit;
}

Status hipDeviceSetLimit(dieshot::ContextLimit limit, size_t bytes)
{
    if (limit != dieshot::ContextLimit::Stack)
        return Status::unsupportedLimit;
    stackBytes = bytes;
    return ask("hipDeviceSetLimit", currentDevice);
}

Status hipDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/)
{
    return ask("hipDeviceEnablePeerAccess", currentDevice);
}

Status hipMalloc(void** address, size_t bytes)
{
    *address = new std::byte[bytes]();
    return Status::success;
}

Status hipFree(void* address)
{
    delete[] static_cast<std::byte*>(address);
    return Status::success;
}

Status hipHostMalloc(void** address, size_t bytes, unsigned /*flags*/)
{
    return hipMalloc(address, bytes);
}
Status hipHostFree(void* address)
{
    return hipFree(address);
}

Status hipMemcpyAsync(void* to, const void* from, size_t bytes, CopyKind /*kind*/, Stream /*stream*/)
{
    std::memcpy(to, from, bytes);
    clockMilliseconds += fake::commandMilliseconds;
    return Status::success;
}

/// It takes only a code object for gfx1100, whose number stands in the ELF header's flags.
Status hipModuleLoadData(Module* module, const void* image)
{
    const std::string_view header(static_cast<const char*>(image), 64);
    *module = reinterpret_cast<Module>(&kernelNames);
    return header.substr(1, 3) == "ELF" && header[48] == 0x41 ? ask("hipModuleLoadData", currentDevice)
                                                              : Status::noBinary;
}

Status hipModuleGetFunction(Function* function, Module /*module*/, const char* name)
{
    *function = reinterpret_cast<Function>(&kernelNames.emplace_back(name));
    return Status::success;
}

Status hipModuleLaunchKernel(Function function, unsigned groups, unsigned /*gridY*/, unsigned /*gridZ*/,
                             unsigned threads, unsigned /*blockY*/, unsigned /*blockZ*/, unsigned /*sharedBytes*/,
                             Stream /*stream*/, void** arguments, void** /*extra*/)
{
    const std::string& name = *reinterpret_cast<std::string*>(function);
    if (threads > 256 || name.starts_with("matrix") || runHostKernel(name.c_str(), groups, threads, arguments) == 0)
        return Status::notSupported;
    clockMilliseconds += fake::millisecondsOf(name, arguments);
    return Status::success;
}

Status hipStreamCreateWithFlags(Stream* stream, unsigned /*flags*/)
{
    *stream = reinterpret_cast<Stream>(&events);
    return Status::success;
}

Status hipStreamQuery(Stream /*stream*/)
{
    return Status::success;
}
Status hipStreamWaitEvent(Stream /*stream*/, Event /*event*/, unsigned /*flags*/)
{
    return Status::success;
}

Status hipEventCreateWithFlags(Event* event, unsigned /*flags*/)
{
    *event = reinterpret_cast<Event>(&events.emplace_back());
    return Status::success;
}

Status hipEventRecord(Event event, Stream /*stream*/)
{
    *reinterpret_cast<double*>(event) = clockMilliseconds;
    return Status::success;
}

Status hipEventSynchronize(Event /*event*/)
{
    return Status::success;
}

Status hipEventElapsedTime(float* milliseconds, Event start, Event end)
{
    *milliseconds = static_cast<float>(*reinterpret_cast<double*>(end) - *reinterpret_cast<double*>(start));
    return Status::success;
}

Status hipGetDeviceProperties(void* out, int device)
{
    describe(out, device, false);
    return ask("hipGetDeviceProperties", device);
}

Status hipGetDevicePropertiesR0600(void* out, int device)
{
    describe(out, device, true);
    return ask("hipGetDevicePropertiesR0600", device);
}

} // extern "C"
