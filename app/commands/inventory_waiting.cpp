#include "app/commands/commands.h"
#include "app/terminal/inventory_command.h"
#include "core/model/json.h"
#include "core/present/renderers.h"
#include "core/present/sheet_sections.h"

#include <QJsonArray>

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryWaitingCommand : public InventoryCommand
{
public:
    InventoryWaitingCommand()
        : InventoryCommand("waiting", "List the imported spreadsheet rows that match no scanned card yet",
                           "waiting --drop 3")
    {
        options()
            .list("--drop", m_dropped, "ROW", "Delete the row with this number, or `all` rows. Can be repeated")
            .excludes
            = "--redact";
    }

private:
    ExitStatus run() override
    {
        if (!m_dropped.isEmpty())
            return edit([this](Database& database) { return dropWaitingRows(database, droppedIds(database)); });

        QList<WaitingRow> rows = waitingRows(*store().open(Access::Read));
        if (output().isMasked)
            mask(rows);
        if (output().isJson) {
            QJsonArray array;
            for (const WaitingRow& row : std::as_const(rows))
                array << QJsonObject{{"id", QString::number(row.id)}, {"cells", dieshot::toJson(row.shownCells())}};
            output().deliver(QJsonObject{{"rows", array}});
        } else if (rows.isEmpty()) {
            output().deliverNews("No row waits for its card.");
        } else {
            output().deliver(renderText({waitingRowSection(rows)}, {.showsTitle = false}));
        }
        return ExitStatus::Done;
    }

    QList<qint64> droppedIds(Database& database) const
    {
        QList<qint64> ids;
        for (const QString& text : m_dropped) {
            for (const WaitingRow& row : text == "all" ? waitingRows(database) : QList<WaitingRow>())
                ids << row.id;
            if (text != "all" && ids.emplace_back(text.toLongLong()) <= 0)
                reject(QString("--drop: \"%1\" is neither a row's number nor all").arg(text));
        }
        return ids;
    }

    QStringList m_dropped;
};

} // namespace

std::unique_ptr<Command> makeInventoryWaitingCommand()
{
    return std::make_unique<InventoryWaitingCommand>();
}

} // namespace dieshot::cli
