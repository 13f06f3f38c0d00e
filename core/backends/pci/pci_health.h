#pragma once

#include "core/backends/common/pci_function.h"
#include "core/model/properties.h"

/// What the kernel tells of a card's surroundings. The dev folder is the one beside sysfs.
namespace dieshot {

void readNodeAccess(const Recorder& out, const PciFunction& gpu, const SysFolder& sysfs);

/// The IOMMU and ACS, which decide how cards reach each other's memory.
void readIsolation(const Recorder& out, const PciFunction& gpu, const SysFolder& sysfs);

/// Whether the card is in a laptop, and what NVIDIA's driver needs of the system.
void readSurroundings(const Recorder& out, const PciFunction& gpu, const SysFolder& sysfs);

/// Whether this is a container, and whether the kernel wants its modules signed.
void readRestrictions(const Recorder& host, const SysFolder& sysfs);

} // namespace dieshot
