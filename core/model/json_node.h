#pragma once

#include "core/model/names.h"

#include <QJsonValue>
#include <QList>

#include <optional>
#include <stdexcept>

namespace dieshot {

/// JSON that is well formed but not of the expected shape. The message names the place.
class JsonShapeError : public std::runtime_error
{
public:
    explicit JsonShapeError(const QString& message) : std::runtime_error(message.toStdString()) {}
    QString message() const { return QString::fromUtf8(what()); }
};

/// A JSON value that knows its path. Each accessor throws JsonShapeError rather than return a default.
class JsonNode
{
public:
    explicit JsonNode(QJsonValue value, QString path = {}) : m_value(std::move(value)), m_path(std::move(path)) {}

    /// Building the paths takes a third of the reading time. These nodes skip it, so their errors name no place.
    static JsonNode withoutPaths(QJsonValue value);

    const QJsonValue& value() const { return m_value; }
    bool isPresent() const { return !m_value.isUndefined() && !m_value.isNull(); }

    /// A member of this object. Members of an absent object are absent.
    JsonNode operator[](const QString& member) const;
    JsonNode operator[](const char* asciiMember) const;
    /// An absent object has no members, and an absent list no items.
    QStringList members() const;
    QList<JsonNode> items() const;

    QString text() const;
    QString textOrEmpty() const { return isPresent() ? text() : QString(); }
    QStringList texts() const;
    double number() const;
    std::optional<double> numberIfAny() const { return isPresent() ? std::optional(number()) : std::nullopt; }
    qint64 integer() const;
    bool flag() const;
    bool flagOrFalse() const { return isPresent() && flag(); }

    template<class Enum>
    Enum named() const
    {
        if (const auto known = enumNamed<Enum>(text()))
            return *known;
        fail(QString("has the unknown value \"%1\"").arg(text()));
    }

    [[noreturn]] void fail(const QString& problem) const;

private:
    void expect(QJsonValue::Type type, const char* description) const;

    QJsonValue m_value;
    std::optional<QString> m_path;
};

} // namespace dieshot
