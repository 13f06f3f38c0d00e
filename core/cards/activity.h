#pragma once

#include "core/model/device.h"

/// Whether a device is in use. The window, the inventory and the benchmarks all go by this.
namespace dieshot {

enum class Activity {
    Unknown,
    Free,
    Held, ///< A program has a context or much memory on the device, but gives it no work just now.
    Working,
};

Activity activityOf(const Device& device);

/// Whether it is somebody's work, and not the desktop. A simulator or a renderer draws too, but holds far more memory.
bool isJobOn(const Device& device, const Process& process);
bool hasJob(const Device& device);
/// Whether more of its memory is in use than a desktop takes: a tenth, or up to a fifth where the desktop is seen to
/// hold it.
bool holdsMuchMemory(const Device& device);

/// The processes that a benchmark would disturb, such as "python (pid 42)"; empty if there are none. A desktop does not
/// count.
QString computingProcesses(const Device& device);

/// The reason for leaving a device to those `users`.
Missing inUseBy(const QString& users);

} // namespace dieshot
