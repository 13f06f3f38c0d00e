#pragma once

#include "core/backends/backend.h"

namespace dieshot {

/// The software above the cards: drivers, toolkits, libraries and compilers. It touches no card.
std::unique_ptr<Backend> makeStackBackend(const BackendOptions& options);

} // namespace dieshot
