#pragma once

#include "core/backends/common/vendor_library.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

#include <vector>

namespace dieshot::opencl {

template<class Signature>
class Creator;

/// For the functions that return an object, and their status through their last parameter.
template<class Object, class... Parameters>
class Creator<Object(Parameters...)>
{
public:
    Creator(const VendorLibrary& library, const char* name) : m_library(&library), m_name(name) {}

    template<class... Inputs>
    Maybe<Object> operator()(Inputs... inputs) const
    {
        auto* function = reinterpret_cast<Object (*)(Parameters...)>(m_library->symbol(m_name));
        if (!function)
            return VendorLibrary::lacks(m_name);
        const platform::CallMarker marker(m_name);
        cl_int status = CL_SUCCESS;
        const Object object = function(inputs..., &status);
        const Maybe<void> called = m_library->check(m_name, status);
        return called ? Maybe<Object>(object) : std::unexpected(called.error());
    }

private:
    const VendorLibrary* m_library;
    const char* m_name;
};

#define OPENCL_CREATOR(name)                                                                                           \
    Creator<decltype(::name)> name                                                                                     \
    {                                                                                                                  \
        *this, #name                                                                                                   \
    }

struct Api : VendorLibrary
{
    explicit Api(platform::SharedLibrary library);

    VENDOR_FUNCTION(clGetPlatformIDs);
    VENDOR_FUNCTION(clGetPlatformInfo);
    VENDOR_FUNCTION(clGetDeviceIDs);
    VENDOR_FUNCTION(clGetDeviceInfo);

    OPENCL_CREATOR(clCreateContext);
    OPENCL_CREATOR(clCreateCommandQueue);
    OPENCL_CREATOR(clCreateBuffer);
    OPENCL_CREATOR(clCreateProgramWithSource);
    OPENCL_CREATOR(clCreateKernel);
    OPENCL_CREATOR(clEnqueueMapBuffer);
    VENDOR_FUNCTION(clBuildProgram);
    VENDOR_FUNCTION(clGetProgramBuildInfo);
    VENDOR_FUNCTION(clSetKernelArg);
    VENDOR_FUNCTION(clEnqueueNDRangeKernel);
    VENDOR_FUNCTION(clEnqueueReadBuffer);
    VENDOR_FUNCTION(clEnqueueWriteBuffer);
    VENDOR_FUNCTION(clEnqueueCopyBuffer);
    VENDOR_FUNCTION(clEnqueueUnmapMemObject);
    VENDOR_FUNCTION(clFlush);
    VENDOR_FUNCTION(clWaitForEvents);
    VENDOR_FUNCTION(clGetEventInfo);
    VENDOR_FUNCTION(clGetEventProfilingInfo);
    VENDOR_FUNCTION(clReleaseEvent);
    VENDOR_FUNCTION(clReleaseMemObject);

    Maybe<std::vector<cl_platform_id>> platforms() const;
    Maybe<std::vector<cl_device_id>> devices(cl_platform_id platform) const;
    Maybe<QString> text(cl_platform_id platform, cl_platform_info what) const;
    Maybe<QString> text(cl_device_id device, cl_device_info what) const;
    Maybe<QString> buildLog(cl_program program, cl_device_id device) const;

    template<class T>
    Maybe<T> info(cl_device_id device, cl_device_info what) const
    {
        T value{};
        if (const Maybe<void> called = clGetDeviceInfo(device, what, sizeof(value), &value, nullptr); !called)
            return std::unexpected(called.error());
        return value;
    }
};

std::expected<platform::SharedLibrary, Unavailable> loadLibrary();

/// A device's `opencl.index`, such as "1:0": the platform's number, and the device's within it.
QString deviceIndex(size_t platformNumber, int deviceNumber);

} // namespace dieshot::opencl
