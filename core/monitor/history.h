#pragma once

#include "core/model/snapshot.h"
#include "core/monitor/history_row.h"

#include <chrono>
#include <deque>

namespace dieshot {

/// The charted readings of each device: the latest samples, half minutes for a day, and before those what
/// has been read from the disk. Its size is bounded. HistoryBuilder makes one of a recording's whole span. Times are
/// seconds since 1970.
class History
{
public:
    /// The samples of a stretch of time. One that is not known is a gap.
    struct Point : Statistic
    {
        double time = 0;
        /// Only the memory in use has them.
        Holders holders = {};
    };

    struct Throttling
    {
        double from = 0;
        double to = 0;
        QStringList reasons;
        /// Whether heat or a fault did it, and not merely the power limit.
        bool isAlarm = false;
    };

    /// A device that has been sampled within the last day, as it last was.
    struct DeviceInfo
    {
        QString id;
        DeviceKind kind = DeviceKind::Gpu;
        QString number;
        QString name;
    };

    /// A stretch of time, and the length that one point may stand for.
    struct View
    {
        double from = 0;
        double to = 0;
        double step = 1;
    };

    /// Rows in the order of their times, by their device's id. One without readings stands for a gap.
    using Past = QMap<QString, std::vector<HistoryRow>>;

    /// Samples that come less often leave gaps in the charts.
    static constexpr std::chrono::milliseconds slowestInterval{5000};
    static constexpr size_t keptSamples = 3600;
    static constexpr double keptSeconds = 24 * 3600;

    /// A smaller history for one of many hosts. It keeps only minutes of samples, and an hour in all.
    static History brief();

    /// Adds a sample for each device, and forgets the devices that have long been gone.
    void record(const Snapshot& snapshot, double time);
    /// Replaces what is known of the time before `sampledSince`.
    void setPast(const Past& past);

    /// The devices, in the order in which they were first seen.
    QList<DeviceInfo> devices() const;
    /// Whether the device has ever had a value for the key.
    bool has(const QString& deviceId, const Key& key) const;
    bool hasAny(const QString& deviceId) const;
    std::vector<Point> series(const QString& deviceId, const Key& key, View view) const;
    /// The reading of the last sample. It is not known where the device has missed that, or samples have been merged.
    Point current(const QString& deviceId, const Key& key) const;
    QList<Throttling> throttling(const QString& deviceId, View view) const;
    /// The time of the last sample; 0 before the first.
    double latest() const { return m_latest; }
    /// The time of the oldest sample that is in memory, leaving the past aside.
    double sampledSince() const;
    History narrowedTo(const QStringList& deviceIds) const;

private:
    friend class HistoryBuilder;

    /// A longer wait between two samples is a gap.
    static constexpr double longestSampleStep = 2.5 * std::chrono::duration<double>(slowestInterval).count();

    /// A row per time. A key gets its column with its first value.
    struct Table
    {
        struct Head
        {
            double time = 0;
            float halfLength = 0;
            /// A bit for each of `m_reasons`, and the highest where they are a problem.
            quint32 throttles = 0;
            Holders holders = {};
        };

        /// Rows further apart than this, as after a suspend, have a gap between them. It is infinite where each gap has
        /// a row of its own.
        double longestStep;
        size_t capacity = std::numeric_limits<size_t>::max();
        std::deque<Head> heads = {};
        /// By the place of their key among the charted ones.
        std::map<size_t, std::deque<Statistic>> columns = {};

        void append(const HistoryRow& row, quint32 throttles);
        void dropFrom(double time);
        /// The range of the rows of the view, and one more on each side.
        std::pair<size_t, size_t> rowsIn(View view, double before) const;
    };

    struct Track
    {
        DeviceInfo device;
        Table fine{longestSampleStep, keptSamples};
        Table coarse{75, 2880};
        Table past{qInf()};
        /// The half minute that has begun.
        HistoryRow open = {};

        /// The tables from the oldest on, each with the time at which the next one takes over.
        std::array<std::pair<const Table*, double>, 3> tables() const;
    };

    const Track* trackOf(const QString& deviceId) const;
    void append(Table& table, const HistoryRow& row);

    std::deque<Track> m_tracks;
    bool m_isBrief = false;
    QStringList m_reasons;
    double m_latest = 0;
};

/// The point nearest to `time`, unless that lies in a gap or more than `step` beyond the data.
const History::Point* pointAt(const std::vector<History::Point>& series, double time, double step);

} // namespace dieshot
