#pragma once

#include "core/model/snapshot.h"
#include "core/probe/route.h"

namespace dieshot {

/// What a person asks for.
struct BenchmarkOptions
{
    /// The benchmarks to run; empty for all.
    QStringList ids = {};
    /// Empty for the device's own runtime, or else OpenCL.
    QString via = {};
    bool isFull = false;
    /// Measure a card that someone is computing on too, and flag its results.
    bool force = false;
    /// Above 0 for a burn-in, whose load is the first of `ids`, or else the heaviest that the device has.
    double burnInSeconds = 0;

    /// The load under which `doctor` looks at a card.
    static BenchmarkOptions forCheckup(bool force);

    /// False for a burn-in whose `ids` are not a single load that can be sustained.
    bool hasOneLoad() const;

    bool operator==(const BenchmarkOptions&) const = default;
};

/// The benchmarks to run on one device.
struct BenchmarkJob
{
    Device device;
    /// The device itself, or a partition's card.
    Device card;
    QStringList ids;
    /// The backend that is tried first.
    QString via;
    /// The ways to the device, of which a later one serves if an earlier one cannot run our kernels; or why there is
    /// none.
    Maybe<QList<Route>> routes;
    BenchmarkOptions options = {};
    /// See protocol::Measure.
    Properties facts = {};
    QMap<QString, QString> peers = {};
    /// Who was computing on the device, where `force` has let the job go ahead.
    QString users = {};
    /// What each of its results warns of.
    QStringList warnings = {};
    /// Each peer's key in `peers`, by its device id.
    QMap<QString, QString> peerNames = {};

    /// Refuses the job, or with `force` flags it, if the snapshot shows someone computing on the device. A peer on
    /// which someone computes is dropped in either case.
    void refuseIfInUse(const Snapshot& snapshot);
    /// The outcome with its device, unit, limit and verdict, and with a warning for what is wrong with it.
    BenchmarkResult result(const QString& id, const QString& backend, const Maybe<Measurement>& outcome,
                           const QList<TimelinePoint>& timeline = {}) const;
};

/// Whether a backend can run kernels on the device, or would after waking it.
bool canRunKernels(const Device& device, const QString& via = {});

/// `device` is one of the snapshot's.
BenchmarkJob planBenchmarks(const Snapshot& snapshot, const Device& device, const BenchmarkOptions& options);

} // namespace dieshot
