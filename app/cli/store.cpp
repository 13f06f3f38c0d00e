#include "app/cli/store.h"

#include "app/common/console.h"
#include "core/importers/load.h"
#include "core/inventory/past.h"
#include "core/platform/files.h"

namespace dieshot::cli {

using namespace inventory;

std::unique_ptr<Database> openStore(const CliArguments& arguments, Access access)
{
    auto database = std::make_unique<Database>(Address::parse(arguments.database), access);
    if (database->isAbsent())
        tell("there is no inventory in " + database->address().shown()
             + " yet; `inventory add` or `inventory collect` starts one");
    return database;
}

std::unique_ptr<Database> openExistingStore(const CliArguments& arguments)
{
    auto database = std::make_unique<Database>(Address::parse(arguments.database), Access::Read);
    if (database->isAbsent())
        refuse("there is no inventory in " + database->address().shown()
               + "; `inventory add` or `inventory collect` starts one");
    return std::make_unique<Database>(database->address(), Access::Write);
}

QList<Snapshot> storedSnapshots(const CliArguments& arguments, QByteArrayList* jsons)
{
    const auto [host, until] = splitDated(arguments.stored.value_or(QString()));
    Database database(Address::parse(arguments.database), Access::Read);
    const Transaction transaction(database, Access::Read);
    QList<Snapshot> snapshots = snapshotsOf(
        database,
        host.isEmpty() ? hostsAt(database, until) : QList{placeAt(database, {true, theHost(database, host)}, until)},
        jsons);
    if (snapshots.isEmpty())
        refuse("the inventory " + database.address().shown() + " has no host in service"
               + (until == Span().last ? QString() : " at " + localText(until)));
    return snapshots;
}

Briefing briefingFor(const CliArguments& arguments, const QList<Snapshot>& snapshots)
{
    try {
        Database database(Address::parse(arguments.database), Access::Read);
        return briefingOn(database, snapshots);
    } catch (const Error& error) {
        if (!arguments.database.isEmpty())
            throw;
        tell("going on without the inventory's history and acknowledgements: " + error.message());
        return {};
    }
}

QByteArray readArgumentFile(const QString& path, bool (*mayBeLarge)(const QByteArray&))
{
    const auto bytes = platform::readInput(path, mayBeLarge);
    if (!bytes)
        refuse(inputName(path) + ": " + bytes.error());
    return *bytes;
}

} // namespace dieshot::cli
