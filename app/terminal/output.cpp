#include "app/terminal/output.h"

#include "app/common/console.h"
#include "core/model/catalog.h"
#include "core/model/json.h"
#include "core/model/redact.h"

#include <QJsonDocument>

namespace dieshot::cli {

void Output::addOptions(Options& options)
{
    options.group("Output", [&] {
        options.flag("--json", isJson, "Print JSON");
        options.text("--output", path, "FILE",
                     "Write to FILE instead of standard output. A failed write leaves the old file as it was");
        options.flag("--redact", isMasked, "Mask host, user and process names, folders, serial numbers and UUIDs");
    });
}

void Output::checkWritable() const
{
    if (!isFile())
        return;
    if (const auto writable = platform::checkWritable(path); !writable)
        throw Fatal(ExitStatus::WorkFailed, writable.error());
}

void Output::deliver(const QByteArray& bytes, platform::Readers readers) const
{
    const QByteArray safe = withControlsEscaped(bytes);
    const auto written
        = isFile() ? platform::writeAtomically(path, safe, readers) : platform::writeStandardOutput(safe);
    if (!written)
        throw Fatal(ExitStatus::WorkFailed, written.error());
}

void Output::deliver(const TextOutput& text) const
{
    if (isFile())
        deliver(text.bytes());
    else
        print(text);
}

void Output::deliver(const QJsonObject& json) const
{
    deliver(QJsonDocument(json).toJson());
}

void Output::deliverBinary(const QByteArray& bytes) const
{
    if (!isFile() && platform::standardOutputIsTerminal())
        reject("this format is binary, so it needs --output FILE");
    const auto written = isFile() ? platform::writeAtomically(path, bytes) : platform::writeStandardOutput(bytes);
    if (!written)
        throw Fatal(ExitStatus::WorkFailed, written.error());
}

void Output::deliverNews(const QString& news) const
{
    if (isJson)
        deliver(QJsonObject{{"done", news}});
    else
        deliver(printable(news).toUtf8() + '\n');
}

Snapshot Output::shown(const Snapshot& snapshot) const
{
    return isMasked ? redacted(snapshot) : snapshot;
}

DeviceList Output::shown(const DeviceList& devices) const
{
    QList<Snapshot> machines;
    for (const Snapshot& machine : devices.machines())
        machines << shown(machine);
    return DeviceList(machines);
}

QString Output::shownId(const Snapshot& snapshot, const QString& deviceId) const
{
    return isMasked ? redactedId(snapshot, deviceId) : deviceId;
}

QJsonObject devicesAsJson(const DeviceList& devices, const QList<DeviceRef>& chosen)
{
    QJsonArray array;
    for (const DeviceRef& ref : chosen) {
        const Device& device = devices.device(ref);
        const auto host = devices.machineOf(ref).host.text("host.name"_key);
        QJsonObject object = toJson(device);
        object.insert("number", device.number);
        object.insert("host", host ? QJsonValue(*host) : QJsonValue());
        array << object;
    }
    return {{"devices", array}};
}

QString cell(const Device& device, const Key& key)
{
    const Reading* reading = device.properties.find(key);
    return reading && reading->outcome ? formatProperty(device.properties, key) : QString("-");
}

QString cellWithLimit(const Device& device, const Key& key, const Key& limitKey)
{
    const QString both = cell(device, key) + " / " + cell(device, limitKey);
    return both == "- / -" ? QString("-") : both;
}

} // namespace dieshot::cli
