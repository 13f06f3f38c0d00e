#include "core/record/machine_recording.h"

#include "core/model/redact.h"
#include "core/model/snapshot_format.h"
#include "core/record/pseudonyms.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QSysInfo>

namespace dieshot::record {
namespace {

/// Text stays readable, so that the owner can see what is given away.
void putBytes(QJsonObject& object, const QByteArray& bytes, qsizetype shortestText)
{
    const bool isText = bytes.size() >= shortestText
        && std::ranges::all_of(bytes, [](char c) { return (c >= ' ' && c <= '~') || c == '\n' || c == '\t'; });
    object[isText ? QString("text") : QString("hex")] = QString::fromLatin1(isText ? bytes : bytes.toHex());
}

/// Only the bytes that the call has changed are kept, since the others hold our own addresses and padding. A few
/// unchanged zeros do not end a run, but as many as a pointer has do.
void addChanges(QJsonArray& changes, const TracedOutput& output, const QByteArray& after)
{
    const QByteArray before = output.before.leftJustified(after.size(), '\0');
    for (qsizetype start = 0; start < after.size(); ++start) {
        if (after[start] == before[start])
            continue;
        qsizetype last = start;
        for (qsizetype at = start; at < after.size() && at - last < qsizetype{sizeof(void*)}; ++at) {
            if (after[at] != before[at])
                last = at;
            else if (after[at] != '\0')
                break;
        }
        QJsonObject change{{"argument", output.argument}, {"offset", start}};
        if (output.isExtension)
            change["extension"] = true;
        constexpr qsizetype shortestText = 4; // Shorter runs are nearly always numbers.
        putBytes(change, after.mid(start, last + 1 - start), shortestText);
        changes << change;
        start = last;
    }
}

QJsonArray callsAsJson(const QList<TracedCall>& calls, const Pseudonyms& pseudonyms)
{
    QJsonArray all;
    for (const TracedCall& call : calls) {
        QJsonArray changes;
        for (const TracedOutput& output : call.outputs)
            addChanges(changes, output, pseudonyms.inAnswer(output.after));
        QJsonObject object{{"function", call.function}, {"inputs", QJsonArray::fromStringList(call.inputs)}};
        if (call.failure.isEmpty())
            object["status"] = call.status;
        else
            object["never_returns"] = call.failure;
        if (!changes.isEmpty())
            object["outputs"] = changes;
        all << object;
    }
    return all;
}

QJsonArray filesAsJson(const FileTree& files, const Pseudonyms& pseudonyms)
{
    const auto shown = [&](const QString& path) { return QString::fromUtf8(pseudonyms.inFile(path.toUtf8())); };
    QJsonArray all;
    for (const auto& [path, entry] : files.asKeyValueRange()) {
        const auto next = files.lowerBound(path + u'/');
        if (entry.isFolder && !entry.read.wasRead() && next != files.end() && next.key().startsWith(path + u'/'))
            continue; // The paths below it imply it.
        QJsonObject object{{"file", shown(path)}};
        if (entry.isFolder)
            object["folder"] = true;
        if (!entry.link.isEmpty())
            object["link"] = shown(entry.link);
        if (!entry.node.isEmpty())
            object["node"] = entry.node;
        if (entry.read.content)
            putBytes(object, pseudonyms.inFile(*entry.read.content), 0);
        if (entry.read.error != 0)
            object["system_error"] = entry.read.error;
        if (!entry.read.failure.isEmpty())
            object["never_returns"] = entry.read.failure;
        all << object;
    }
    return all;
}

/// Unlike `redacted`, it keeps the cards' pseudonyms, so that a replay can show that the backends still join.
class SnapshotRedactor
{
public:
    SnapshotRedactor(const Pseudonyms& pseudonyms, QString sysfs) : m_pseudonyms(&pseudonyms), m_sysfs(std::move(sysfs))
    {
    }

    Snapshot operator()(Snapshot snapshot) const
    {
        snapshot.host = redact(snapshot.host);
        for (BackendStatus& backend : snapshot.backends)
            backend.detail = message(backend.detail);
        for (Device& device : snapshot.devices) {
            device.id = m_pseudonyms->inText(device.id);
            device.parent = m_pseudonyms->inText(device.parent);
            device.properties.remove("driver.access_group"_key); // It may be a user's own.
            device.properties = redact(device.properties);
            for (Process& process : device.processes)
                process.properties = redact(process.properties);
        }
        return snapshot;
    }

private:
    QString message(QString text) const
    {
        return m_pseudonyms->inText(redactedMessage(text.replace(m_sysfs + u'/', "/sys/")));
    }

    Value value(const Value& original) const
    {
        if (const auto text = original.text())
            return m_pseudonyms->inText(*text);
        const auto* list = std::get_if<QStringList>(&original.storage());
        if (!list)
            return original;
        QStringList texts;
        for (const QString& text : *list)
            texts << m_pseudonyms->inText(text);
        return texts;
    }

    Properties redact(const Properties& properties) const
    {
        Properties kept;
        for (const auto& [key, readings] : properties.all().asKeyValueRange()) {
            for (Reading reading : readings) {
                if (hasRole(reading.source, BackendRole::Host)) // It tells a process's name, user and job.
                    continue;
                if (reading.outcome)
                    reading.outcome = value(*reading.outcome);
                else
                    reading.outcome.error().detail = message(reading.detail());
                reading.note = message(reading.note);
                kept.set(key, reading);
            }
        }
        return kept;
    }

    const Pseudonyms* m_pseudonyms;
    QString m_sysfs;
};

QJsonObject variablesAsJson(const Environment& environment, const Pseudonyms& pseudonyms)
{
    Snapshot holder;
    holder.environment = environment;
    const Environment masked = redacted(holder).environment;
    QJsonObject variables;
    for (const auto& [name, value] : masked.asKeyValueRange())
        variables[name] = pseudonyms.inText(value);
    return variables;
}

QByteArray oneEachLine(const QJsonArray& objects)
{
    QByteArrayList lines;
    for (const QJsonValue object : objects)
        lines << "\n        " + QJsonDocument(object.toObject()).toJson(QJsonDocument::Compact);
    return '[' + lines.join(',') + "\n    ]";
}

} // namespace

bool canBeRecorded(const BackendInfo& backend)
{
    return backend.role != BackendRole::Host && backend.role != BackendRole::Software;
}

QByteArray writeMachineRecording(const Run& run, const Trace& trace)
{
    const FileTree files = fileTreeOf(trace.paths, run.sysfs);
    const Pseudonyms pseudonyms(trace.calls, files);
    const QJsonObject head{{"format", formatName},
                           {"version", formatVersion},
                           {"recorded_by", "dieshot " DIESHOT_VERSION},
                           {"architecture", QSysInfo::buildCpuArchitecture()},
                           {"kernel", pseudonyms.inText(QSysInfo::kernelVersion())},
                           {"os", QSysInfo::prettyProductName()},
                           {"deep", run.isDeep},
                           {"environment", variablesAsJson(trace.environment, pseudonyms)},
                           {"missing_functions", QJsonArray::fromStringList(trace.missingFunctions)}};
    const Snapshot snapshot = SnapshotRedactor(pseudonyms, run.sysfs)(run.snapshot);
    return QJsonDocument(head).toJson().trimmed().chopped(2) // That leaves the object open.
        + ",\n    \"files\": " + oneEachLine(filesAsJson(files, pseudonyms))
        + ",\n    \"calls\": " + oneEachLine(callsAsJson(trace.calls, pseudonyms))
        + ",\n    \"snapshot\": " + writeSnapshot(snapshot, QJsonDocument::Compact).trimmed() + "\n}\n";
}

} // namespace dieshot::record
