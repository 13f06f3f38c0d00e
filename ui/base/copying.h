#pragma once

#include <QStringList>

namespace dieshot {

/// A table's row for the clipboard. A cell that a spreadsheet would take for a formula stays text.
QString tabSeparated(QStringList cells);

} // namespace dieshot
