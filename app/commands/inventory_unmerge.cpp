#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/edit/curation.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryUnmergeCommand : public ChangingCommand
{
public:
    InventoryUnmergeCommand()
        : ChangingCommand("unmerge", "Undo a merge, or split a record that covers two different cards", "unmerge 31")
    {
        options().argument("CARD", m_name, "The id of the record that was merged, or the card that it was merged into");
        options().text("--at", m_at, "TIME", "Split the record: the scans from this time on are of another card");
    }

private:
    ExitStatus run() override
    {
        return edit([this](Database& database) {
            return m_at.isEmpty() ? unmerge(database, m_name)
                                  : split(database, theCard(database, m_name), spanOf(m_at, "--at").first);
        });
    }

    QString m_name;
    QString m_at;
};

} // namespace

std::unique_ptr<Command> makeInventoryUnmergeCommand()
{
    return std::make_unique<InventoryUnmergeCommand>();
}

} // namespace dieshot::cli
