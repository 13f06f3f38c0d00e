#pragma once

#include "core/probe/protocol.h"

namespace dieshot {

/// Everything that one backend has said so far.
struct BackendFindings
{
    BackendStatus status;
    /// By ordinal.
    QMap<int, protocol::Report> cards = {};
};

/// Keeps one backend's findings true over time: a live reading that was not renewed turns into its reason.
class FindingsLedger
{
public:
    explicit FindingsLedger(QString backend) : m_backend(std::move(backend)) {}

    const QMap<int, protocol::Report>& cards() const { return m_cards; }

    void beginRound(int ordinal) { m_thisRound.remove(ordinal); }
    void add(int ordinal, const protocol::Report& report);
    /// The card's reports of this round are all in.
    void complete(int ordinal);
    /// The card's live readings are too old to show.
    void expire(int ordinal, const Missing& why);
    /// A call for this card hung or crashed. It gets a row even if it never said who it is.
    void markUnresponsive(int ordinal, const QString& vendor, const QString& cause);

private:
    QString m_backend;
    QMap<int, protocol::Report> m_cards;
    QMap<int, protocol::Report> m_thisRound;
};

} // namespace dieshot
