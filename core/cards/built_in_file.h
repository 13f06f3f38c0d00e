#pragma once

#include "core/model/json_node.h"

/// The data files that are compiled into the program. Tests read each of them, so a fault in one is not handled.
namespace dieshot {

/// `path` is a Qt resource, such as ":/data/xids.json".
QByteArray builtInFile(const QString& path);
JsonNode builtInJson(const QString& path);

} // namespace dieshot
