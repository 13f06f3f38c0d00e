#pragma once

#include <QStringList>

namespace dieshot {

struct TextTable
{
    QString title;
    /// The first is the header.
    QList<QStringList> rows;
    QString note = {};

    bool operator==(const TextTable&) const = default;
};

} // namespace dieshot
