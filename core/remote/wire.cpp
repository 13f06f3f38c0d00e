#include "core/remote/wire.h"

#include "core/model/json.h"

#include <QJsonDocument>

// `serve` sends these messages:
// - `hello` gives its `protocol` and `version`.
// - `probed` and `sample` give the whole `snapshot`, or only what has changed since the last one.
// - `stalled` names a backend that keeps it waiting.
// - `progress`, `measured`, `benchmarks_ended` and `limits` give a run's progress and results.
//
// The viewer sends these:
// - `watch` sets the interval and the wanted readings, `sample` asks for a sample now, and `refresh` probes again.
// - `bench` and `limits` start a run, and `cancel` stops the benchmarks.
// - `heartbeat` says every five seconds that the viewer is still there.
namespace dieshot::remote {

QByteArray encodeLine(const QString& type, QJsonObject members)
{
    members.insert("type", type);
    return QJsonDocument(members).toJson(QJsonDocument::Compact);
}

JsonNode decodeLine(const QByteArray& line)
{
    const QJsonDocument document = QJsonDocument::fromJson(line);
    if (!document.isObject())
        throw JsonShapeError("a line is not a JSON object");
    return JsonNode::withoutPaths(document.object());
}

QJsonObject benchmarkRequest(const QStringList& deviceIds, const BenchmarkOptions& options)
{
    return {{"devices", QJsonArray::fromStringList(deviceIds)},
            {"tests", QJsonArray::fromStringList(options.ids)},
            {"via", options.via},
            {"full", options.isFull},
            {"force", options.force},
            {"seconds", options.burnInSeconds}};
}

BenchmarkOptions readBenchmarkOptions(const JsonNode& request)
{
    BenchmarkOptions options{request["tests"].texts(), request["via"].text(), request["full"].flag(),
                             request["force"].flag(), request["seconds"].number()};
    if (!options.via.isEmpty() && !computeBackends().contains(options.via))
        request["via"].fail("names no backend");
    // A viewer of a later release may know more tests.
    if (options.ids.removeIf([](const QString& id) { return !benchmarkIds().contains(id) && id != memoryCheckId; }) > 0
        && options.ids.isEmpty())
        request["tests"].fail("names no test of this release");
    return options;
}

QJsonObject limitsRequest(const QString& deviceId, const LimitRequests& requests, bool force)
{
    QJsonObject sizes;
    for (const auto& [limit, bytes] : requests.asKeyValueRange())
        sizes.insert(nameOf(limit), bytes);
    return {{"device", deviceId}, {"sizes", sizes}, {"force", force}};
}

LimitRequests readLimitRequests(const JsonNode& request)
{
    LimitRequests requests;
    for (const QString& name : request["sizes"].members())
        requests.insert(JsonNode(name).named<ContextLimit>(), request["sizes"][name].integer());
    return requests;
}

QJsonObject limitsAnswer(const QString& deviceId, const LimitFindings& findings)
{
    QJsonObject answer = findings ? QJsonObject{{"limits", toJsonArray(*findings)}} : toJson(findings.error());
    answer.insert("device", deviceId);
    return answer;
}

LimitFindings readLimitFindings(const JsonNode& answer)
{
    if (answer["missing"].isPresent())
        return readMissing(answer);
    return readList(answer["limits"], readLimitFinding);
}

} // namespace dieshot::remote
