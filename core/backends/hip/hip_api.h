#pragma once

#include "core/backends/common/vendor_library.h"
#include "core/backends/hip/hip_types.h"

namespace dieshot::hip {

struct Api : VendorLibrary
{
    explicit Api(platform::SharedLibrary library);

#define HIP_FUNCTION(name, ...) VendorFunction<Status(__VA_ARGS__)> name{*this, #name};
#include "core/backends/hip/hip_functions.def"
#undef HIP_FUNCTION

    /// The newest layout of the properties that this library has, and the function that fills it.
    Layout layout = symbol(rocm6.symbol) ? rocm6 : rocm5;
    VendorFunction<Status(PropertyBytes*, int)> getProperties{*this, layout.symbol};

    /// Such as "6.3.42134"; empty if it does not tell. It needs no device.
    QString version() const;

    /// The device's address as the runtime states it: a partition's number stands in for the function.
    std::optional<PciAddress> pciAddress(int device) const;

    /// The index of the device at this address. Throws ComputeError.
    int find(const QString& address) const;
    /// The free memory of the current device. Asking creates a context on it.
    Maybe<size_t> freeBytes() const;
};

/// Loads the first of `runtimeCandidates` that works, without starting it.
std::expected<std::unique_ptr<Api>, Unavailable> load();

/// Loads and starts it, for work that needs a context. Throws ComputeError.
std::unique_ptr<Api> startOrThrow();

} // namespace dieshot::hip
