#pragma once

#include "core/health/record.h"
#include "core/model/snapshot.h"

namespace dieshot::health {

/// Each machine's findings, card by card in the rules' order. Cards are compared with their twins on all the machines.
/// `records` are in the order of `machines`, and may be fewer.
QList<Findings> examine(const QList<Snapshot>& machines, const QList<MachineRecord>& records = {});

/// The findings of a machine that is judged alone.
Findings examineMachine(const Snapshot& machine, const MachineRecord& record = {});

/// The acknowledgement that accepts that alarm as it stands.
Acknowledgement acknowledgementOf(const Finding& finding, const QString& reason);

QStringList ruleIds();

/// The problem that a warning or failure stands for, acknowledged or not, if its rule states one. Otherwise the name of
/// the check.
QString ruleTitle(const Finding& finding);

/// Keeps the findings of the machine itself, and of those devices. A partition has its card's.
Findings findingsOf(const Findings& all, const Snapshot& snapshot, const QStringList& deviceIds);

} // namespace dieshot::health
