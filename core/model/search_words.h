#pragma once

#include "core/model/properties.h"

namespace dieshot {

/// What people also call the property or the benchmark, such as "VRAM" or "TDP", for a search to find it by.
QString searchWordsOf(const Key& key);

} // namespace dieshot
