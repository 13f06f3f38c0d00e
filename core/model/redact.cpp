#include "core/model/redact.h"

#include <QRegularExpression>

namespace dieshot {
namespace {

const QString mask = QStringLiteral("redacted");

QString maskText(QString text)
{
    // CUDA_VISIBLE_DEVICES may hold just the start of a UUID.
    static const QRegularExpression uuid("(GPU|MIG)-[0-9a-f][0-9a-f-]*|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
                                         QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression homeFolder("(?<=/home/|/Users/|/users/)[^/\\s:]+");
    return text.replace(uuid, mask).replace(homeFolder, mask);
}

/// Clusters keep users' folders anywhere, such as /scratch/alice, so only the system's own folders stay.
QString maskPaths(const QString& text)
{
    static const QRegularExpression ownFolder(
        R"((?<![\w./-])/(?!(usr|opt|lib|lib64|bin|sys|proc|dev|etc)\b)[^\s:]*?(?=/bin/[^/\s:]+(\s|:|$)|/lib[^/\s:]*\.so|\s|:|$))");
    return maskText(text).replace(ownFolder, u'/' + mask);
}

Properties maskProperties(const Properties& properties)
{
    static const QList<Key> personal{"host.name"_key, "process.user"_key, "serial"_key, "uuid"_key, "xgmi.hive"_key};
    Properties masked;
    for (const auto& [key, readings] : properties.all().asKeyValueRange()) {
        for (Reading reading : readings) {
            if (!reading.outcome)
                reading.outcome.error().detail = maskPaths(reading.detail());
            else if (personal.contains(key))
                reading.outcome = mask;
            else if (const auto text = reading.outcome->text())
                reading.outcome = maskText(*text);
            reading.note = maskText(reading.note);
            masked.set(key, reading);
        }
    }
    return masked;
}

} // namespace

Snapshot redacted(const Snapshot& snapshot)
{
    Snapshot masked = snapshot;
    masked.otherMembers = {};
    masked.host = maskProperties(snapshot.host);
    for (QString& value : masked.environment)
        value = maskPaths(value);
    for (Software& software : masked.stack) {
        for (Installation& copy : software.copies) {
            copy.path = maskPaths(copy.path);
            copy.note = maskPaths(copy.note);
            copy.properties = maskProperties(copy.properties);
            if (!copy.version)
                copy.version.error().detail = maskPaths(copy.version.error().detail);
        }
    }
    for (BackendStatus& backend : masked.backends)
        backend.detail = maskPaths(backend.detail);

    QMap<QString, QString> newIds;
    for (Device& device : masked.devices) {
        if (maskText(device.id) != device.id)
            newIds.insert(device.id, QString("%1-%2").arg(mask).arg(newIds.size()));
        device.id = newIds.value(device.id, device.id);
        device.properties = maskProperties(device.properties);
        for (Process& process : device.processes)
            process.properties = maskProperties(process.properties);
    }
    for (Device& device : masked.devices)
        device.parent = newIds.value(device.parent, device.parent);
    for (BenchmarkResult& result : masked.benchmarks) {
        result.device = newIds.value(result.device, result.device);
        if (!result.outcome)
            result.outcome.error().detail = maskText(result.outcome.error().detail);
    }
    return masked;
}

} // namespace dieshot
