#pragma once

#include "core/model/device.h"

namespace dieshot {

/// How a worker reaches a device to create a context on it.
struct Route
{
    QString backend;
    /// What that backend knows the device by.
    QString identity;

    bool operator==(const Route&) const = default;
};

/// Or why that backend cannot reach it. A sleeping card has a route if it would have one awake.
Maybe<Route> routeVia(const Device& device, const QString& backend);

/// The runtime of the device's maker: `cuda`, `hip`, `levelzero`, or for the CPU `host`. `opencl` for all others.
QString nativeBackendOf(const Device& device);

/// Who is computing on the device, such as "python (pid 42)"; empty if nobody is.
QString computingProcesses(const Device& device);

/// The reason for leaving a device to those `users`.
Missing inUseBy(const QString& users);

} // namespace dieshot
