#include "ui/base/copying.h"

#include "core/text/csv.h"

namespace dieshot {

QString tabSeparated(QStringList cells)
{
    for (QString& cell : cells) {
        cell = cell.simplified();
        // A spreadsheet takes the quotes off a cell, and a lone dash stands for a missing value.
        if (cell.size() > 1 && QStringView(u"=+-@\"").contains(cell.front()))
            cell = csvText(cell);
    }
    return cells.join(u'\t');
}

} // namespace dieshot
