#include "core/monitor/sample_formats.h"

#include "core/model/catalog.h"
#include "core/model/json.h"
#include "core/text/csv.h"

#include <QJsonDocument>

namespace dieshot {
namespace {

QString timeText(double time)
{
    return QDateTime::fromMSecsSinceEpoch(std::llround(time * 1000), Qt::UTC).toString(Qt::ISODateWithMs);
}

} // namespace

const QList<Key>& sampledKeys()
{
    static const QList<Key> all = [] {
        QList<Key> keys;
        for (const PropertyInfo& info : catalog()) {
            const bool isLimit = info.key == "memory.total"_key || info.key == "power.limit"_key;
            if (isLimit || (info.nature != Nature::Fact && info.group != Group::Host && info.group != Group::Process))
                keys << info.key;
        }
        return keys;
    }();
    return all;
}

QByteArray csvHeader()
{
    return "time,device," + sampledKeys().join(u',').toUtf8() + '\n';
}

QByteArray csvRows(const QList<Roster::Entry>& devices, double time)
{
    QString text;
    for (const auto& [device, number] : devices) {
        text += timeText(time) + u',' + csvText(device.id);
        for (const Key& key : sampledKeys()) {
            text += u',';
            if (const Reading* reading = device.properties.find(key); reading && reading->outcome)
                text += csvValue(*reading->outcome);
        }
        text += u'\n';
    }
    return text.toUtf8();
}

QByteArray jsonLines(const QList<Roster::Entry>& devices, double time)
{
    QByteArray text;
    for (const auto& [device, number] : devices) {
        Properties sampled;
        for (const Key& key : sampledKeys()) {
            if (const Reading* reading = device.properties.find(key))
                sampled.set(key, *reading);
        }
        const QJsonObject line{{"time", timeText(time)},
                               {"device", device.id},
                               {"number", number},
                               {"name", device.displayName()},
                               {"properties", toJson(sampled)},
                               {"processes", toJsonArray(device.processes)}};
        text += QJsonDocument(line).toJson(QJsonDocument::Compact) + '\n';
    }
    return text;
}

} // namespace dieshot
