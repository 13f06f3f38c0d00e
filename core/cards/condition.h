#pragma once

#include "core/model/device.h"

/// What a card's readings say about its condition. The rules, the badges and the benchmarks all go by this.
namespace dieshot {

/// Whether a throttle reason speaks of idleness or of clocks that someone has chosen, or is a bit of unknown meaning.
bool isHarmless(const QString& throttleReason);
/// What holds the clocks back against the user's will. A limit on power or current does so only under load.
QStringList throttlesIn(const Properties& properties);

/// Whether a throttle reason speaks of heat or a fault. A card at its power limit is doing what it should.
bool isAlarming(const QString& throttleReason);
/// The throttle reasons that are a problem in `look`, which is one sample of the `card`'s readings. Only these raise an
/// alarm or get a colour.
QStringList alarmingThrottles(const Properties& look, const Properties& card);

/// Whether it works hard enough for its link and its cooling to be judged.
bool isUnderLoad(const Properties& look);
/// Whether it is a laptop's or an integrated GPU, which runs up to its limits by design and cannot be reseated.
bool isMobile(const Properties& card);
/// Whether it is handed to a virtual machine, where the slot and the host's settings are out of sight.
bool isInAGuest(const Device& card);
/// Whether it is a vGPU, which takes turns on a card, so that others' work is part of every measurement.
bool isTimeShared(const Device& device);

/// Of state, load, temperature, power and fan, those for which the driver gives an error of unknown cause.
QList<Key> failingReadings(const Properties& card);
/// What shows that the card no longer answers, if its readings do.
std::optional<Missing> signOfLoss(const Properties& card);

bool hasLoweredPowerLimit(const Device& card);
/// Whether the firmware moves power between the card and the processor, as in a laptop.
bool sharesItsPowerBudget(const Device& card);

/// The property that tells how much of the card's memory the host can address at once.
Key barSizeKey(const Device& card);
/// Whether the host sees only a part of the card's memory at once. Unset where that is not known.
std::optional<bool> hasSmallBar(const Device& card);
/// Intel's runtime drops a discrete card on the xe driver unless the host can address all its memory.
bool isLeftOutForItsSmallBar(const Device& card);

} // namespace dieshot
