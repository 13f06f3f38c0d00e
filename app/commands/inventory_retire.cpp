#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/edit/curation.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryRetireCommand : public ChangingCommand
{
public:
    InventoryRetireCommand()
        : ChangingCommand("retire", "Take a card or host out of service, and keep its history", "retire 12")
    {
        options().argument("CARD_OR_HOST", m_name, cardOrHostHelp);
        options().flag("--undo", m_undoes, "Put it back in service");
    }

private:
    ExitStatus run() override
    {
        return edit(
            [this](Database& database) { return setRetired(database, theCardOrHost(database, m_name), !m_undoes); });
    }

    QString m_name;
    bool m_undoes = false;
};

} // namespace

std::unique_ptr<Command> makeInventoryRetireCommand()
{
    return std::make_unique<InventoryRetireCommand>();
}

} // namespace dieshot::cli
