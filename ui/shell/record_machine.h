#pragma once

class QWidget;

namespace dieshot {

/// Asks for a file, has `dieshot-cli record` write it, and then says how that has ended. It returns at once.
void askAndRecordMachine(QWidget* window);

} // namespace dieshot
