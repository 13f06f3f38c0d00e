#include "app/terminal/store.h"

#include "app/common/console.h"
#include "core/inventory/query/past.h"

namespace dieshot::cli {

using namespace inventory;

std::unique_ptr<Database> Store::open(Access access) const
{
    auto database = std::make_unique<Database>(Address::parse(address), access);
    if (!database->address().isDefault)
        database->checkExists();
    if (database->isAbsent())
        tell("there is no inventory in " + database->address().shown()
             + " yet; `inventory add` or `inventory collect` starts one");
    return database;
}

std::unique_ptr<Database> Store::openExisting(Access access) const
{
    auto database
        = std::make_unique<Database>(Address::parse(address), access == Access::Write ? Access::Read : access);
    database->checkExists();
    return access != Access::Write ? std::move(database) : std::make_unique<Database>(database->address(), access);
}

QList<Snapshot> Store::snapshots(const QString& selector, QByteArrayList* jsons) const
{
    const auto [host, until] = splitDated(selector);
    Database database(Address::parse(address), Access::Read);
    database.checkExists();
    const Transaction transaction(database, Access::Read);
    QList<Snapshot> found = host.isEmpty()
        ? labAt(database, until, jsons)
        : snapshotsOf(database, {placeAt(database, {true, theHost(database, host)}, until)}, jsons);
    if (found.isEmpty())
        refuse("the inventory " + database.address().shown() + " has no host in service"
               + (until == Span().last ? QString() : " at " + localText(until)));
    return found;
}

StoredContext Store::contextOf(const QList<Snapshot>& machines, Origin origin) const
{
    std::optional<Address> where;
    try {
        where = Address::parse(address);
        Database database(*where, Access::Read);
        if (database.isAbsent() && !database.address().isDefault)
            tell("there is no inventory in " + database.address().shown()
                 + ", so the checks run without history and acknowledgements");
        return storedContextOf(database, machines, origin);
    } catch (const Error& error) {
        if (!where && !address.isEmpty()) // A mistyped --db is an error that the user must correct.
            throw;
        tell("going on without the inventory's history and acknowledgements: " + error.message());
        return {QList<health::MachineRecord>(machines.size(), {.whyUnavailable = "it could not be opened or reached"})};
    }
}

} // namespace dieshot::cli
