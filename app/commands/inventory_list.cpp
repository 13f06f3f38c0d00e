#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/exchange/json.h"
#include "core/present/inventory_sections.h"
#include "core/present/renderers.h"
#include "core/present/value_sections.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryListCommand : public InventoryCommand
{
public:
    InventoryListCommand()
        : InventoryCommand("list", "List or search the cards (the default command)", "list --free 'memory>=24GB'")
    {
        m_cards.addOptions(options());
        options().flag("--totals", m_showsTotals, "Count the cards by model and by driver instead of listing them");
        options()
            .text("--by", m_groupedBy, "FIELD",
                  "Count the cards by room, owner or any other field, with their value and the next warranty to end")
            .needs
            = "--totals";
    }

private:
    ExitStatus run() override
    {
        const Filter filter(m_cards.terms);
        if (!m_groupedBy.isEmpty()) {
            showGroups(filter, Field(m_groupedBy));
            return ExitStatus::Done;
        }
        const CardQuery query{filter, m_cards.includesRetired, output().isJson && !m_showsTotals};
        const QList<Card> cards = shown(findCards(*store().open(Access::Read), query));
        if (output().isJson)
            output().deliver(m_showsTotals ? totalsAsJson(cards) : cardsAsJson(cards));
        else if (cards.isEmpty())
            tellOfNoCards(filter);
        else
            output().deliver(
                renderText(m_showsTotals ? totalSections(cards) : QList{cardSection(cards, shownColumns(filter))},
                           {.showsTitle = false}));
        return ExitStatus::Done;
    }

    void showGroups(const Filter& filter, const Field& field) const
    {
        const QList<Card> cards
            = findCards(*store().open(Access::Read),
                        {.filter = filter, .includesRetired = m_cards.includesRetired, .neededFields = {field}});
        if (output().isJson)
            output().deliver(groupsAsJson(totalsByField(cards, field, output().isMasked)));
        else if (cards.isEmpty())
            tellOfNoCards(filter);
        else
            output().deliver(renderText(QList{valueSection(cards, field, output().isMasked)}, {.showsTitle = false}));
    }

    void tellOfNoCards(const Filter& filter) const
    {
        output().deliver(filter.isEmpty() ? "There are no cards.\n" : "No card matches.\n");
    }

    /// The name of one of the lab's own fields may tell as much as its values, so --redact leaves it out.
    QList<Field> shownColumns(const Filter& filter) const
    {
        QList<Field> columns = columnsFor(filter);
        columns.removeIf([&](const Field& column) {
            return output().isMasked && column.kind() == Field::Kind::Asset
                && !standardAssets().contains(column.name());
        });
        return columns;
    }

    CardTerms m_cards;
    bool m_showsTotals = false;
    QString m_groupedBy;
};

} // namespace

std::unique_ptr<Command> makeInventoryListCommand()
{
    return std::make_unique<InventoryListCommand>();
}

} // namespace dieshot::cli
