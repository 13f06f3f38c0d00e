#pragma once

#include "core/backends/common/pci_function.h"
#include "core/backends/common/vendor_library.h"

/// What the NVML and the CUDA backend have in common.
namespace dieshot::nvidia {

/// 13000 is "13.0".
QString cudaVersionText(int encoded);

/// Unset for the all-zero address that GPUs outside the PCI bus report.
std::optional<PciAddress> realAddress(const QString& busId);
/// Whether a runtime's device of that name is a MIG slice, as in "NVIDIA H100 MIG 1g.10gb".
bool isSliceName(const QString& name);

/// The start of a runtime's report on a MIG slice of the card that is being read.
Device sliceView();

/// Records the ids from two words that each hold an id above its vendor's.
void recordPciIds(const Recorder& out, quint32 deviceAndVendor, quint32 subsystemAndVendor);

/// The loaded module's release as /proc states it, which a container may show without the module's folder in sysfs.
/// Unset for a copy of sysfs, which is another machine's.
std::optional<QString> releaseInProc(const SysFolder& sysfs);

Unavailable stubFound(const VendorLibrary& library, const Missing& error);
/// Names the version of the loaded kernel module and of the library, and what to do.
Unavailable versionMismatch(const VendorLibrary& library, const Missing& error, const SysFolder& sysfs,
                            const Maybe<QString>& statedVersion);

} // namespace dieshot::nvidia
