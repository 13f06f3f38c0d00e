#include "core/model/json.h"

namespace dieshot {
namespace {

QJsonObject sizeToJson(const Maybe<qint64>& bytes)
{
    return bytes ? QJsonObject{{"value", *bytes}} : toJson(bytes.error());
}

Maybe<qint64> readSize(const JsonNode& node)
{
    return node["missing"].isPresent() ? readMissing(node) : Maybe<qint64>(node["value"].integer());
}

} // namespace

QJsonObject toJson(const LimitFinding& finding)
{
    QJsonObject object{{"name", nameOf(finding.limit)}, {"default", sizeToJson(finding.initial)}};
    if (finding.trial) {
        object.insert("requested", finding.trial->requested);
        object.insert("granted", finding.trial->granted.value_or(-1) >= finding.trial->requested);
        object.insert("new", sizeToJson(finding.trial->granted));
        object.insert("cost", sizeToJson(finding.trial->cost));
    }
    return object;
}

LimitFinding readLimitFinding(const JsonNode& node)
{
    LimitFinding finding{node["name"].named<ContextLimit>(), readSize(node["default"])};
    if (node["requested"].isPresent())
        finding.trial = {node["requested"].integer(), readSize(node["new"]), readSize(node["cost"])};
    return finding;
}

} // namespace dieshot
