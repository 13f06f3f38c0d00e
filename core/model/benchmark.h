#pragma once

#include "core/model/units.h"

#include <span>

namespace dieshot {

/// A further case of a benchmark, measured in the same run as its headline.
struct BenchmarkCase
{
    QString name;
    double value = 0;

    bool operator==(const BenchmarkCase&) const = default;
};

struct Measurement
{
    /// The median of `samples`.
    double value = 0;
    QList<double> samples = {};
    /// Whether the kernel's output matched the host's.
    bool verified = false;
    /// Data, sizes and launch shape, in words.
    QString method = {};
    QList<BenchmarkCase> series = {};

    bool operator==(const Measurement&) const = default;
};

/// One benchmark on one device through one backend.
struct BenchmarkResult
{
    QString device;
    QString id;
    QString via;
    Unit unit = Unit::BytesPerSecond;
    Maybe<Measurement> outcome = {};
    std::optional<double> peak = {};
    /// Reasons to distrust the figure.
    QStringList warnings = {};

    /// Measured, and with the right output; only such a result is charted.
    bool isTrustworthy() const { return outcome && outcome->verified && outcome->value > 0; }
    std::optional<double> shareOfPeak() const;
    bool isSameTestAs(const BenchmarkResult& other) const
    {
        return device == other.device && id == other.id && via == other.via;
    }
    bool operator==(const BenchmarkResult&) const = default;
};

double median(QList<double> samples);
/// The standard deviation over the mean; needs two samples.
std::optional<double> spread(const QList<double>& samples);
/// The fastest sample: the largest rate or the shortest time.
std::optional<double> best(const QList<double>& samples, Unit unit);

struct BenchmarkInfo
{
    QString id;
    QString label;
    Unit unit;
    /// The property that holds this benchmark's theoretical limit.
    QString peakKey;
    QString help;
};

/// Every benchmark, in the order in which the suite runs.
std::span<const BenchmarkInfo> benchmarkCatalog();
const BenchmarkInfo* findBenchmark(const QString& id);
QStringList benchmarkIds();
/// The id itself for a benchmark that this release does not know.
QString benchmarkLabel(const QString& id);

} // namespace dieshot
