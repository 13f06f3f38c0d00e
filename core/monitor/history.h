#pragma once

#include "core/model/snapshot.h"

#include <QHash>

#include <deque>

namespace dieshot {

struct MemorySample
{
    /// Seconds since 1970.
    double time = 0;
    /// In bytes; unset where the reading was missing.
    std::optional<double> used;
    std::optional<double> reserved;
    std::optional<double> total;
};

/// The recent memory readings of each device. Its size is bounded.
class History
{
public:
    using Samples = std::deque<MemorySample>;

    static constexpr size_t capacity = 3600;
    /// Samples further apart than this, as after a suspend, have a gap between them.
    static constexpr double longestStepSeconds = 5;

    /// Adds a sample for each device, and forgets the devices that have long been gone.
    void record(const Snapshot& snapshot, double time);
    const Samples& of(const QString& deviceId) const;

private:
    QHash<QString, Samples> m_samples;
};

} // namespace dieshot
