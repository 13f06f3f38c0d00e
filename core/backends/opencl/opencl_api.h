#pragma once

#include "core/backends/common/vendor_library.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <vector>

namespace dieshot::opencl {

struct Api : VendorLibrary
{
    explicit Api(platform::SharedLibrary library);

    VENDOR_FUNCTION(clGetPlatformIDs);
    VENDOR_FUNCTION(clGetPlatformInfo);
    VENDOR_FUNCTION(clGetDeviceIDs);
    VENDOR_FUNCTION(clGetDeviceInfo);

    Called<std::vector<cl_platform_id>> platforms() const;
    Called<std::vector<cl_device_id>> devices(cl_platform_id platform) const;
    Maybe<QString> text(cl_platform_id platform, cl_platform_info what) const;
    Maybe<QString> text(cl_device_id device, cl_device_info what) const;

    template<class T>
    Called<T> info(cl_device_id device, cl_device_info what) const
    {
        T value{};
        if (const Called<> called = clGetDeviceInfo(device, what, sizeof(value), &value, nullptr); !called)
            return std::unexpected(called.error());
        return value;
    }
};

} // namespace dieshot::opencl
