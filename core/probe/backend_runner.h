#pragma once

#include "core/model/backend_list.h"
#include "core/probe/findings.h"
#include "core/probe/worker.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>

#include <list>

namespace dieshot {

/// Reads all of one backend's cards, once or again and again.
///
/// One worker reads every card in turn. When it stalls or dies on a card, that card keeps the worker's
/// lane to itself and a new lane takes the others, so a faulty card costs only its own data. Each lane has
/// at most one request in flight, and restarts a dead worker with a growing delay.
/// Questions about two cards come last, and only once each card has answered for itself.
class BackendRunner : public QObject
{
    Q_OBJECT

public:
    BackendRunner(BackendInfo backend, WorkerSettings settings, bool keepsWorkers);

    const BackendInfo& backend() const { return m_backend; }
    /// Starts a round in every lane that is neither busy nor backing off.
    void poll(const protocol::BackendOptions& options, Periods periods = {});
    /// For the cards that have yet to answer in a round that has lasted `waited`: one that took most of that
    /// time gets a lane of its own, and readings older than `staleAfter` are withdrawn.
    void handleLateCards(std::chrono::milliseconds waited, std::chrono::milliseconds staleAfter);

    bool hasStarted() const { return !m_lanes.empty(); }
    bool isBusy() const;
    /// Whether a lane is busy that has not stalled.
    bool isWorthWaitingFor() const;
    /// Nothing until the backend has opened or failed to.
    std::optional<BackendFindings> findings() const;
    /// Hands over a kept worker that has read every card without trouble; null if there is none.
    Worker::Handle takeWorker();

Q_SIGNALS:
    void changed();
    void stalled(const QString& cause);
    void idle();
    /// A lane has finished or stalled, while another is still busy.
    void laneSettled();

private:
    struct Lane
    {
        Worker::Handle worker;
        /// Unset until the first worker has counted the cards.
        std::optional<QList<int>> ordinals;
        QList<int> waiting;
        std::optional<int> current;
        bool isReadingPeers = false;
        QElapsedTimer sinceRequest;
        bool isBusy = false;
        bool hasStalled = false;
        std::optional<BackendStatus> status;
        int failuresInARow = 0;
        QDeadlineTimer backOff;
    };

    void begin(Lane& lane, const QList<int>& ordinals);
    void handle(Lane& lane, const protocol::Answer& answer);
    void opened(Lane& lane, const protocol::Opened& answer);
    void renumber(Lane& survivor);
    void readNext(Lane& lane);
    void isolateCurrentCard(Lane& lane);
    void blameCurrentCard(Lane& lane, const QString& cause);
    void giveUp(Lane& lane, const BackendStatus& status);
    void rest(Lane& lane);

    BackendInfo m_backend;
    WorkerSettings m_settings;
    bool m_keepsWorkers;
    protocol::BackendOptions m_options;
    FindingsLedger m_ledger;
    std::list<Lane> m_lanes;
    std::optional<int> m_cardCount;
    /// The cards whose peers are yet to be read, or are being read.
    QList<int> m_awaitingPeers;
    /// The failures of lanes that ended when the cards were numbered anew.
    QList<BackendStatus> m_earlierFailures;
};

} // namespace dieshot
