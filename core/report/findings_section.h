#pragma once

#include "core/monitor/recording.h"
#include "core/present/findings.h"
#include "core/report/templates.h"

namespace dieshot {

/// The verdict and the findings. A warning or failure gets the charts of the first machine's recording that bear on it.
templates::Data findingsData(const QList<health::Checkup>& machines, const Recording& recording, bool isLab);

} // namespace dieshot
