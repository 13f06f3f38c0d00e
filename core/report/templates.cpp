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

Data tableData(const TextTable& table)
{
    const auto cell = [](const QString& text) { return fields({{"text", text}}); };
    Data data = fields({{"caption", table.title}, {"note", table.note}});
    setList(data, "header", table.rows.size() > 1 ? table.rows.first() : QStringList(), cell);
    setList(data, "rows", table.rows.mid(1), [&](const QStringList& cells) {
        Data row;
        setList(row, "cells", cells, cell);
        return row;
    });
    return data;
}

QByteArray render(const QString& name, Data data)
{
    data.set("version", DIESHOT_VERSION);
    data.set("style", resource("report.css"));
    for (const QString& part : QStringList{"head", "table", "finding"})
        data.set(part.toStdString(), kainjow::mustache::partial([part] { return resource(part + ".mustache"); }));
    kainjow::mustache::mustache page(resource(name + ".mustache"));
    return QByteArray::fromStdString(page.render(data));
}

} // namespace dieshot::templates
