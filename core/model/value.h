#pragma once

#include <QStringList>

#include <concepts>
#include <optional>
#include <variant>

namespace dieshot {

/// What a property holds: a flag, a number in base units, a text or a list of texts.
/// A whole number is stored as an integer however it arrived, so equal values compare equal.
class Value
{
public:
    using Storage = std::variant<bool, qint64, double, QString, QStringList>;

    Value(std::same_as<bool> auto flag) : m_storage(flag) {}
    template<std::integral Integer>
        requires(!std::same_as<Integer, bool>)
    Value(Integer number) : m_storage(static_cast<qint64>(number))
    {
    }
    Value(double number);
    Value(QString text) : m_storage(std::move(text)) {}
    Value(QStringList list) : m_storage(std::move(list)) {}

    const Storage& storage() const { return m_storage; }
    std::optional<bool> flag() const;
    std::optional<double> number() const;
    std::optional<QString> text() const;

    bool operator==(const Value&) const = default;

private:
    Storage m_storage;
};

} // namespace dieshot
