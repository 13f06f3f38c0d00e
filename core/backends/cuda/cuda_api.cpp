#include "core/backends/cuda/cuda_api.h"

#include "core/backends/common/nvidia.h"
#include "core/bench/compute.h"

namespace dieshot::cuda {
namespace {

constexpr std::array errors{
#define CUDA_ERROR(name, vendorName, code, reason, cause, meaning)                                                     \
    VendorError{code, #vendorName, Absence::reason, Cause::cause, meaning},
#include "core/backends/cuda/cuda_errors.def"
#undef CUDA_ERROR
};

Maybe<QString> textOf(const Maybe<Uuid>& uuid)
{
    return uuid ? uuidText(QByteArrayView(uuid->bytes)) : std::unexpected(uuid.error());
}

} // namespace

Api::Api(platform::SharedLibrary library) : VendorLibrary(library, errors) {}

Maybe<QString> Api::uuid(Ordinal device) const
{
    return cuDeviceGetUuid_v2.exists() ? textOf(cuDeviceGetUuid_v2.getFirst(device)) : cardUuid(device);
}

Maybe<QString> Api::cardUuid(Ordinal device) const
{
    return textOf((cuDeviceGetUuid.exists() ? cuDeviceGetUuid : cuDeviceGetUuid_v2).getFirst(device));
}

Maybe<PciAddress> Api::pciAddress(Ordinal device) const
{
    std::array<char, 32> busId{}; // The documented 13 bytes hold only a four-digit domain.
    if (const Maybe<void> called = cuDeviceGetPCIBusId(busId.data(), busId.size() - 1, device); !called)
        return std::unexpected(called.error());
    const auto address = nvidia::realAddress(QString::fromLatin1(busId.data()));
    return address ? Maybe<PciAddress>(*address) : unsupported("This GPU is not on the PCI bus");
}

Ordinal Api::find(const QString& identity) const
{
    const auto address = PciAddress::parse(identity);
    const int count = orThrow(cuDeviceGetCount.get());
    for (int index = 0; index < count; ++index) {
        const Maybe<Ordinal> device = cuDeviceGet.getFirst(index);
        if (device && (address ? pciAddress(*device) == *address : uuid(*device) == identity))
            return *device;
    }
    throw ComputeError({Absence::Failed, "CUDA no longer lists the device"});
}

Maybe<void> Api::enterContext(Ordinal device) const
{
    const Maybe<Context> context = cuDevicePrimaryCtxRetain.getFirst(device);
    return context ? cuCtxSetCurrent(*context) : std::unexpected(context.error());
}

Maybe<size_t> Api::freeBytes() const
{
    size_t total = 0;
    return cuMemGetInfo_v2.getFirst(&total);
}

std::expected<std::unique_ptr<Api>, Unavailable> start(const QString& sysfs)
{
    const auto library = VendorLibrary::load({"libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1"});
    if (!library)
        return std::unexpected(library.error());
    auto api = std::make_unique<Api>(*library);
    const Maybe<void> started = api->cuInit(0);
    if (started)
        return api;

    const Missing& error = started.error();
    switch (static_cast<Status>(error.cause.code)) {
    case Status::stubLibrary:
        return std::unexpected(nvidia::stubFound(*api, error));
    case Status::driverMismatch:
        return std::unexpected(nvidia::versionMismatch(*api, error, SysFolder(sysfs), QString()));
    case Status::noDevice:
        return unavailable(BackendState::Absent, error);
    default:
        return unavailable(BackendState::Failed, error);
    }
}

std::unique_ptr<Api> startOrThrow()
{
    auto api = start(protocol::realSysfs);
    if (!api)
        throw ComputeError(api.error().asFailure());
    return *std::move(api);
}

} // namespace dieshot::cuda
