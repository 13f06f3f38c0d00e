#include "core/model/json.h"

namespace dieshot {
namespace {

const QString absent = QStringLiteral("absent");

QJsonObject installationToJson(const Installation& copy)
{
    QJsonObject object = copy.version ? QJsonObject{{"version", *copy.version}} : toJson(copy.version.error());
    if (copy.version)
        insertIfAny(object, "detail", copy.note);
    insertIfAny(object, "path", copy.path);
    insertIfAny(object, "origin", copy.origin);
    if (copy.precedence)
        object.insert("precedence", nameOf(*copy.precedence));
    if (!copy.properties.all().isEmpty())
        object.insert("properties", toJson(copy.properties));
    return object;
}

Installation readInstallation(const JsonNode& node)
{
    Installation copy;
    if (node["missing"].isPresent()) {
        copy.version = readMissing(node);
    } else {
        copy.version = node["version"].text();
        copy.note = node["detail"].textOrEmpty();
    }
    copy.path = node["path"].textOrEmpty();
    copy.origin = node["origin"].textOrEmpty();
    if (node["precedence"].isPresent())
        copy.precedence = node["precedence"].named<Precedence>();
    copy.properties = readProperties(node["properties"]);
    return copy;
}

} // namespace

QJsonObject toJson(const Software& software)
{
    QJsonObject object
        = software.copies.isEmpty() ? QJsonObject{{"missing", absent}} : installationToJson(software.copies.first());
    object.insert("name", software.name);
    object.insert("kind", nameOf(software.kind));
    QJsonArray others;
    for (const Installation& copy : software.copies.mid(1))
        others << installationToJson(copy);
    insertIfAny(object, "others", others);
    return object;
}

Software readSoftware(const JsonNode& node)
{
    Software software{node["name"].text()};
    if (node["kind"].isPresent())
        software.kind = node["kind"].named<SoftwareKind>();
    if (node["missing"].textOrEmpty() != absent)
        software.copies << readInstallation(node) << readList(node["others"], readInstallation);
    return software;
}

} // namespace dieshot
