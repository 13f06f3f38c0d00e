#pragma once

#include "core/model/properties.h"
#include "core/model/units.h"

#include <span>

namespace dieshot {

/// A further case of a benchmark, measured in the same run as its headline.
struct BenchmarkCase
{
    QString name;
    double value = 0;
    /// Cases with one name and several sizes make a curve.
    std::optional<qint64> bytes = {};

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
    /// The instruction whose rate this is, where the choice matters.
    QString instruction = {};
    /// The plateaus of a latency ladder, each with the largest size that it holds.
    QList<BenchmarkCase> levels = {};
    /// Clocks, power, heat and throttle reasons while the kernel ran.
    Properties conditions = {};
    /// Notes on the run, such as why a case is missing.
    QStringList remarks = {};
    /// The clock during the samples, where the kernel counted its cycles.
    std::optional<double> countedClock = {};

    bool operator==(const Measurement&) const = default;
};

/// A stretch of a burn-in. The readings are in base units, and unset where the card gives none.
struct TimelinePoint
{
    /// The time since the start.
    double seconds = 0;
    double rate = 0;
    std::optional<double> clock = {};
    std::optional<double> power = {};
    std::optional<double> temperature = {};
    QStringList throttleReasons = {};

    bool operator==(const TimelinePoint&) const = default;
};

enum class Verdict { Normal, Low, AboveLimit };

template<>
struct Names<Verdict>
{
    static constexpr std::array all{"normal", "low", "above_limit"};
};

/// One benchmark on one device through one backend.
struct BenchmarkResult
{
    QString device;
    QString id;
    QString via;
    Unit unit = Unit::BytesPerSecond;
    Maybe<Measurement> outcome = {};
    /// The limit in the circumstances of the run.
    std::optional<double> peak = {};
    /// Reasons to distrust the figure, or the card.
    QStringList warnings = {};
    /// The course of a burn-in, also of one that broke down.
    QList<TimelinePoint> timeline = {};
    /// Whether it was measured, with `--force`, while someone else was computing on the device.
    bool wasInUse = false;

    // The rest, like `peak`, follows from the measurement and the card; see core/cards/verdicts.h.
    /// For a test that follows the compute units' clock: the clock that it ran at.
    std::optional<double> clock = {};
    /// Whether its instruction reaches only a part of the card's rate, so that the figure is compared with nothing.
    bool isLegacy = false;
    std::optional<Verdict> workVerdict = {};
    std::optional<Verdict> clockVerdict = {};
    /// What the limit and the verdicts rest on, where that is not the usual.
    QStringList verdictNotes = {};

    /// Measured, and with the right output; only such a result is charted.
    bool isTrustworthy() const { return outcome && outcome->verified && outcome->value > 0; }
    std::optional<double> shareOfPeak() const;
    /// The verdict on the work, unless the clock alone is low.
    std::optional<Verdict> verdict() const;
    /// A latency in cycles of the clock that it was measured at, if that is known.
    std::optional<double> inCycles(double seconds) const;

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
    /// The property that holds this benchmark's theoretical limit; empty if there is none.
    Key peakKey;
    QString help;

    /// Whether a burn-in can repeat it.
    bool canBeSustained() const;
};

/// Every benchmark, in the order in which the suite runs.
std::span<const BenchmarkInfo> benchmarkCatalog();
QStringList benchmarkIds();

/// A burn-in's id is this prefix plus the id of the benchmark that it repeats.
inline const QString burnInPrefix = QStringLiteral("burn_in.");

/// The test of free memory with patterns. It is no benchmark of the suite: its value is the bytes that it tested.
inline const QString memoryCheckId = QStringLiteral("check.memory");

/// For a burn-in's id, returns the benchmark that it repeats. Null for an unknown id.
const BenchmarkInfo* findBenchmark(const QString& id);

/// Returns the id itself for a benchmark that this release does not know.
QString benchmarkLabel(const QString& id);

} // namespace dieshot
