#pragma once

#include "core/model/snapshot.h"

/// Which devices are measured when the user names none, the same for the terminal and the window.
namespace dieshot {

struct DeviceChoice
{
    QStringList measured;
    /// The GPUs that are left out because they cannot run kernels.
    QStringList passedOver = {};
};

/// Every GPU and slice that can run kernels. Where none can, every card of the three vendors, so that each gets its
/// reason; and where there is no such card, the CPU.
DeviceChoice chooseDevicesToMeasure(const Snapshot& snapshot, const QString& via = {});

/// The ids that `doctor` puts under load: the chosen devices except the CPU. With a `cardId`, only that card or its
/// slices.
QStringList devicesToTestUnderLoad(const Snapshot& snapshot, const QString& cardId = {});

} // namespace dieshot
