#pragma once

#include <QCoreApplication>

namespace dieshot {

/// Translates the core's labels where the window has installed a translator. The terminal installs none.
class Words
{
    Q_DECLARE_TR_FUNCTIONS(dieshot::Words)
};

} // namespace dieshot
