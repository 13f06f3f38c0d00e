#pragma once

#include "core/inventory/exchange/xlsx.h"

namespace dieshot::inventory {

/// What a cell's number format says about its number. A workbook has no other way to tell a date from a count.
struct NumberFormat
{
    bool isDate = false;
    bool isTime = false;
    bool isPercent = false;
    /// The digits of a format such as `00000`, which keeps a tag's leading zeros.
    qsizetype paddedDigits = 0;
    QString currency = {};

    /// `code` is empty for a format that is built in.
    static NumberFormat of(int id, const QString& code);
    /// `countsFrom1904` is the date system of older Macs.
    TableCell cellOf(double number, bool countsFrom1904) const;
};

} // namespace dieshot::inventory
