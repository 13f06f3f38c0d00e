#pragma once

#include "core/importers/transcript.h"

namespace dieshot::importers {

/// Adds one GPU and its MIG slices, from any of nvidia-smi's three forms. `log` holds the driver's versions.
void addNvidiaSmiGpu(Transcript& transcript, const Field& gpu, const Field& log);

} // namespace dieshot::importers
