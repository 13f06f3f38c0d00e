#include "core/backends/nvml/nvml_api.h"

#include "core/backends/common/nvidia.h"

namespace dieshot::nvml {
namespace {

constexpr std::array errors{
#define NVML_ERROR(name, vendorName, code, reason, cause, meaning)                                                     \
    VendorError{code, #vendorName, Absence::reason, Cause::cause, meaning},
#include "core/backends/nvml/nvml_errors.def"
#undef NVML_ERROR
};

/// The stub fails like a library without a driver, but gives a warning about itself as every error's text.
bool isStub(const Api& api)
{
    const auto errorText = reinterpret_cast<ErrorText*>(api.symbol("nvmlErrorString"));
    const platform::CallMarker marker("nvmlErrorString");
    return api.path().contains("/stubs/")
        || (errorText && QByteArray(errorText(Status::driverNotLoaded)).contains("stub"));
}

} // namespace

Api::Api(platform::SharedLibrary library) : VendorLibrary(library, errors) {}

std::expected<std::unique_ptr<Api>, Unavailable> start(const QString& sysfs)
{
    const auto library = VendorLibrary::load({"libnvidia-ml.so.1", "/usr/lib/wsl/lib/libnvidia-ml.so.1"});
    if (!library)
        return std::unexpected(library.error());
    auto api = std::make_unique<Api>(*library);
    const Maybe<void> started = api->nvmlInit_v2();
    if (started)
        return api;

    const Missing& error = started.error();
    if (is(error, Status::versionMismatch))
        return std::unexpected(
            nvidia::versionMismatch(*api, error, SysFolder(sysfs), readText(std::cref(api->nvmlSystemGetNVMLVersion))));
    if (!is(error, Status::driverNotLoaded))
        return unavailable(BackendState::Failed, error);
    return std::unexpected(isStub(*api) ? nvidia::stubFound(*api, error)
                                        : Unavailable{BackendState::Absent, error.detail, error.cause});
}

std::optional<PciAddress> addressIn(const PciInfo& info)
{
    const auto length = static_cast<qsizetype>(qstrnlen(info.busId.data(), info.busId.size()));
    return nvidia::realAddress(QString::fromLatin1(info.busId.data(), length));
}

} // namespace dieshot::nvml
