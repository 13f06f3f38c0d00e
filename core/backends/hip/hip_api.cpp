#include "core/backends/hip/hip_api.h"

#include "core/backends/hip/hip_search.h"
#include "core/bench/compute.h"

namespace dieshot::hip {
namespace {

constexpr std::array errors{
#define HIP_ERROR(name, vendorName, code, reason, cause, meaning)                                                      \
    VendorError{code, #vendorName, Absence::reason, Cause::cause, meaning},
#include "core/backends/hip/hip_errors.def"
#undef HIP_ERROR
};

} // namespace

Api::Api(platform::SharedLibrary library) : VendorLibrary(library, errors) {}

QString Api::version() const
{
    const int encoded = hipRuntimeGetVersion.get().value_or(0);
    if (encoded < 10'000'000) // Not of the form that ROCm 5 and later use.
        return {};
    return QString("%1.%2.%3").arg(encoded / 10'000'000).arg(encoded / 100'000 % 100).arg(encoded % 100'000);
}

std::optional<PciAddress> Api::pciAddress(int device) const
{
    const Maybe<QString> busId
        = readText([&](char* buffer, int size) { return hipDeviceGetPCIBusId(buffer, size, device); });
    return PciAddress::parse(busId.value_or(QString()));
}

int Api::find(const QString& address) const
{
    const int count = orThrow(hipGetDeviceCount.get());
    for (int device = 0; device < count; ++device) {
        if (pciAddress(device) == PciAddress::parse(address))
            return device;
    }
    throw ComputeError({Absence::Failed, "HIP no longer lists the device"});
}

Maybe<size_t> Api::freeBytes() const
{
    size_t total = 0;
    return hipMemGetInfo.getFirst(&total);
}

std::unique_ptr<Api> startOrThrow()
{
    auto api = load();
    if (!api)
        throw ComputeError(api.error().asFailure());
    orThrow((*api)->hipInit(0));
    return *std::move(api);
}

std::expected<std::unique_ptr<Api>, Unavailable> load()
{
    const auto library = VendorLibrary::load(runtimeCandidates());
    if (library)
        return std::make_unique<Api>(*library);
    const bool isAbsent = library.error().state == BackendState::Absent;
    return std::unexpected(
        isAbsent ? Unavailable{BackendState::Absent, "ROCm's libamdhip64.so is not installed", Cause::NotInstalled}
                 : library.error());
}

} // namespace dieshot::hip
