#include "core/model/json.h"

namespace dieshot {
namespace {

int readInt(const JsonNode& node)
{
    if (!std::in_range<int>(node.integer()))
        node.fail("is out of range");
    return static_cast<int>(node.integer());
}

/// A cause that only a later release knows counts as unspecified.
Cause readCause(const JsonNode& node)
{
    const JsonNode kind = node["cause"];
    const JsonNode code = node["code"];
    return {kind.isPresent() ? enumNamed<Cause::Kind>(kind.text()).value_or(Cause::Unspecified) : Cause::Unspecified,
            code.isPresent() ? readInt(code) : 0};
}

void insertCause(QJsonObject& object, Cause cause)
{
    if (cause != Cause::Unspecified)
        object.insert("cause", nameOf(cause.kind));
    if (cause.code != 0)
        object.insert("code", cause.code);
}

Reading readReading(const JsonNode& node)
{
    const JsonNode value = node["value"];
    if (value.isPresent() == node["missing"].isPresent())
        node.fail("needs either a value or the reason why it is missing");
    if (!value.isPresent())
        return {readMissing(node), node["source"].textOrEmpty()};
    return {readValue(value), node["source"].textOrEmpty(), node["detail"].textOrEmpty(), readCause(node)};
}

Process readProcess(const JsonNode& node)
{
    return {node["pid"].integer(), readProperties(node["properties"])};
}

} // namespace

QJsonValue toJson(const Value& value)
{
    return std::visit(
        []<class T>(const T& held) -> QJsonValue {
            if constexpr (std::same_as<T, QStringList>)
                return QJsonArray::fromStringList(held);
            else
                return held;
        },
        value.storage());
}

Value readValue(const JsonNode& node)
{
    const QJsonValue& json = node.value();
    switch (json.type()) {
    case QJsonValue::Bool:
        return node.flag();
    case QJsonValue::Double:
        return json.toInteger(0) == json.toInteger(1) ? Value(node.integer()) : Value(node.number());
    case QJsonValue::Array:
        return node.texts();
    default:
        return node.text();
    }
}

void insertIfAny(QJsonObject& object, const QString& member, const QString& text)
{
    if (!text.isEmpty())
        object.insert(member, text);
}

void insertIfAny(QJsonObject& object, const QString& member, const QJsonArray& list)
{
    if (!list.isEmpty())
        object.insert(member, list);
}

QJsonValue numberOrNull(std::optional<double> number)
{
    return number ? QJsonValue(*number) : QJsonValue();
}

QJsonObject toJson(const Missing& why)
{
    QJsonObject object{{"missing", nameOf(why.reason)}, {"detail", why.detail}};
    insertCause(object, why.cause);
    return object;
}

std::unexpected<Missing> readMissing(const JsonNode& node)
{
    return std::unexpected(Missing{node["missing"].named<Absence>(), node["detail"].textOrEmpty(), readCause(node)});
}

QJsonObject toJson(const Reading& reading)
{
    QJsonObject object{{"source", reading.source}};
    if (reading.outcome)
        object.insert("value", toJson(*reading.outcome));
    else
        object.insert("missing", nameOf(reading.outcome.error().reason));
    insertIfAny(object, "detail", reading.detail());
    insertCause(object, reading.cause());
    return object;
}

QJsonObject toJson(const Properties& properties)
{
    QJsonObject object;
    for (const auto& [key, readings] : properties.all().asKeyValueRange()) {
        QJsonObject preferred = toJson(readings.first());
        QJsonArray others;
        for (const Reading& other : std::span(readings).subspan(1))
            others << toJson(other);
        insertIfAny(preferred, "others", others);
        object.insert(key, preferred);
    }
    return object;
}

Properties readProperties(const JsonNode& node)
{
    Properties properties;
    for (const Key& key : node.members()) {
        const JsonNode property = node[key];
        properties.set(key, readReading(property));
        for (const JsonNode& other : property["others"].items())
            properties.set(key, readReading(other));
    }
    return properties;
}

QJsonObject toJson(const Process& process)
{
    return {{"pid", process.pid}, {"properties", toJson(process.properties)}};
}

QJsonObject toJson(const Device& device)
{
    QJsonObject object{{"id", device.id},
                       {"kind", nameOf(device.kind)},
                       {"parent", device.parent.isEmpty() ? QJsonValue() : device.parent},
                       {"properties", toJson(device.properties)}};
    insertIfAny(object, "processes", toJsonArray(device.processes));
    return object;
}

Device readDevice(const JsonNode& node)
{
    Device device;
    device.id = node["id"].text();
    device.kind = node["kind"].named<DeviceKind>();
    device.parent = node["parent"].textOrEmpty();
    device.properties = readProperties(node["properties"]);
    device.processes = readList(node["processes"], readProcess);
    return device;
}

QJsonObject toJson(const BackendStatus& status)
{
    QJsonObject object{{"name", status.name}, {"state", nameOf(status.state)}};
    insertIfAny(object, "detail", status.detail);
    insertIfAny(object, "version", status.version);
    insertCause(object, status.cause);
    return object;
}

BackendStatus readBackendStatus(const JsonNode& node)
{
    return {node["name"].text(), node["state"].named<BackendState>(), node["detail"].textOrEmpty(),
            node["version"].textOrEmpty(), readCause(node)};
}

QJsonObject toJson(const Environment& environment)
{
    QJsonObject object;
    for (const auto& [name, value] : environment.asKeyValueRange())
        object.insert(name, value);
    return object;
}

Environment readEnvironment(const JsonNode& node)
{
    Environment environment;
    for (const QString& name : node.members())
        environment.insert(name, node[name].text());
    return environment;
}

QJsonObject toJson(const NumaNode& node)
{
    QJsonArray cores;
    for (const CpuList& core : node.cores)
        cores << formatCpuList(core);
    return {{"node", node.index},
            {"socket", numberOrNull(node.socket)},
            {"memory", node.memoryBytes ? QJsonValue(*node.memoryBytes) : QJsonValue()},
            {"cores", cores}};
}

NumaNode readNumaNode(const JsonNode& node)
{
    NumaNode numa{readInt(node["node"])};
    if (node["socket"].isPresent())
        numa.socket = readInt(node["socket"]);
    if (node["memory"].isPresent())
        numa.memoryBytes = node["memory"].integer();
    numa.cores = readList(node["cores"], [](const JsonNode& core) {
        constexpr qsizetype mostThreads = 64;
        const auto threads = parseCpuList(core.text());
        if (!threads || threads->isEmpty() || threads->size() > mostThreads)
            core.fail("should list a core's threads, such as \"0,64\"");
        return *threads;
    });
    return numa;
}

} // namespace dieshot
