#pragma once

#include "app/common/arguments.h"
#include "core/inventory/briefing.h"

namespace dieshot::cli {

/// That of --db. It says so when there is none to read.
std::unique_ptr<inventory::Database> openStore(const CliArguments& arguments, inventory::Access access);
/// For a change to what must be there already, so that a mistyped path makes no new store.
std::unique_ptr<inventory::Database> openExistingStore(const CliArguments& arguments);

/// Those that --inventory names.
QList<Snapshot> storedSnapshots(const CliArguments& arguments, QByteArrayList* jsons = nullptr);

/// What the store knows of them. Unless it was named, one that cannot be read is only told of.
inventory::Briefing briefingFor(const CliArguments& arguments, const QList<Snapshot>& snapshots);

/// The whole of a file that an argument names.
QByteArray readArgumentFile(const QString& path, bool (*mayBeLarge)(const QByteArray&) = nullptr);

/// Puts the file's name before the cause of a refusal.
template<class Work>
auto naming(const QString& name, Work work)
{
    try {
        return work();
    } catch (const inventory::Error& error) {
        throw inventory::Error(error.blame(), name + ": " + error.message());
    }
}

} // namespace dieshot::cli
