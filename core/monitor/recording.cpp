#include "core/monitor/recording.h"

#include "core/importers/delimited.h"
#include "core/model/catalog.h"
#include "core/model/json.h"

#include <QJsonDocument>

namespace dieshot {
namespace {

struct Sample
{
    QString time;
    QString deviceId;
    Properties readings;
};

Sample fromJson(const QString& line)
{
    const QJsonDocument json = QJsonDocument::fromJson(line.toUtf8());
    if (!json.isObject())
        throw JsonShapeError("it is no JSON object");
    const JsonNode node(json.object());
    return {node["time"].text(), node["device"].text(), readProperties(node["properties"])};
}

Sample fromCsv(const QStringList& cells, const QList<PropertyInfo>& columns)
{
    if (cells.size() != columns.size())
        throw JsonShapeError(QString("it has %1 cells, and the header has %2").arg(cells.size()).arg(columns.size()));
    Sample sample{cells[0], cells[1], {}};
    const Recorder out(sample.readings, "recording");
    for (qsizetype i = 2; i < cells.size(); ++i) {
        const Unit unit = columns[i].unit;
        if (cells[i].isEmpty() || unit == Unit::Text || unit == Unit::Flag)
            continue;
        bool isNumber = false;
        const double number = cells[i].toDouble(&isNumber);
        if (unit == Unit::List)
            out.value(columns[i].key, cells[i] == "none" ? QStringList() : cells[i].split(u';'));
        else if (isNumber && std::isfinite(number))
            out.value(columns[i].key, number);
        else
            throw JsonShapeError(QString("%1 is \"%2\", which is no number").arg(columns[i].key, cells[i]));
    }
    return sample;
}

/// Gathers the lines of one time into one sample of the machine.
class Replay
{
public:
    explicit Replay(const Snapshot& machine) : m_machine(&machine), m_now(machine) { m_now.devices.clear(); }

    void add(const Sample& sample)
    {
        const QDateTime time = QDateTime::fromString(sample.time, Qt::ISODateWithMs);
        if (!time.isValid())
            throw JsonShapeError(QString("\"%1\" is no time").arg(sample.time));
        if (time.toSecsSinceEpoch() <= 0)
            throw JsonShapeError(QString("\"%1\" lies before 1970").arg(sample.time));
        if (time != m_time)
            flush();
        m_time = time;
        if (const Device* known = m_machine->device(sample.deviceId); known && !m_now.device(known->id)) {
            Device& device = m_now.devices.emplace_back(Device{known->id, known->kind, known->parent, sample.readings});
            Recorder(device.properties, "recording").value("name"_key, known->displayName());
        }
    }

    const History& flush()
    {
        if (!m_now.devices.isEmpty())
            m_history.record(m_now, units::fromMilli(static_cast<double>(m_time.toMSecsSinceEpoch())));
        m_now.devices.clear();
        return m_history;
    }

private:
    const Snapshot* m_machine;
    Snapshot m_now;
    QDateTime m_time;
    History m_history;
};

} // namespace

std::expected<History, QString> readRecording(const QString& text, const Snapshot& machine)
{
    QStringList lines = text.split(u'\n');
    const QChar separator = text.startsWith(u"time;") ? u';' : (text.startsWith(u"time\t") ? u'\t' : u',');
    const auto cellsOf = [&](const QString& line) { return importers::readDelimited(line, separator).value(0).cells; };
    QList<PropertyInfo> columns;
    const bool isJson = text.trimmed().startsWith(u'{');
    for (const Key& key : isJson ? QStringList() : cellsOf(lines.first()))
        columns << describe(key);
    if (!isJson && (columns.size() < 3 || columns[0].key != "time" || columns[1].key != "device"))
        return std::unexpected(QString("it is not what `monitor` writes as CSV or JSON lines"));

    Replay replay(machine);
    for (qsizetype i = isJson ? 0 : 1; i < lines.size(); ++i) {
        try {
            if (!QString(lines[i]).remove(separator).trimmed().isEmpty()) // A spreadsheet's empty row has only those.
                replay.add(isJson ? fromJson(lines[i]) : fromCsv(cellsOf(lines[i]), columns));
        } catch (const JsonShapeError& damage) {
            if (i + 1 < lines.size())
                return std::unexpected(QString("line %1: ").arg(i + 1) + damage.message());
        }
    }
    const History& history = replay.flush();
    if (history.subjects().isEmpty())
        return std::unexpected("it has no sample of a device of " + machine.hostName());
    return history;
}

} // namespace dieshot
