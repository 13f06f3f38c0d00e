#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// The benchmarks to run on one device.
struct BenchmarkJob
{
    Device device;
    QStringList ids;
    QString via;
    /// What the backend knows the device by, or why it cannot run there.
    Maybe<QString> identity;
    QStringList warnings;

    /// The outcome with its device, unit and peak, and with a warning if it cannot be right.
    BenchmarkResult result(const QString& id, const Maybe<Measurement>& outcome) const;
};

/// Whether a backend can run kernels on the device, or would after waking it.
bool canRunKernels(const Device& device);

/// A device that someone is computing on is left alone unless `force`, and then its results are flagged.
BenchmarkJob planBenchmarks(const Device& device, const QStringList& ids, bool force);

} // namespace dieshot
