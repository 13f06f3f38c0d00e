#pragma once

#include "core/backends/common/pci_function.h"
#include "core/model/properties.h"

namespace dieshot {

/// Records the link between a card and its slot. Reading it wakes a suspended card, so such a card's
/// link is recorded as asleep unless `mayWake`.
void readPcieLink(const Recorder& out, const PciFunction& gpu, bool mayWake);

} // namespace dieshot
