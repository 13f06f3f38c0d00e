#include "app/cli/output.h"

#include "app/common/console.h"
#include "core/model/catalog.h"
#include "core/model/json.h"
#include "core/platform/files.h"
#include "core/text/plain_text.h"

#include <QJsonDocument>

namespace dieshot::cli {

void deliver(const CliArguments& arguments, const QByteArray& bytes)
{
    const auto written = arguments.writesFile() ? platform::writeAtomically(arguments.output, bytes)
                                                : platform::writeStandardOutput(bytes);
    if (!written)
        throw Fatal(ExitStatus::WorkFailed, written.error());
}

void deliverNews(const CliArguments& arguments, const QString& news)
{
    deliver(arguments,
            arguments.json ? QJsonDocument(QJsonObject{{"done", news}}).toJson() : printable(news).toUtf8() + '\n');
}

void checkOutput(const CliArguments& arguments)
{
    if (!arguments.writesFile())
        return;
    if (const auto writable = platform::checkWritable(arguments.output); !writable)
        throw Fatal(ExitStatus::WorkFailed, writable.error());
}

QByteArray devicesAsJson(const QList<ListedDevice>& devices)
{
    QJsonArray array;
    for (const ListedDevice& listed : devices) {
        QJsonObject object = toJson(*listed.device);
        const auto host = listed.snapshot->host.text("host.name"_key);
        object.insert("number", listed.number);
        object.insert("host", host ? QJsonValue(*host) : QJsonValue());
        array << object;
    }
    return QJsonDocument(QJsonObject{{"devices", array}}).toJson();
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
