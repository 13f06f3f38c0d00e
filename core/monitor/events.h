#pragma once

#include "core/health/finding.h"
#include "core/monitor/alerts.h"

namespace dieshot {

/// Tells when a job ends, a card becomes free, or memory is held without load. A card that does not answer gives no
/// event, since nothing is known of it. Times are seconds since 1970.
class UseEvents
{
public:
    /// The jobs of a series follow each other within seconds.
    static constexpr double secondsUntilFree = 10;
    /// Loading data or saving a checkpoint leaves a card idle for minutes.
    static constexpr double secondsUntilHeldIdle = 600;

    QList<Alert> take(const Snapshot& snapshot, double time);

private:
    struct Job
    {
        Process process;
        /// Its peak on each device, by the device's id.
        QMap<QString, double> peaks = {};
    };

    struct Card
    {
        bool wasTaken = false;
        double secondsFree = 0;
        double secondsHeldIdle = 0;
    };

    QList<Job> takeEndedJobs(const Snapshot& snapshot);
    std::optional<Alert> eventOf(const Device& device, double time, double elapsed);

    QMap<qint64, Job> m_jobs;
    QMap<QString, Card> m_cards;
    double m_lastTime = 0;
};

/// Tells when a warning or a failure appears. The findings of the first sample raise no alert.
class FindingEvents
{
public:
    QList<Alert> take(const health::Findings& findings, const Snapshot& snapshot, double time);

private:
    /// When each was last there, by its rule, device and severity.
    std::optional<QMap<QString, double>> m_lastSeen;
};

} // namespace dieshot
