#include "core/model/redact.h"

#include <QRegularExpression>

namespace dieshot {
namespace {

QString maskText(QString text)
{
    // CUDA_VISIBLE_DEVICES may hold just the start of a UUID.
    static const QRegularExpression uuid("(GPU|MIG)-[0-9a-f][0-9a-f-]*|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
                                         QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression homeFolder("(?<=/home/|/Users/|/users/)[^/\\s:]+");
    return text.replace(uuid, maskedText).replace(homeFolder, maskedText);
}

/// Users' folders can be anywhere, such as /scratch/alice or /opt/alice, so only the usual places of software stay.
QString maskPath(const QString& path)
{
    // People install below /usr/local and /opt too, so there only the vendors' own folders are usual.
    static const QRegularExpression usual(
        R"(^/(usr(/local)?/?|(usr/(local/)?)?(lib|lib32|lib64|s?bin)(/.*)?|(sys|proc|etc)(/.*)?|dev/(dri|kfd|nvidia)[^ ]*)"
        R"(|(usr/local|opt)/(cuda|rocm|amdgpu(-pro)?|intel|nvidia)(-[\d.]+)?(/.*)?)$)");
    static const QRegularExpression knownFile(R"(/(lib[\w+-]+\.so[.\d]*|nvcc|hipcc|icpx|clang(-\d+)?)$)");
    if (usual.match(path).hasMatch() || (!path.contains(u'/') && !path.startsWith(u'~')))
        return maskText(path);
    // Whoever judges the masked copy must still know NVIDIA's forward-compatibility package.
    return u'/' + maskedText + (path.contains(u"/compat") ? QString("/compat") : QString())
        + knownFile.match(path).captured();
}

QString maskEach(const QString& text, const QRegularExpression& path)
{
    QString masked;
    qsizetype done = 0;
    for (const auto& match : path.globalMatch(text)) {
        masked += text.mid(done, match.capturedStart() - done) + maskPath(match.captured());
        done = match.capturedEnd();
    }
    return maskText(masked + text.mid(done));
}

QString maskSearchPath(const QString& value)
{
    // Spaces separate the entries of LD_PRELOAD.
    static const QRegularExpression entry("(?:[^:; ]| (?!/))+");
    return maskEach(value, entry);
}

Properties maskProperties(const Properties& properties)
{
    static const QList<Key> personal{
        "host.name"_key,    "host.machine_id"_key, "host.hardware_id"_key,  "process.name"_key,      "process.job"_key,
        "process.user"_key, "process.command"_key, "process.container"_key, "process.slurm_job"_key, "serial"_key,
        "uuid"_key,         "xgmi.hive"_key};
    Properties masked;
    for (const auto& [key, readings] : properties.all().asKeyValueRange()) {
        for (Reading reading : readings) {
            if (!reading.outcome)
                reading.outcome.error().detail = redactedMessage(reading.detail());
            else if (personal.contains(key))
                reading.outcome = maskedText;
            else if (key == "host.input_notes"_key) // The notes quote the pasted text.
                reading.outcome = QStringList{maskedText};
            else if (const auto text = reading.outcome->text())
                reading.outcome = maskText(*text);
            if (!reading.note.isEmpty())
                reading.note = redactedMessage(reading.note);
            masked.set(key, reading);
        }
    }
    return masked;
}

} // namespace

QString redactedMessage(const QString& message)
{
    // A path starts a word or a variable's value. Its folders may hold spaces, so it runs on to the last slash before a
    // colon or the next path. A slash that stands alone, as in "cores / cores per SM", is no path.
    static const QRegularExpression path(R"((?<![^\s("'=:])/(?=\S)(?:(?:[^:;,\n ]| (?!/))*/)?[^\s:;,)]*)");
    static const QRegularExpression process(R"(([Ii]n use by |\(pid \d+\), ).+?(?= \(pid \d+\)))",
                                            QRegularExpression::DotMatchesEverythingOption);
    return maskEach(QString(message).replace(process, "\\1" + maskedText), path);
}

QMap<QString, QString> redactedIds(const Snapshot& snapshot)
{
    QMap<QString, QString> newIds;
    for (const Device& device : snapshot.devices) {
        if (maskText(device.id) != device.id)
            newIds.insert(device.id, QString("%1-%2").arg(maskedText).arg(newIds.size()));
    }
    return newIds;
}

QString redactedId(const Snapshot& snapshot, const QString& deviceId)
{
    return redactedIds(snapshot).value(deviceId, deviceId);
}

Snapshot withoutCommands(Snapshot snapshot)
{
    for (Device& device : snapshot.devices) {
        for (Process& process : device.processes)
            process.properties.remove("process.command"_key);
    }
    return snapshot;
}

Snapshot redacted(const Snapshot& snapshot)
{
    Snapshot masked = snapshot;
    masked.otherMembers = {};
    masked.host = maskProperties(snapshot.host);
    for (QString& value : masked.environment)
        value = maskSearchPath(value);
    for (Software& software : masked.stack) {
        for (Installation& copy : software.copies) {
            copy.path = maskPath(copy.path);
            copy.note = redactedMessage(copy.note);
            copy.properties = maskProperties(copy.properties);
            if (!copy.version)
                copy.version.error().detail = redactedMessage(copy.version.error().detail);
        }
    }
    for (BackendStatus& backend : masked.backends)
        backend.detail = redactedMessage(backend.detail);

    const QMap<QString, QString> newIds = redactedIds(snapshot);
    for (Device& device : masked.devices) {
        device.id = newIds.value(device.id, device.id);
        device.properties = maskProperties(device.properties);
        for (Process& process : device.processes)
            process.properties = maskProperties(process.properties);
    }
    for (Device& device : masked.devices)
        device.parent = newIds.value(device.parent, device.parent);
    for (BenchmarkResult& result : masked.benchmarks) {
        result.device = newIds.value(result.device, result.device);
        if (result.outcome)
            std::ranges::transform(result.outcome->remarks, result.outcome->remarks.begin(), redactedMessage);
        else
            result.outcome.error().detail = redactedMessage(result.outcome.error().detail);
        std::ranges::transform(result.warnings, result.warnings.begin(), redactedMessage);
    }
    return masked;
}

} // namespace dieshot
