#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/edit/hosts.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryRenameCommand : public ChangingCommand
{
public:
    InventoryRenameCommand() : ChangingCommand("rename", "Rename a host", "rename ws07 vision1")
    {
        options().argument("HOST", m_host, "The host's current name, or one of its aliases");
        options().argument("NAME", m_name,
                           "The new name. If another record of the same machine has this name, the two are merged");
    }

private:
    ExitStatus run() override
    {
        return edit(
            [this](Database& database) { return inventory::rename(database, theHost(database, m_host), m_name); });
    }

    QString m_host;
    QString m_name;
};

} // namespace

std::unique_ptr<Command> makeInventoryRenameCommand()
{
    return std::make_unique<InventoryRenameCommand>();
}

} // namespace dieshot::cli
