#pragma once

#include "core/cards/same_model.h"
#include "core/health/contact.h"
#include "core/model/snapshot.h"

#include <QDateTime>

namespace dieshot::health {

/// How far back a card is held against itself. A lasting change becomes the norm after that.
constexpr int recalledDays = 90;

/// What the inventory knows of a card from before a snapshot.
struct CardRecord
{
    qint64 id = 0;
    /// The acknowledgements, by rule.
    QMap<QString, Acknowledgement> acknowledgements = {};
    /// Each state that it was in, with when it last was; the latest first.
    QList<std::pair<QDateTime, Properties>> states = {};
    /// Its earlier speeds, by their kind; see ComparableResult.
    QMap<QString, QList<Speed>> speeds = {};
    /// The lab's own data on the card, such as its owner, by the field's name.
    QMap<QString, QString> assets = {};
};

struct MachineRecord
{
    /// The cards' records, by the ids of the snapshot's devices.
    QMap<QString, CardRecord> cards = {};
    bool isKnownHost = false;
    /// The cards that the host had, and that are now in none, in words.
    QStringList vanished = {};
    /// The snapshot lacks some of the host's cards, and is not of a kind that lists all.
    bool mayLackCards = false;
    /// Why the inventory could not be asked; empty if it was.
    QString whyUnavailable = {};
    /// Set where the snapshot has been taken from the inventory as the host's present state.
    std::optional<Contact> contact = {};

    /// How many GPUs the user says that it has.
    std::optional<int> expectedCards = {};
    /// For a machine that is being watched: each card's readings from when it was last under load, by its id.
    QMap<QString, Properties> busyLooks = {};
};

} // namespace dieshot::health
