#pragma once

#include "core/cards/driver_log.h"
#include "core/health/rule.h"

/// The causes that the machine itself states for a card without a working driver.
namespace dieshot::health {

/// The failure that the first of those events in the kernel's log stands for. Unset where none is logged, and where the
/// card answers, since its driver has then started after all.
Judgement loggedCause(const CheckedDevice& checked, std::initializer_list<DriverEvent> events);

/// The failure of a card that is known to have no kernel driver, as `evidence` says.
Outcome withoutAKernelDriver(const CheckedDevice& checked, const QString& evidence);

/// Such as "NVIDIA's driver of the 580 branch, the last for this card".
QString suitableDriver(const CheckedDevice& checked);

/// Says where the kernel's log, which may tell why, can be had.
QString adviceToReadTheLog(const CheckedDevice& checked);

} // namespace dieshot::health
