#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/edit/curation.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryMergeCommand : public ChangingCommand
{
public:
    InventoryMergeCommand() : ChangingCommand("merge", "Merge two records of the same card", "merge 12 31")
    {
        options().argument("CARD", m_kept, "The record that keeps its id");
        options().argument("OTHER", m_other, "The record to merge into it");
    }

private:
    ExitStatus run() override
    {
        return edit([this](Database& database) {
            return merge(database, theCard(database, m_kept), theCard(database, m_other));
        });
    }

    QString m_kept;
    QString m_other;
};

} // namespace

std::unique_ptr<Command> makeInventoryMergeCommand()
{
    return std::make_unique<InventoryMergeCommand>();
}

} // namespace dieshot::cli
