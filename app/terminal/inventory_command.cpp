#include "app/terminal/inventory_command.h"

#include "app/common/shared_options.h"
#include "core/importers/load.h"
#include "core/platform/input_file.h"

namespace dieshot::cli {

using namespace inventory;

InventoryCommand::InventoryCommand(const QString& name, const QString& summary, const QString& example)
    : Command(name, summary, "inventory " + example)
{
    addDatabaseOption(options(), store().address);
    output().addOptions(options());
}

ChangingCommand::ChangingCommand(const QString& name, const QString& summary, const QString& example)
    : InventoryCommand(name, summary, example)
{
    options().refuse("--redact", "--redact would make the cards unrecognisable; use it when you list or export them");
}

ExitStatus InventoryCommand::edit(const std::function<QString(Database&)>& change) const
{
    output().checkWritable(); // What would make it fail after the change must be known first.
    const auto database = store().openExisting(Access::Write);
    Transaction transaction(*database, Access::Write);
    const QString news = change(*database);
    transaction.commit();
    output().deliverNews(news);
    return ExitStatus::Done;
}

void CardTerms::addOptions(Options& options)
{
    options.list("TERM", terms, {},
                 "A word to search for, or a condition such as 'memory>=24GB', 'driver<550' or warranty_end=this-year");
    options.add({"--free",
                 {},
                 "Only the cards that were free at their last scan",
                 Option::Values::None,
                 [this](const QString&) { terms << "use=free"; }});
    options.flag("--all", includesRetired, "Include retired cards");
}

void DateOrderOption::addTo(Options& options)
{
    options.choice("--dates", name, {"dmy", "mdy"},
                   "Whether the day or the month comes first in a date such as 03/04/2026");
}

DateOrder DateOrderOption::order() const
{
    if (name.isEmpty())
        return DateOrder::Unknown;
    return name == "dmy" ? DateOrder::DayFirst : DateOrder::MonthFirst;
}

QByteArray readArgumentFile(const QString& path, bool (*holdsALab)(const QByteArray&))
{
    const auto bytes = platform::readInput(path, holdsALab);
    if (!bytes)
        refuse(inputName(path) + ": " + bytes.error());
    return *bytes;
}

QJsonObject receiptAsJson(const Receipt& receipt)
{
    return {{"host", receipt.host},
            {"at", isoText(receipt.at)},
            {"new", receipt.isNew},
            {"cards", receipt.cards},
            {"new_cards", receipt.newCards}};
}

} // namespace dieshot::cli
