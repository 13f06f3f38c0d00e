#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/exchange/json.h"
#include "core/present/inventory_sections.h"
#include "core/present/renderers.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryHistoryCommand : public InventoryCommand
{
public:
    InventoryHistoryCommand()
        : InventoryCommand("history", "Show the history of a card or host, with its benchmark trend", "history ws07")
    {
        options().argument("CARD_OR_HOST", m_name, cardOrHostHelp);
    }

private:
    ExitStatus run() override
    {
        const auto database = store().open(Access::Read);
        const StoredHistory history = shown(historyOf(*database, theCardOrHost(*database, m_name)));
        if (output().isJson)
            output().deliver(historyAsJson(history));
        else
            output().deliver(asText(history));
        return ExitStatus::Done;
    }

    static TextOutput asText(const StoredHistory& history)
    {
        TextOutput out;
        if (history.card)
            renderText(out, cardDescription(history), {.showsHeadings = false});
        else
            out.line("Host " + history.host, TextStyle::Heading);
        out.gap();
        const Time last = history.scans.value(history.scans.size() - 1).at;
        out.line(QString("%1, from %2 to %3 (%4)")
                     .arg(counted(history.scans.size(), "scan"), localText(history.scans.value(0).at), localText(last),
                          ageText(last)));
        for (const Section& section : {changeSection(history.changes, history.edits), trendSection(history.trends)})
            renderText(out, section, {.showsTitle = false});
        return out;
    }

    static Section cardDescription(const StoredHistory& history)
    {
        const Card& card = *history.card;
        QList<Field> fields;
        for (const QString& name : QStringList{"state", "host", "slot", "uuid", "serial", "driver", "vbios"})
            fields << Field(name);
        for (const QString& name : assetNamesOf({card}))
            fields << Field("asset." + name);
        QList<QStringList> rows;
        for (const Field& field : std::as_const(fields)) {
            if (const QStringList row{field.label(), field.textOf(card)}; !row.last().isEmpty() && !rows.contains(row))
                rows << row;
        }
        for (const CardId record : history.merged)
            rows << QStringList{"Merged record", QString::number(record)};

        Section section{QString("Card %1: %2").arg(QString::number(card.id), card.properties.text("name"_key)),
                        {{"Field"}, {"Value"}}};
        for (const QStringList& row : std::as_const(rows))
            section.addRow(row);
        return section;
    }

    QString m_name;
};

} // namespace

std::unique_ptr<Command> makeInventoryHistoryCommand()
{
    return std::make_unique<InventoryHistoryCommand>();
}

} // namespace dieshot::cli
