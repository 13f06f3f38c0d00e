#pragma once

#include "core/model/context_limits.h"
#include "core/model/json_node.h"
#include "core/model/snapshot.h"

#include <QJsonArray>

/// The JSON form of each part of a snapshot, shared by files and the worker protocol.
/// The readers throw JsonShapeError.
namespace dieshot {

QJsonValue toJson(const Value& value);
QJsonObject toJson(const Reading& reading);
QJsonObject toJson(const Properties& properties);
QJsonObject toJson(const Process& process);
QJsonObject toJson(const Device& device);
QJsonObject toJson(const BackendStatus& status);
QJsonObject toJson(const Environment& environment);
QJsonObject toJson(const NumaNode& node);
QJsonObject toJson(const Software& software);
QJsonObject toJson(const LimitFinding& finding);
QJsonObject toJson(const Maybe<Measurement>& outcome);
QJsonObject toJson(const TimelinePoint& point);
QJsonObject toJson(const BenchmarkResult& result);

/// The members `missing` and `detail`.
QJsonObject toJson(const Missing& why);
std::unexpected<Missing> readMissing(const JsonNode& node);

void insertIfAny(QJsonObject& object, const QString& member, const QString& text);
void insertIfAny(QJsonObject& object, const QString& member, const QJsonArray& list);
QJsonValue numberOrNull(std::optional<double> number);

template<class T>
QJsonArray toJsonArray(const QList<T>& items)
{
    QJsonArray array;
    for (const T& item : items)
        array << toJson(item);
    return array;
}

Value readValue(const JsonNode& node);
Properties readProperties(const JsonNode& node);
Device readDevice(const JsonNode& node);
BackendStatus readBackendStatus(const JsonNode& node);
Environment readEnvironment(const JsonNode& node);
NumaNode readNumaNode(const JsonNode& node);
Software readSoftware(const JsonNode& node);
LimitFinding readLimitFinding(const JsonNode& node);
Maybe<Measurement> readMeasurement(const JsonNode& node);
TimelinePoint readTimelinePoint(const JsonNode& node);
BenchmarkResult readBenchmarkResult(const JsonNode& node);

template<class Read>
auto readList(const JsonNode& node, Read readItem)
{
    QList<decltype(readItem(node))> items;
    for (const JsonNode& item : node.items())
        items << readItem(item);
    return items;
}

} // namespace dieshot
