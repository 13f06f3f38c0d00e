#include "core/backends/opencl/opencl_api.h"

namespace dieshot::opencl {
namespace {

constexpr std::array errors{
    VENDOR_ERROR(CL_DEVICE_NOT_FOUND, Unsupported, Unspecified, "the platform has no device"),
    VENDOR_ERROR(CL_DEVICE_NOT_AVAILABLE, Denied, Unspecified,
                 "the compute mode prohibits it, or another program has the device to itself"),
    VENDOR_ERROR(CL_COMPILER_NOT_AVAILABLE, Unsupported, Unspecified, "the platform has no compiler"),
    VENDOR_ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE, Failed, OutOfMemory, "too little memory is free"),
    VENDOR_ERROR(CL_BUILD_PROGRAM_FAILURE, Failed, Unspecified, "the platform cannot compile dieshot's kernels"),
    VENDOR_ERROR(CL_INVALID_WORK_GROUP_SIZE, Unsupported, Unspecified, "the device cannot run groups of this size"),
    VENDOR_ERROR(CL_OUT_OF_RESOURCES, Failed, Unspecified, "the device is out of resources"),
    VENDOR_ERROR(CL_OUT_OF_HOST_MEMORY, Failed, Unspecified, "the runtime ran out of memory"),
    VENDOR_ERROR(CL_INVALID_VALUE, Unsupported, Unspecified, "this platform does not support the query"),
    VENDOR_ERROR(CL_INVALID_PLATFORM, Failed, Unspecified, "the platform is not valid"),
    VENDOR_ERROR(CL_INVALID_DEVICE, Failed, Unspecified, "the device is not valid"),
    VENDOR_ERROR(CL_PLATFORM_NOT_FOUND_KHR, Unsupported, Unspecified,
                 "no OpenCL platform is installed or has a device"),
};

/// OpenCL is asked for the size first, and then for the content.
template<class Item, class Size, class Call>
Maybe<std::vector<Item>> sized(Call call)
{
    Size size = 0;
    Maybe<void> called = call(Size{0}, static_cast<Item*>(nullptr), &size);
    std::vector<Item> items(called ? size : 0);
    if (!items.empty())
        called = call(size, items.data(), static_cast<Size*>(nullptr));
    return called ? Maybe<std::vector<Item>>(items) : std::unexpected(called.error());
}

template<class Function, class Object>
Maybe<QString> textOf(const Function& function, Object object, cl_uint what)
{
    auto letters = sized<char, size_t>([&](auto... rest) { return function(object, what, rest...); });
    if (!letters)
        return std::unexpected(letters.error());
    letters->push_back('\0');
    return driverText(letters->data());
}

} // namespace

Api::Api(platform::SharedLibrary library) : VendorLibrary(library, errors) {}

Maybe<std::vector<cl_platform_id>> Api::platforms() const
{
    return sized<cl_platform_id, cl_uint>(std::cref(clGetPlatformIDs));
}

Maybe<std::vector<cl_device_id>> Api::devices(cl_platform_id platform) const
{
    return sized<cl_device_id, cl_uint>(
        [&](auto... rest) { return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, rest...); });
}

Maybe<QString> Api::text(cl_platform_id platform, cl_platform_info what) const
{
    return textOf(clGetPlatformInfo, platform, what);
}

Maybe<QString> Api::text(cl_device_id device, cl_device_info what) const
{
    return textOf(clGetDeviceInfo, device, what);
}

Maybe<QString> Api::buildLog(cl_program program, cl_device_id device) const
{
    return textOf([&](cl_program, auto... rest) { return clGetProgramBuildInfo(program, device, rest...); }, program,
                  CL_PROGRAM_BUILD_LOG);
}

std::expected<platform::SharedLibrary, Unavailable> loadLibrary()
{
    return VendorLibrary::load({"libOpenCL.so.1"});
}

QString deviceIndex(size_t platformNumber, int deviceNumber)
{
    return QString("%1:%2").arg(platformNumber).arg(deviceNumber);
}

} // namespace dieshot::opencl
