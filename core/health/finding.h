#pragma once

#include "core/model/names.h"

#include <QList>

/// Whether something is wrong with a machine. docs/doctor.md lists the rules.
namespace dieshot::health {

enum class Severity { Ok, Skipped, Info, Warning, Failure };

struct Acknowledgement
{
    QString reason;
    /// The worst severity that it covers. A warning that turns into a failure is reported again.
    Severity severity = Severity::Warning;
    /// The events that it covers, separated by semicolons. A further event is reported again too.
    QString evidence = {};

    bool operator==(const Acknowledgement&) const = default;
};

struct Finding
{
    QString rule;
    /// Info where it has been acknowledged.
    Severity severity = Severity::Ok;
    /// Empty for the machine itself.
    QString deviceId = {};
    /// The evidence, or why there is none.
    QString message = {};
    QString advice = {};
    /// Set where the finding has been acknowledged, with the severity that the finding would have had.
    std::optional<Acknowledgement> acknowledgement = {};

    /// Where the finding rests on things that have happened, such as logged errors: a text that tells each apart.
    QStringList events = {};

    bool isAlarm() const { return severity >= Severity::Warning; }
    bool operator==(const Finding&) const = default;
};

using Findings = QList<Finding>;

} // namespace dieshot::health

template<>
struct dieshot::Names<dieshot::health::Severity>
{
    static constexpr std::array all{"ok", "skipped", "info", "warning", "failure"};
};
