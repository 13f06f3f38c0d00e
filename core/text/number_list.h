#pragma once

#include "core/model/numa.h"

#include <QStringList>

namespace dieshot {

/// Such as "0, 1, 3", or for many cards "0-4, 6-63".
inline QString numberList(const QStringList& numbers)
{
    constexpr qsizetype mostSpeltOut = 4;
    const auto whole = numbers.size() > mostSpeltOut ? parseCpuList(numbers.join(u',')) : std::nullopt;
    return whole ? formatCpuList(*whole).replace(u',', ", ") : numbers.join(", ");
}

} // namespace dieshot
