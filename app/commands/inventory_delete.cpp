#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/edit/curation.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryDeleteCommand : public ChangingCommand
{
public:
    InventoryDeleteCommand()
        : ChangingCommand("delete", "Delete a card or host and its history from the inventory", "delete ws07")
    {
        options().argument("CARD_OR_HOST", m_name, cardOrHostHelp);
    }

private:
    ExitStatus run() override
    {
        return edit([this](Database& database) { return erase(database, theCardOrHost(database, m_name)); });
    }

    QString m_name;
};

} // namespace

std::unique_ptr<Command> makeInventoryDeleteCommand()
{
    return std::make_unique<InventoryDeleteCommand>();
}

} // namespace dieshot::cli
