#pragma once

#include "core/monitor/history.h"
#include "core/probe/prober.h"

namespace dieshot {

/// This machine, kept up to date: probed once, then sampled at a steady pace.
class LiveMachine : public QObject
{
    Q_OBJECT

public:
    explicit LiveMachine(ProbeOptions options, std::chrono::milliseconds interval = std::chrono::seconds(1));

    /// Probes from scratch. What is known stays in view until the new answers are in.
    void refresh(bool deep);
    void sampleNow();

    bool isProbing() const { return !m_prober || !m_prober->hasFinished(); }
    const Snapshot& snapshot() const { return m_snapshot; }
    const History& history() const { return m_history; }

Q_SIGNALS:
    void changed();

private:
    void publish();
    void recordSample();

    ProbeOptions m_options;
    std::unique_ptr<Prober> m_prober;
    Snapshot m_snapshot;
    History m_history;
    QTimer m_pace;
    QTimer m_publishSoon;
    bool m_holdsOldView = false;
};

} // namespace dieshot
