#include "core/model/value.h"

#include <cmath>

namespace dieshot {

Value::Value(double number) : m_storage(number)
{
    // A number is stored as an integer exactly if JSON would read it back as one.
    constexpr double endOfIntegers = 0x1p63;
    if (std::trunc(number) == number && std::abs(number) < endOfIntegers)
        m_storage = static_cast<qint64>(number);
}

std::optional<bool> Value::flag() const
{
    if (const auto* flag = std::get_if<bool>(&m_storage))
        return *flag;
    return std::nullopt;
}

std::optional<double> Value::number() const
{
    if (const auto* integer = std::get_if<qint64>(&m_storage))
        return static_cast<double>(*integer);
    if (const auto* real = std::get_if<double>(&m_storage))
        return *real;
    return std::nullopt;
}

std::optional<QString> Value::text() const
{
    if (const auto* text = std::get_if<QString>(&m_storage))
        return *text;
    return std::nullopt;
}

} // namespace dieshot
