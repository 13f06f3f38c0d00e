#pragma once

#include "core/backends/common/sys_folder.h"
#include "core/model/properties.h"

#include <functional>

namespace dieshot {

/// A quick way to the clocks, power, heat and throttle reasons of the card that `facts` describe, for a benchmark's
/// worker to use while its kernel runs. It gives nothing for a card without such sensors.
std::function<Properties()> openSensors(const Properties& facts, const SysFolder& sysfs);

/// Restricts this process to the CPUs of the card's NUMA node, so that its host memory is allocated there too.
void moveBeside(const Properties& facts, const SysFolder& sysfs);

} // namespace dieshot
