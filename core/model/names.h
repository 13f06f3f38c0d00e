#pragma once

#include <QString>

#include <algorithm>
#include <optional>

namespace dieshot {

/// Specialised beside an enum with `all`: the stored spelling of each enumerator, in order.
template<class Enum>
struct Names;

template<class Enum>
QString nameOf(Enum value)
{
    return QString::fromLatin1(Names<Enum>::all.at(static_cast<size_t>(value)));
}

template<class Enum>
std::optional<Enum> enumNamed(const QString& name)
{
    const auto& all = Names<Enum>::all;
    const auto found
        = std::find_if(all.begin(), all.end(), [&](const char* each) { return name == QLatin1StringView(each); });
    if (found == all.end())
        return std::nullopt;
    return static_cast<Enum>(found - all.begin());
}

} // namespace dieshot
