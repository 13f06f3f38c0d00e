#include "core/model/backend_list.h"

#include "core/model/vendors.h"

namespace dieshot {

std::span<const BackendInfo> allBackends()
{
    static const QList<BackendInfo> all{
        {.name = "pci", .isLive = true},
        {.name = "host", .isLive = true},
        {.name = "nvml", .vendor = vendor::nvidia, .loadsVendorLibrary = true, .isLive = true},
        {.name = "cuda", .vendor = vendor::nvidia, .loadsVendorLibrary = true, .knowsPeers = true, .deepAfter = "nvml"},
        {.name = "amdgpu", .vendor = vendor::amd, .isLive = true},
        {.name = "hip", .vendor = vendor::amd, .loadsVendorLibrary = true, .knowsPeers = true, .deepAfter = "amdgpu"},
        {.name = "intelgpu", .vendor = vendor::intel, .isLive = true},
        {.name = "levelzero", .vendor = vendor::intel, .loadsVendorLibrary = true, .isLive = true, .knowsPeers = true},
        {.name = "opencl", .loadsVendorLibrary = true},
        {.name = "stack", .loadsVendorLibrary = true},
    };
    return all;
}

const BackendInfo* findBackend(const QString& name)
{
    const auto all = allBackends();
    const auto found = std::ranges::find(all, name, &BackendInfo::name);
    return found == all.end() ? nullptr : &*found;
}

QStringList backendNames()
{
    QStringList names;
    for (const BackendInfo& backend : allBackends())
        names << backend.name;
    return names;
}

} // namespace dieshot
