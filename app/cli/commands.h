#pragma once

#include "app/common/arguments.h"
#include "app/common/exit_status.h"

/// One file each. They throw Fatal.
namespace dieshot::cli {

ExitStatus list(const CliArguments& arguments);
ExitStatus show(const CliArguments& arguments);
ExitStatus snapshot(const CliArguments& arguments);
ExitStatus software(const CliArguments& arguments);
ExitStatus limits(const CliArguments& arguments);
ExitStatus topology(const CliArguments& arguments);
ExitStatus bench(const CliArguments& arguments);
ExitStatus monitor(const CliArguments& arguments);
ExitStatus comparison(const CliArguments& arguments);
ExitStatus report(const CliArguments& arguments);
ExitStatus doctor(const CliArguments& arguments);
ExitStatus compatibility(const CliArguments& arguments);

/// They also throw inventory::Error.
ExitStatus inventoryAdd(const CliArguments& arguments);
ExitStatus inventoryCollect(const CliArguments& arguments);

ExitStatus inventoryList(const CliArguments& arguments);
ExitStatus inventoryHosts(const CliArguments& arguments);
ExitStatus inventoryHistory(const CliArguments& arguments);
ExitStatus inventoryChanges(const CliArguments& arguments);
ExitStatus inventoryExport(const CliArguments& arguments);

ExitStatus inventorySet(const CliArguments& arguments);
ExitStatus inventoryAssets(const CliArguments& arguments);
ExitStatus inventoryRetire(const CliArguments& arguments);
ExitStatus inventoryDelete(const CliArguments& arguments);
ExitStatus inventoryMerge(const CliArguments& arguments);
ExitStatus inventoryUnmerge(const CliArguments& arguments);

} // namespace dieshot::cli
