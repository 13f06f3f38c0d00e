#pragma once

#include "core/backends/common/vendor_library.h"

#include <level_zero/zes_api.h>

#include <vector>

namespace dieshot::levelzero {

inline const QString source = QStringLiteral("levelzero");

/// Debian 12's header predates Sysman's own start, so its functions are declared here.
using SysmanDriver = ze_driver_handle_t;
using SysmanInit = ze_result_t(uint32_t);
using SysmanDriverGet = ze_result_t(uint32_t*, SysmanDriver*);
using SysmanDeviceGet = ze_result_t(SysmanDriver, uint32_t*, zes_device_handle_t*);

struct Api : VendorLibrary
{
    explicit Api(platform::SharedLibrary library);

    VENDOR_FUNCTION(zeInit);
    VENDOR_FUNCTION(zeDriverGet);
    VENDOR_FUNCTION(zeDriverGetApiVersion);
    VENDOR_FUNCTION(zeDriverGetProperties);
    VENDOR_FUNCTION(zeDeviceGet);
    VENDOR_FUNCTION(zeDeviceGetSubDevices);
    VENDOR_FUNCTION(zeDeviceGetProperties);
    VENDOR_FUNCTION(zeDeviceGetComputeProperties);
    VENDOR_FUNCTION(zeDeviceGetModuleProperties);
    VENDOR_FUNCTION(zeDeviceGetMemoryProperties);
    VENDOR_FUNCTION(zeDeviceGetCacheProperties);
    VENDOR_FUNCTION(zeDeviceGetCommandQueueGroupProperties);
    VENDOR_FUNCTION(zeDevicePciGetPropertiesExt);
    VENDOR_FUNCTION(zeDeviceCanAccessPeer);

    VENDOR_FUNCTION(zeContextCreate);
    VENDOR_FUNCTION(zeMemAllocDevice);
    VENDOR_FUNCTION(zeMemAllocHost);
    VENDOR_FUNCTION(zeMemFree);
    VENDOR_FUNCTION(zeModuleCreate);
    VENDOR_FUNCTION(zeKernelCreate);
    VENDOR_FUNCTION(zeKernelSetGroupSize);
    VENDOR_FUNCTION(zeKernelSetArgumentValue);
    VENDOR_FUNCTION(zeCommandListCreateImmediate);
    VENDOR_FUNCTION(zeCommandListAppendLaunchKernel);
    VENDOR_FUNCTION(zeCommandListAppendMemoryCopy);
    VENDOR_FUNCTION(zeEventPoolCreate);
    VENDOR_FUNCTION(zeEventCreate);
    VENDOR_FUNCTION(zeEventQueryStatus);
    VENDOR_FUNCTION(zeEventHostSynchronize);
    VENDOR_FUNCTION(zeEventHostReset);
    VENDOR_FUNCTION(zeEventQueryKernelTimestamp);

    VendorFunction<SysmanInit> zesInit{*this, "zesInit"};
    VendorFunction<SysmanDriverGet> zesDriverGet{*this, "zesDriverGet"};
    VendorFunction<SysmanDeviceGet> zesDeviceGet{*this, "zesDeviceGet"};
    VENDOR_FUNCTION(zesDeviceGetProperties);
    VENDOR_FUNCTION(zesDevicePciGetProperties);
    VENDOR_FUNCTION(zesDevicePciGetStats);
    VENDOR_FUNCTION(zesDeviceEnumFrequencyDomains);
    VENDOR_FUNCTION(zesFrequencyGetProperties);
    VENDOR_FUNCTION(zesFrequencyGetState);
    VENDOR_FUNCTION(zesDeviceEnumPowerDomains);
    VENDOR_FUNCTION(zesPowerGetProperties);
    VENDOR_FUNCTION(zesPowerGetEnergyCounter);
    VENDOR_FUNCTION(zesPowerGetLimits);
    VENDOR_FUNCTION(zesDeviceEnumTemperatureSensors);
    VENDOR_FUNCTION(zesTemperatureGetProperties);
    VENDOR_FUNCTION(zesTemperatureGetState);
    VENDOR_FUNCTION(zesDeviceEnumMemoryModules);
    VENDOR_FUNCTION(zesMemoryGetProperties);
    VENDOR_FUNCTION(zesMemoryGetState);
    VENDOR_FUNCTION(zesMemoryGetBandwidth);
    VENDOR_FUNCTION(zesDeviceEnumEngineGroups);
    VENDOR_FUNCTION(zesEngineGetProperties);
    VENDOR_FUNCTION(zesEngineGetActivity);
    VENDOR_FUNCTION(zesDeviceEnumFabricPorts);
    VENDOR_FUNCTION(zesFabricPortGetProperties);
    VENDOR_FUNCTION(zesFabricPortGetState);
};

/// Loads the library so that it lists cards with their tiles below them, as Sysman does. `startsSysman` asks for
/// Sysman's older way to start, which is together with the core API.
std::expected<platform::SharedLibrary, Unavailable> loadLibrary(bool startsSysman);

/// A zeroed struct that states its type, as every call requires.
template<class Struct, class Type>
Struct typed(Type type, void* extension = nullptr)
{
    Struct blank{}; // NOLINT(bugprone-invalid-enum-default-initialization): the driver overwrites it.
    blank.stype = type;
    blank.pNext = extension;
    return blank;
}

/// For the functions that are asked for a count first, and then fill that many copies of `blank`.
template<class Item, class Function, class... Inputs>
Maybe<std::vector<Item>> enumerate(const Function& function, const Item& blank, Inputs... inputs)
{
    uint32_t count = 0;
    Maybe<void> called = function(inputs..., &count, nullptr);
    std::vector<Item> items(called ? count : 0, blank);
    if (!items.empty())
        called = function(inputs..., &count, items.data());
    if (!called)
        return std::unexpected(called.error());
    items.resize(std::min<size_t>(count, items.size()));
    return items;
}

template<size_t size>
Maybe<QString> fixedText(const char (&letters)[size])
{
    return driverText({letters, static_cast<qsizetype>(qstrnlen(letters, size))});
}

} // namespace dieshot::levelzero
