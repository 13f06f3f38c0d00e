#pragma once

namespace dieshot {

/// Numbered as CUDA and HIP both number them.
enum class ContextLimit : unsigned { Stack, PrintfBuffer, Heap };

} // namespace dieshot
