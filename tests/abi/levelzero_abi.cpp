// Holds what we declare ourselves, because Debian 12's headers lack it, against newer ones. NewerHeaders compiles it.
#include "core/backends/levelzero/dpas.cpp" // Its declarations are local to it.
#include "tests/abi/abi_check.h"

#include <level_zero/ze_intel_gpu.h>

using namespace dieshot::levelzero;

static_assert(std::is_same_v<SysmanDriver, zes_driver_handle_t>);
static_assert(std::is_same_v<SysmanInit, decltype(zesInit)>);
static_assert(std::is_same_v<SysmanDriverGet, decltype(zesDriverGet)>);
static_assert(std::is_same_v<SysmanDeviceGet, decltype(zesDeviceGet)>);

// core/record/pseudonyms.cpp finds the identifiers at these offsets.
static_assert(offsetof(ze_driver_properties_t, uuid) == 16);
static_assert(offsetof(ze_device_properties_t, uuid) == 96);
static_assert(offsetof(zes_device_properties_t, core.uuid) == 112);
static_assert(offsetof(zes_device_properties_t, serialNumber) == 388);
static_assert(offsetof(zes_device_properties_t, boardNumber) == 452);

SAME_TYPE(DotProducts, ze_intel_device_module_dp_exp_properties_t)
SAME_FIELD(DotProducts, stype, stype)
SAME_FIELD(DotProducts, next, pNext)
SAME_FIELD(DotProducts, flags, flags)
static_assert(proof::sameValue(DotProducts().stype, ZE_STRUCTURE_INTEL_DEVICE_MODULE_DP_EXP_PROPERTIES));
static_assert(proof::sameValue(DotProducts::dpasFlag, ZE_INTEL_DEVICE_MODULE_EXP_FLAG_DPAS));
