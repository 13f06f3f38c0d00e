#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/common/shared_options.h"
#include "app/terminal/inventory_command.h"
#include "core/importers/load.h"
#include "core/present/renderers.h"
#include "core/present/sheet_sections.h"

#include <QJsonArray>

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryAssetsCommand : public ChangingCommand
{
public:
    InventoryAssetsCommand()
        : ChangingCommand("assets", "Import owners, rooms, prices and other asset data from a spreadsheet",
                          "assets gpus.xlsx --dry-run")
    {
        options().argument("FILE", m_file,
                           "An .xlsx workbook, or text separated by commas, semicolons or tabs. `-` is standard input");
        options().flag("--dry-run", m_isDryRun, "Show what the import would do, and change nothing");
        options().text("--sheet", m_options.worksheet, "NAME",
                       "The worksheet to read (default: the first one with a table of cards)");
        m_dates.addTo(options());
        addEncodingOption(options(), m_options.encoding);
    }

private:
    QStringList inputFiles() const override { return {m_file}; }

    ExitStatus run() override
    {
        output().checkWritable();
        m_options.dates = m_dates.order();
        const QByteArray bytes = readArgumentFile(m_file);
        const Sheet sheet = namingErrors(inputName(m_file), [&] { return readSheet(bytes, m_options); });
        if (m_options.worksheet.isEmpty() && !sheet.otherWorksheets.isEmpty())
            tell(QString("%1: only the sheet \"%2\" is read; --sheet also takes \"%3\"")
                     .arg(inputName(m_file), sheet.worksheet, sheet.otherWorksheets.join("\" or \"")));
        const SheetOutcome outcome = m_isDryRun ? previewSheet(*store().openExisting(Access::Read), sheet)
                                                : mergeSheet(*store().openExisting(Access::Write), sheet);
        if (output().isJson)
            output().deliver(asJson(sheet, outcome));
        else
            output().deliver(asText(sheet, outcome));
        return ExitStatus::Done;
    }

    TextOutput asText(const Sheet& sheet, const SheetOutcome& outcome) const
    {
        TextOutput text;
        text.line(m_isDryRun ? QString("A dry run, so the inventory is unchanged:  " + outcome.text())
                             : outcome.text());
        for (const Section& section : m_isDryRun
                 ? previewSections(sheet, outcome)
                 : QList{overwriteSection(outcome), waitSection(outcome), leftOutSection(sheet, outcome)})
            renderText(text, section);
        return text;
    }

    static QJsonObject matchAsJson(const SheetOutcome::Match& match)
    {
        QJsonArray changes;
        for (const auto& [field, from, to] : match.edits)
            changes << QJsonObject{
                {"field", field}, {"from", from.isEmpty() ? QJsonValue() : QJsonValue(from)}, {"to", to}};
        return {
            {"line", match.line}, {"card", QString::number(match.card)}, {"by", match.foundBy}, {"changes", changes}};
    }

    QJsonObject asJson(const Sheet& sheet, const SheetOutcome& outcome) const
    {
        QJsonArray columns;
        for (const SheetColumn& column : sheet.columns) {
            const QString field = QString(column.field).remove(u'#');
            columns << QJsonObject{{"heading", column.heading},
                                   {"field", field.isEmpty() ? QJsonValue() : QJsonValue(field)}};
        }
        QJsonArray rows;
        for (const SheetOutcome::Match& match : outcome.matched)
            rows << matchAsJson(match);
        QJsonArray unmatched;
        for (const auto& [line, reason, waits] : outcome.unmatched)
            unmatched << QJsonObject{{"line", line}, {"reason", reason}, {"waits", waits}};
        QJsonArray badCells;
        for (const auto& [line, column, reason] : sheet.badCells)
            badCells << QJsonObject{{"line", line}, {"column", column}, {"reason", reason}};
        return {{"matched", outcome.matched.size()},
                {"changed", outcome.changedCards()},
                {"waiting", outcome.waitingRows()},
                {"unmatched", unmatched},
                {"bad_cells", badCells},
                {"columns", columns},
                {"rows", rows},
                {"dry_run", m_isDryRun}};
    }

    QString m_file;
    bool m_isDryRun = false;
    SheetOptions m_options;
    DateOrderOption m_dates;
};

} // namespace

std::unique_ptr<Command> makeInventoryAssetsCommand()
{
    return std::make_unique<InventoryAssetsCommand>();
}

} // namespace dieshot::cli
