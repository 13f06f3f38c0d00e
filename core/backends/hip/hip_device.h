#pragma once

#include "core/backends/hip/hip_api.h"

namespace dieshot::hip {

/// Records a device's properties and attributes, and returns whether it is one of AMD's.
bool readDevice(const Recorder& out, const Api& api, int device);

/// AMD's UUID is the card's unique id in hexadecimal digits; consumer cards may have none.
Maybe<QString> readUuid(const Api& api, int device);

} // namespace dieshot::hip
