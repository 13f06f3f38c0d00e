#pragma once

#include <QJsonArray>
#include <QJsonObject>

/// What the stand-in libraries act out: the JSON file named by FAKE_MACHINE, which a test may rewrite at any
/// time. Its `cards` each have the shape of a recording: `nvml.calls` and `cuda`. A reply is
/// `{"value": …}` or `{"error": code}`, optionally after `"act"`: hang, crash, abort or chatter, or
/// `"sleep_ms"`. The reply named `*` stands for all others in its list.
namespace fake {

QJsonObject machine();
QJsonObject card(qsizetype index);

/// Logs the call in the file named by FAKE_LOG, acts, and returns the reply; empty if `calls` has none.
QJsonObject reply(const QJsonValue& calls, const QString& name, qsizetype cardIndex = -1);

/// A text, or the bytes of `{"hex": …}`, cut to fit.
void writeText(const QJsonValue& value, char* buffer, size_t size);

} // namespace fake
