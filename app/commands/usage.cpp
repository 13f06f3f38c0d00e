#include "app/commands/commands.h"
#include "core/inventory/store/times.h"
#include "core/model/json.h"
#include "core/present/renderers.h"
#include "core/present/usage_sections.h"

#include <QJsonArray>

namespace dieshot::cli {
namespace {

class UsageCommand : public Command
{
public:
    UsageCommand()
        : Command("usage", "Show GPU hours and energy by user or by card, from the saved history",
                  "usage --since 30d --by user")
    {
        output().addOptions(options());
        options().text("--since", m_since, "TIME",
                       "Start at this date or time, or this long ago, such as 12h, 7d or 2w (default: 30d)");
        options().choice("--by", m_by, {"user", "card"}, "What to total by", "user");
        options().choice("--format", m_format, {"table", "csv"}, "The output format", "table").excludes = "--json";
        options().flag("--erase", m_erases, "Delete the whole history instead of showing it");
    }

private:
    void checkArguments() override
    {
        if (m_erases && !(m_since + m_by + m_format).isEmpty())
            reject("--erase deletes the whole history, so it cannot go with --since, --by or --format");
    }

    ExitStatus run() override
    {
        if (m_erases)
            return erase();
        const history::Usage whole = read();
        const history::Usage usage = output().isMasked ? whole.masked() : whole;
        Section table = usageSection(usage, m_by == "card" ? UsageBy::Card : UsageBy::User);
        if (output().isJson)
            output().deliver(asJson(table, usage));
        else if (m_format == "csv")
            output().deliver(asCsv(table));
        else
            output().deliver(renderText({table, Section{.notes = {usageSummary(usage)}}}, {.showsTitle = false}));
        return ExitStatus::Done;
    }

    history::Usage read() const
    {
        const qint64 from = inventory::spanOf(m_since.isEmpty() ? QString("30d") : m_since, "--since").first;
        const qint64 now = inventory::now();
        if (from > now)
            reject(QString("--since: %1 lies in the future").arg(m_since));
        try {
            history::HistoryFile file(history::defaultPath(), history::HistoryFile::Access::Read);
            return usageIn(file, from, now + 1);
        } catch (const sql::Error& error) {
            throw Fatal(ExitStatus::WorkFailed, history::whyUnreadable(history::defaultPath(), error));
        }
    }

    ExitStatus erase() const
    {
        if (const auto erased = history::erase(history::defaultPath()); !erased)
            throw Fatal(ExitStatus::WorkFailed, erased.error());
        output().deliverNews("The history has been erased.");
        return ExitStatus::Done;
    }

    /// The columns' names in CSV and JSON. Only the table by card has `observed`.
    static QStringList fieldNames() { return {"name", "busy_seconds", "held_seconds", "energy", "observed"}; }

    static QByteArray asCsv(Section table)
    {
        for (qsizetype column = 0; column < table.columns.size(); ++column)
            table.columns[column].title = fieldNames()[column];
        for (Section::Row& row : table.rows) {
            for (Section::Cell& cell : std::span(row.cells).subspan(1))
                cell.text.clear();
        }
        return renderCsv(table);
    }

    static QJsonObject asJson(const Section& table, const history::Usage& usage)
    {
        QJsonArray lines;
        for (const Section::Row& row : table.rows) {
            QJsonObject line{{"name", row.cells.first().text}};
            for (qsizetype column = 1; column < row.cells.size(); ++column)
                line.insert(fieldNames()[column],
                            row.cells[column].value ? toJson(*row.cells[column].value) : QJsonValue());
            lines << line;
        }
        return {{"usage", lines},
                {"observed", usage.observed},
                {"from", inventory::isoText(usage.from)},
                {"to", inventory::isoText(usage.to)}};
    }

    QString m_since;
    QString m_by;
    QString m_format;
    bool m_erases = false;
};

} // namespace

std::unique_ptr<Command> makeUsageCommand()
{
    return std::make_unique<UsageCommand>();
}

} // namespace dieshot::cli
