#include "core/cards/xids.h"

#include "core/cards/built_in_file.h"

#include <QMap>

namespace dieshot {
namespace {

QMap<qint64, Xid> readXids()
{
    const JsonNode root = builtInJson(":/data/xids.json");
    QMap<qint64, Xid> all;
    for (const JsonNode& row : root["xids"].items()) {
        for (const JsonNode& number : row["xids"].items())
            all.insert(number.integer(), {row["action"].named<XidAction>(), row["meaning"].text()});
    }
    return all;
}

} // namespace

Xid xidNumbered(int number)
{
    static const QMap<qint64, Xid> all = readXids();
    return all.value(number, {XidAction::Report, "NVIDIA's catalog does not explain it"});
}

} // namespace dieshot
