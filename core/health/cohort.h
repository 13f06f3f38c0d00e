#pragma once

#include "core/cards/same_model.h"
#include "core/model/snapshot.h"

namespace dieshot::health {

/// Cards of one model, and what is usual among them.
class Cohort
{
public:
    /// Equal for cards of one model; empty where that is not known.
    static QString modelOf(const Device& card);

    /// A card that is given twice counts once.
    void add(const Snapshot& snapshot, const Device& card);

    struct Usual
    {
        double value;
        qsizetype cards;
    };

    /// The median, or of two the larger. Unset unless two cards have a value.
    std::optional<Usual> usual(const QString& trait) const;
    /// The most frequent VBIOS among the cards with the same board, and how many have it. In a tie the latest wins.
    std::optional<std::pair<QString, qsizetype>> usualVbios(const Device& card) const;

    /// The cards' speeds of that kind; see ComparableResult.
    QList<Speed> speeds(const QString& kind) const { return m_speeds.value(kind); }

private:
    QSet<QString> m_uuids;
    /// Each trait's values, sorted.
    QHash<QString, QList<double>> m_numbers;
    QHash<QString, QList<Speed>> m_speeds;
    QHash<QString, QMap<QString, qsizetype>> m_vbiosesByBoard;
};

} // namespace dieshot::health
