#pragma once

#include "tests/support/program.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

/// What `doctor --json` printed.
namespace dieshot::test {

/// Such as "1: power.limit 0", with the exit status, and each warning's and failure's rule and card.
inline QString alarmsIn(const Outcome& outcome)
{
    QStringList alarms;
    for (const auto& each : QJsonDocument::fromJson(outcome.bytes)["findings"].toArray()) {
        const QJsonObject finding = each.toObject();
        if (finding["severity"] == "warning" || finding["severity"] == "failure")
            alarms << (finding["rule"].toString() + u' ' + finding["number"].toString()).trimmed();
    }
    return (QString::number(outcome.status) + ": " + alarms.join(", ")).trimmed();
}

inline QJsonObject findingIn(const Outcome& outcome, const QString& rule)
{
    for (const auto& each : QJsonDocument::fromJson(outcome.bytes)["findings"].toArray()) {
        if (each.toObject()["rule"] == rule)
            return each.toObject();
    }
    return {};
}

} // namespace dieshot::test
