#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/exchange/backup.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryUpgradeCommand : public ChangingCommand
{
public:
    InventoryUpgradeCommand()
        : ChangingCommand("upgrade", "Back up a shared inventory, and migrate it to this release's format",
                          "upgrade --db postgresql://db.example/gpus")
    {
        options().text(
            "--backup", m_backup, "FILE",
            "Write the backup to this new file (default: a file in the current folder, named after the time)");
    }

private:
    /// So that --output cannot replace the backup.
    QStringList inputFiles() const override { return m_backup.isEmpty() ? QStringList() : QStringList{m_backup}; }

    ExitStatus run() override
    {
        output().checkWritable();
        const QString dated
            = "dieshot-inventory-" + QDateTime::currentDateTime().toString("yyyy-MM-dd-hhmmss") + ".json";
        output().deliverNews(upgrade(*store().openExisting(Access::AsItIs), m_backup.isEmpty() ? dated : m_backup));
        return ExitStatus::Done;
    }

    QString m_backup;
};

} // namespace

std::unique_ptr<Command> makeInventoryUpgradeCommand()
{
    return std::make_unique<InventoryUpgradeCommand>();
}

} // namespace dieshot::cli
