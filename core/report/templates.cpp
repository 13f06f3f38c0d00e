#include "core/report/templates.h"

#include <QFile>

namespace dieshot::templates {
namespace {

std::string resource(const QString& name)
{
    QFile file(":/report/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : std::string();
}

} // namespace

Data fields(std::initializer_list<std::pair<const char*, QString>> texts)
{
    Data object;
    for (const auto& [name, text] : texts)
        object.set(name, text.isEmpty() ? Data(false) : Data(text.toStdString()));
    return object;
}

QByteArray render(const QString& name, Data data)
{
    data.set("version", DIESHOT_VERSION);
    data.set("style", resource("report.css"));
    for (const QString& part : QStringList{"head", "property_groups"})
        data.set(part.toStdString(), kainjow::mustache::partial([part] { return resource(part + ".mustache"); }));
    kainjow::mustache::mustache page(resource(name + ".mustache"));
    return QByteArray::fromStdString(page.render(data));
}

} // namespace dieshot::templates
