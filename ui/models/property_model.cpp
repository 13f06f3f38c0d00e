#include "ui/models/property_model.h"

#include "core/model/property_rows.h"
#include "core/model/search_words.h"

namespace dieshot {

PropertyModel::PropertyModel(QObject* parent)
    : KeyedTreeModel({tr("Property"), tr("Value"), tr("Source"), tr("Description")}, parent)
{
}

void PropertyModel::setProperties(const Properties& properties)
{
    std::vector<TreeRow> groups;
    for (const PropertyGroup& group : groupedRows(properties)) {
        TreeRow& heading = groups.emplace_back(TreeRow{group.title, {.cells = {group.title}, .isHeading = true}});
        for (const PropertyRow& row : group.rows) {
            const QString about = row.remark.isEmpty() ? row.info.help : row.remark + " — " + row.info.help;
            const unsigned dimColumns = row.isMissing ? 0b1110 : 0b1100;
            const QString toolTip
                = QString("%1: %2\n%3\n%4").arg(row.info.key, row.value, row.info.help, row.remark).trimmed();
            heading.children.push_back({row.info.key,
                                        {.cells = {row.info.label, row.value, row.source, about},
                                         .toolTip = toolTip,
                                         .dimColumns = dimColumns,
                                         .hiddenText = row.info.key + u'\n' + searchWordsOf(row.info.key)}});
        }
    }
    setRows(groups);
}

} // namespace dieshot
