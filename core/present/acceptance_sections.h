#pragma once

#include "core/compare/acceptance.h"
#include "core/present/section.h"

#include <QJsonArray>

namespace dieshot {

/// For each model a table of its cards, and a chart of how many stand where.
QList<Section> acceptanceSections(const QList<Snapshot>& machines);

/// `[{"name", "cards": [{"host", "device", "number", "standing", "test", "share", "cause"}]}]`
QJsonArray acceptanceAsJson(const QList<Snapshot>& machines);

} // namespace dieshot
