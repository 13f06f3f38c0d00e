#include "core/record/trace_file.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace dieshot::record {
namespace {

/// What a worker has begun and not ended.
struct WorkerState
{
    QString backend;
    std::optional<TracedCall> call;
    QString file;
};

QByteArray bytesOfHex(const QJsonValue& hex)
{
    return QByteArray::fromHex(hex.toString().toLatin1());
}

void takeLine(const QJsonObject& line, WorkerState& worker, Trace& trace)
{
    if (line.contains("backend")) {
        worker.backend = line["backend"].toString();
        const QJsonObject variables = line["environment"].toObject();
        for (const QString& name : variables.keys())
            trace.environment.insert(name, variables[name].toString());
    } else if (line.contains("function")) {
        worker.call = {line["function"].toString(), line["inputs"].toVariant().toStringList()};
    } else if (line.contains("status") && worker.call) {
        worker.call->status = line["status"].toInt();
        for (const QJsonValue output : line["outputs"].toArray()) {
            worker.call->outputs << TracedOutput{output["argument"].toInt(), output["extension"].toBool(),
                                                 bytesOfHex(output["before"]), bytesOfHex(output["after"])};
        }
        trace.calls << *worker.call;
        worker.call.reset();
    } else if (line.contains("lacks")) {
        trace.missingFunctions << line["lacks"].toString();
    } else if (line.contains("reading")) {
        worker.file = line["reading"].toString();
    } else if (line.contains("path")) {
        worker.file.clear();
        trace.paths << TracedPath{line["path"].toString(),
                                  line.contains("content") ? std::optional(bytesOfHex(line["content"])) : std::nullopt,
                                  line["error"].toInt()};
    }
}

} // namespace

std::optional<Trace> parseTrace(const QByteArray& lines, const Snapshot& snapshot)
{
    Trace trace;
    QMap<qint64, WorkerState> workers;
    for (const QByteArray& text : lines.trimmed().split('\n')) {
        const QJsonObject line = QJsonDocument::fromJson(text).object();
        if (line.isEmpty())
            return std::nullopt;
        takeLine(line, workers[line["worker"].toInteger()], trace);
    }
    for (WorkerState& worker : workers) {
        const BackendStatus* status = snapshot.backend(worker.backend);
        const QString failure = status && status->state == BackendState::Crashed ? QString("crash") : QString("hang");
        if (worker.call) {
            worker.call->failure = failure;
            trace.calls << *worker.call;
        }
        if (!worker.file.isEmpty())
            trace.paths << TracedPath{.path = worker.file, .failure = failure};
    }
    trace.missingFunctions.sort();
    trace.missingFunctions.removeDuplicates();
    return trace;
}

} // namespace dieshot::record
