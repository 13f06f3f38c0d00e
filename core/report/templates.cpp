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

Data sectionData(const Section& section)
{
    static const QStringList classes{"", "brief", "dim extra", "long", "long"};
    const auto classOf
        = [&](qsizetype column) { return classes[std::to_underlying(section.columns.value(column).kind)]; };
    const auto line = [](const QString& text) { return fields({{"text", text}}); };
    const auto columns = std::views::iota(qsizetype{0}, section.columns.size());

    Data data = fields({{"caption", section.title}});
    setList(data, "notes", section.notes, line);
    setList(data, "header", columns, [&](qsizetype column) {
        return fields({{"text", section.columns[column].title}, {"class", classOf(column)}});
    });
    setList(data, "rows", section.rows, [&](const Section::Row& row) {
        Data cells = fields({{"span", QString::number(section.columns.size() - 1)}});
        setList(cells, "cells", columns, [&](qsizetype column) {
            return fields({{"text", row.cells.value(column).text}, {"class", classOf(column)}});
        });
        setList(cells, "details", row.details,
                [&](const auto& detail) { return line(detail.first + ": " + detail.second); });
        return cells;
    });
    return data;
}

QByteArray render(const QString& name, Data data)
{
    data.set("version", DIESHOT_VERSION);
    data.set("style", resource("report.css"));
    for (const QString& part : QStringList{"head", "table", "finding", "card_table"})
        data.set(part.toStdString(), kainjow::mustache::partial([part] { return resource(part + ".mustache"); }));
    kainjow::mustache::mustache page(resource(name + ".mustache"));
    return QByteArray::fromStdString(page.render(data));
}

} // namespace dieshot::templates
