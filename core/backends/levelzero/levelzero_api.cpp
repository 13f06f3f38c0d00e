#include "core/backends/levelzero/levelzero_api.h"

namespace dieshot::levelzero {
namespace {

constexpr std::array errors{
    VENDOR_ERROR(ZE_RESULT_ERROR_DEVICE_LOST, Failed, Unspecified, "the device hung, was reset or was removed"),
    VENDOR_ERROR(ZE_RESULT_NOT_READY, Failed, Unspecified, "the work has not ended yet"),
    VENDOR_ERROR(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, Failed, Unspecified, "the driver ran out of memory"),
    VENDOR_ERROR(ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, Failed, OutOfMemory, "too little memory is free"),
    VENDOR_ERROR(ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, Unsupported, Unspecified,
                 "the driver cannot compile the kernel for this device"),
    VENDOR_ERROR(ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET, Failed, Unspecified, "the device needs a reset"),
    VENDOR_ERROR(ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE, Asleep, Unspecified, "the device is in a low-power state"),
    VENDOR_ERROR(ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS, Denied, NoPermission, "this user may not read it"),
    VENDOR_ERROR(ZE_RESULT_ERROR_NOT_AVAILABLE, Unsupported, Unspecified, "it is in use or was removed"),
    VENDOR_ERROR(ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE, Unsupported, Unspecified,
                 "a library or kernel feature that it needs is missing"),
    VENDOR_ERROR(ZE_RESULT_ERROR_UNINITIALIZED, Unsupported, Unspecified, "no driver has started for it"),
    VENDOR_ERROR(ZE_RESULT_ERROR_UNSUPPORTED_VERSION, Unsupported, Unspecified, "the driver is of another version"),
    VENDOR_ERROR(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, Unsupported, Unspecified,
                 "this device or driver does not offer it"),
    VENDOR_ERROR(ZE_RESULT_ERROR_INVALID_ARGUMENT, Failed, Unspecified, "the driver rejects the query"),
    VENDOR_ERROR(ZE_RESULT_ERROR_UNKNOWN, Failed, Unspecified, "the driver gives no cause"),
};

} // namespace

Api::Api(platform::SharedLibrary library) : VendorLibrary(library, errors) {}

std::expected<platform::SharedLibrary, Unavailable> loadLibrary(bool startsSysman)
{
    qputenv("ZES_ENABLE_SYSMAN", startsSysman ? "1" : "0");
    qputenv("ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE");
    return VendorLibrary::load({"libze_loader.so.1"});
}

} // namespace dieshot::levelzero
