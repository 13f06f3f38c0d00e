#pragma once

#include "core/backends/opencl/opencl_api.h"

namespace dieshot::opencl {

/// One platform's view of one device.
class View
{
public:
    View(const Api& api, cl_platform_id platform, cl_device_id device)
        : m_api(&api), m_platform(platform), m_device(device)
    {
    }

    bool isOfType(cl_device_type type) const;
    std::optional<QString> vendor() const;
    Maybe<QString> name() const;
    /// Through whichever extension the platform has for it.
    std::optional<PciAddress> pciAddress() const;
    Maybe<QString> uuid() const;

    /// Everything as the platform states it, under `opencl.` keys.
    void readOwnTerms(const Recorder& out) const;
    /// The part of it that means the same as other sources' readings of a GPU.
    void readSharedTerms(const Recorder& out) const;

private:
    const Api* m_api;
    cl_platform_id m_platform;
    cl_device_id m_device;
};

} // namespace dieshot::opencl
