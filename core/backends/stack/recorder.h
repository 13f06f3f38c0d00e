#pragma once

#include "core/model/software.h"

namespace dieshot::stack {

/// Writes this backend's readings into the properties of an installed copy.
inline Recorder recorderOf(Installation& copy)
{
    return {copy.properties, "stack"};
}

} // namespace dieshot::stack
