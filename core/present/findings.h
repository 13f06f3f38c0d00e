#pragma once

#include "core/health/finding.h"
#include "core/model/device_list.h"
#include "core/text/plain_text.h"

/// Findings as the terminal, the window and the report show them.
namespace dieshot::health {

/// A machine with its findings.
struct Checkup
{
    Snapshot snapshot;
    Findings findings;
    /// Whether the snapshot has been cut down to some of its devices.
    bool isNarrowed = false;
};

/// A copy with the same verdicts, whose snapshot and messages are masked.
Checkup redacted(const Checkup& checkup);

/// One finding that several cards share.
struct FindingGroup
{
    Finding finding;
    /// The cards that have it, by their machines' indices among the checkups.
    QList<DeviceRef> devices;
    /// Such as "GPU 0, 3", with the hosts where there are several.
    QString cards = {};
    /// Empty unless the cards are all of one model.
    QString model = {};

    QString where() const { return model.isEmpty() ? cards : cards + " · " + model; }
    /// The message, with the reason if it has been acknowledged.
    QString text() const;
    bool operator==(const FindingGroup&) const = default;
};

/// Groups the findings from `least` up: the worst first, and the skipped checks last.
QList<FindingGroup> grouped(const QList<Checkup>& checkups, Severity least);

/// Whether nothing is known of any card's heat or memory, or not even which cards there are.
bool couldCheckLittle(const Checkup& checkup);

qsizetype countOf(const QList<Checkup>& checkups, Severity severity);

/// Such as "1 warning, 2 notes; checks passed: 21, skipped: 6". Where little could be checked, it says so.
QString tally(const QList<Checkup>& checkups);

Severity worstOf(const Findings& findings, const std::optional<QString>& deviceId = {});

/// The device's notices, unless a warning or failure about its set-up already tells what is wrong.
QStringList noticesBeside(const Findings& findings, const Device& device);

/// Adds the findings from `least` up, and their tally.
void renderText(TextOutput& out, const QList<Checkup>& checkups, Severity least);
QByteArray asJson(const QList<Checkup>& checkups);
/// Prometheus's text format. A skipped check is left out. `time` is in seconds since 1970.
QByteArray asPrometheus(const QList<Checkup>& checkups, double time);

} // namespace dieshot::health
