#pragma once

#include "core/backends/common/vendor_library.h"
#include "core/backends/nvml/nvml_types.h"

namespace dieshot::nvml {

struct Api : VendorLibrary
{
    explicit Api(platform::SharedLibrary library);

#define NVML_FUNCTION(name, ...) VendorFunction<Status(__VA_ARGS__)> name{*this, #name};
#include "core/backends/nvml/nvml_functions.def"
#undef NVML_FUNCTION
};

/// Loads and initialises NVML, which by its contract touches no card yet.
std::expected<std::unique_ptr<Api>, Unavailable> start(const QString& sysfs);

/// Unset for a GPU outside the PCI bus.
std::optional<PciAddress> addressIn(const PciInfo& info);

inline bool is(const Missing& error, Status status)
{
    return error.cause.code == static_cast<int>(status);
}

} // namespace dieshot::nvml
