#pragma once

#include "core/health/finding.h"
#include "core/model/device.h"

namespace dieshot {

enum class Concern { None, Activity, Notable, Serious };

Concern concernOf(health::Severity severity);
/// The worst alarm that those rules raise over the device.
Concern concernOver(const health::Findings& findings, const QString& deviceId, const QStringList& rules);

struct Badge
{
    QString text;
    Concern concern = Concern::None;
    QString detail = {};
};

/// Whether it answers, who uses it, whether it is throttled, and whether it counts errors; as far as those are known.
/// Throttling and errors are coloured only as far as the machine's `findings` raise an alarm over them.
QList<Badge> badgesOf(const Device& device, const health::Findings& findings);

} // namespace dieshot
