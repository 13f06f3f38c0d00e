#pragma once

#include <QCoreApplication>

namespace dieshot {

/// Translates the core's labels where the window has installed a translator. The terminal installs none, and what a
/// snapshot stores is never translated.
class Words
{
    Q_DECLARE_TR_FUNCTIONS(dieshot::Words)
};

} // namespace dieshot
