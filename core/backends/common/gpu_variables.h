#pragma once

#include "core/model/snapshot.h"

namespace dieshot {

/// The variables of this process that change how GPUs behave. They come from a list, so no secret is among them.
Environment gpuVariables();

} // namespace dieshot
