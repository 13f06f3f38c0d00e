#pragma once

#include <QString>

/// The advice that rules in several files give.
namespace dieshot::health {

inline const QString adviceForALostCard
    = QStringLiteral("Turn the machine off and on. If it happens again, reseat the card and its power cables, and "
                     "check its cooling and the power supply");
inline const QString adviceToReset
    = QStringLiteral("Stop the programs that use the card and run `sudo nvidia-smi -r`, or reboot");
inline const QString adviceToPlugIn
    = QStringLiteral("Turn the machine off, and plug in all of the card's power cables");
inline const QString adviceToCool
    = QStringLiteral("Check the card's fans and airflow, and look for dust on its heatsink");
inline const QString adviceForMixedDrivers = QStringLiteral(
    "Reboot. If the problem persists, two drivers are installed: `dieshot-cli stack` shows every copy");
inline const QString adviceToWatchTheCount = QStringLiteral("Only a count that keeps rising is a concern");
inline const QString adviceToTestUnderLoad = QStringLiteral("Run the test under load (`doctor --load`)");
inline const QString adviceToAddTheMachine
    = QStringLiteral("Add this machine to the inventory (`dieshot-cli inventory add`)");

} // namespace dieshot::health
