#pragma once

#include "core/backends/common/hwmon.h"
#include "core/model/properties.h"

/// The files of the amdgpu kernel driver in a card's PCI folder. Many of them wake a suspended card.
namespace dieshot::amdgpu {

void readFacts(const Recorder& out, const SysFolder& card, const Hwmon& sensors);
void readState(const Recorder& out, const SysFolder& card, const Hwmon& sensors);
void readErrorCounters(const Recorder& out, const SysFolder& card);

} // namespace dieshot::amdgpu
