#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/exchange/json.h"
#include "core/present/inventory_sections.h"
#include "core/present/renderers.h"

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryChangesCommand : public InventoryCommand
{
public:
    InventoryChangesCommand() : InventoryCommand("changes", "List what has changed in the lab", "changes --since 7d")
    {
        options().text("--since", m_since, "TIME",
                       "Start at this date or time, or this long ago, such as 12h, 7d, 2w or 1y");
        options().text("--until", m_until, "TIME", "End at this date or time, or this long ago");
    }

private:
    ExitStatus run() override
    {
        Span span;
        if (!m_since.isEmpty())
            span.first = spanOf(m_since, "--since").first;
        if (!m_until.isEmpty())
            span.last = spanOf(m_until, "--until").last;
        const auto database = store().open(Access::Read);
        const QList<Change> changes = shown(changesIn(*database, span));
        const QList<LoggedEdit> edits = shown(editsIn(*database, span));
        if (output().isJson)
            output().deliver(changesAsJson(changes, edits));
        else if (changes.isEmpty() && edits.isEmpty())
            output().deliver("No change was recorded.\n");
        else
            output().deliver(renderText({changeSection(changes, edits)}, {.showsTitle = false}));
        return ExitStatus::Done;
    }

    QString m_since;
    QString m_until;
};

} // namespace

std::unique_ptr<Command> makeInventoryChangesCommand()
{
    return std::make_unique<InventoryChangesCommand>();
}

} // namespace dieshot::cli
