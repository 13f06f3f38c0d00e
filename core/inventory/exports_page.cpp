#include "core/inventory/exports.h"
#include "core/inventory/presentation.h"
#include "core/report/templates.h"

namespace dieshot::inventory {

Export asHtml(const QList<Card>& cards)
{
    QList<Field> columns;
    for (const QString& name :
         QStringList{"id", "host", "slot", "name", "memory", "driver", "serial", "state", "last_seen"})
        columns << Field(name);
    for (const QString& name : assetNamesOf(cards)) {
        if (name != "serial")
            columns << Field("asset." + name);
    }

    const auto cell = [](const QString& text) { return templates::fields({{"text", text}}); };
    templates::Data page = templates::fields(
        {{"title", "GPU inventory"}, {"count", counted(cards.size(), "card")}, {"written", isoText(now())}});
    templates::setList(page, "tables", QList{cardTable(cards, columns)} + totalTables(cards),
                       [&](const TextTable& table) {
                           templates::Data data = templates::fields({{"caption", table.title}});
                           templates::setList(data, "header", table.rows.first(), cell);
                           templates::setList(data, "rows", table.rows.mid(1), [&](const QStringList& cells) {
                               templates::Data row;
                               templates::setList(row, "cells", cells, cell);
                               return row;
                           });
                           return data;
                       });
    return {templates::render("inventory", page)};
}

} // namespace dieshot::inventory
