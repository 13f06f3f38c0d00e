#pragma once

#include "core/inventory/archive.h"
#include "core/inventory/sightings.h"

namespace dieshot::inventory {

struct PresentState
{
    Properties properties;
    /// See Card.
    QString use;
};

/// The latest scan's readings, with the lasting ones that only other tools gave. Those note their date.
PresentState presentStateOf(const QList<Sighting>& life, Archive& archive);

} // namespace dieshot::inventory
