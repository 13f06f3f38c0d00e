#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/edit/undo.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryUndoCommand : public ChangingCommand
{
public:
    InventoryUndoCommand() : ChangingCommand("undo", "Undo the latest edit", "undo") {}

private:
    ExitStatus run() override { return edit(undo); }
};

} // namespace

std::unique_ptr<Command> makeInventoryUndoCommand()
{
    return std::make_unique<InventoryUndoCommand>();
}

} // namespace dieshot::cli
