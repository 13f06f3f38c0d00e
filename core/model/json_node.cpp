#include "core/model/json_node.h"

#include <QJsonArray>
#include <QJsonObject>

namespace dieshot {

JsonNode JsonNode::withoutPaths(QJsonValue value)
{
    JsonNode node(std::move(value));
    node.m_path.reset();
    return node;
}

JsonNode JsonNode::operator[](const char* asciiMember) const
{
    const QLatin1StringView member(asciiMember);
    return !m_path && m_value.isObject() ? withoutPaths(m_value[member]) : (*this)[QString(member)];
}

JsonNode JsonNode::operator[](const QString& member) const
{
    if (isPresent())
        expect(QJsonValue::Object, "an object");
    if (!m_path)
        return withoutPaths(m_value[member]);
    return JsonNode(m_value[member], m_path->isEmpty() ? member : *m_path + u'.' + member);
}

QStringList JsonNode::members() const
{
    if (isPresent())
        expect(QJsonValue::Object, "an object");
    return m_value.toObject().keys();
}

QList<JsonNode> JsonNode::items() const
{
    if (isPresent())
        expect(QJsonValue::Array, "a list");
    QList<JsonNode> nodes;
    const QJsonArray array = m_value.toArray();
    nodes.reserve(array.size());
    for (const auto& item : array)
        nodes << (m_path ? JsonNode(item, *m_path + u'[' + QString::number(nodes.size()) + u']') : withoutPaths(item));
    return nodes;
}

QString JsonNode::text() const
{
    expect(QJsonValue::String, "a text");
    return m_value.toString();
}

QStringList JsonNode::texts() const
{
    QStringList all;
    for (const JsonNode& item : items())
        all << item.text();
    return all;
}

double JsonNode::number() const
{
    expect(QJsonValue::Double, "a number");
    return m_value.toDouble();
}

qint64 JsonNode::integer() const
{
    expect(QJsonValue::Double, "a whole number");
    if (m_value.toInteger(0) != m_value.toInteger(1))
        fail("should be a whole number");
    return m_value.toInteger();
}

bool JsonNode::flag() const
{
    expect(QJsonValue::Bool, "true or false");
    return m_value.toBool();
}

void JsonNode::fail(const QString& problem) const
{
    throw JsonShapeError(m_path.value_or(QString()) + u' ' + problem);
}

void JsonNode::expect(QJsonValue::Type type, const char* description) const
{
    if (m_value.type() != type)
        fail(m_value.isUndefined() ? QString("is missing") : "should be " + QString::fromLatin1(description));
}

} // namespace dieshot
