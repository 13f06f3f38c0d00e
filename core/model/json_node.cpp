#include "core/model/json_node.h"

#include <QJsonArray>
#include <QJsonObject>

namespace dieshot {

JsonNode JsonNode::operator[](const QString& member) const
{
    if (isPresent())
        expect(QJsonValue::Object, "an object");
    return JsonNode(m_value[member], m_path.isEmpty() ? member : m_path + u'.' + member);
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
    for (const auto& item : array)
        nodes << JsonNode(item, m_path + u'[' + QString::number(nodes.size()) + u']');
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
    throw JsonShapeError(m_path + u' ' + problem);
}

void JsonNode::expect(QJsonValue::Type type, const QString& description) const
{
    if (m_value.type() != type)
        fail(m_value.isUndefined() ? QString("is missing") : "should be " + description);
}

} // namespace dieshot
