#pragma once

#include "core/backends/common/pci_function.h"
#include "core/cards/driver_log.h"
#include "core/platform/device_files.h"

namespace dieshot {

/// What the drivers have written to the kernel's log, by card.
class LiveDriverLog
{
public:
    explicit LiveDriverLog(const SysFolder& sysfs);

    void read(const Recorder& out, const PciFunction& gpu);

private:
    platform::KernelLog m_kernelLog;
    DriverLog m_log;
};

} // namespace dieshot
