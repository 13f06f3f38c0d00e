#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/exchange/json.h"
#include "core/present/inventory_sections.h"
#include "core/present/renderers.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryHostsCommand : public InventoryCommand
{
public:
    InventoryHostsCommand() : InventoryCommand("hosts", "List the hosts", "hosts") {}

private:
    ExitStatus run() override
    {
        const QList<Host> hosts = shown(allHosts(*store().open(Access::Read)));
        if (output().isJson)
            output().deliver(hostsAsJson(hosts));
        else if (hosts.isEmpty())
            output().deliver("There are no hosts.\n");
        else
            output().deliver(renderText({hostSection(hosts)}, {.showsTitle = false}));
        return ExitStatus::Done;
    }
};

} // namespace

std::unique_ptr<Command> makeInventoryHostsCommand()
{
    return std::make_unique<InventoryHostsCommand>();
}

} // namespace dieshot::cli
