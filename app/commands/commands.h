#pragma once

#include "app/terminal/command.h"

/// Each command is one file of this folder. program.cpp lists them in the order of the help.
namespace dieshot::cli {

std::unique_ptr<Command> makeListCommand();
std::unique_ptr<Command> makeShowCommand();
std::unique_ptr<Command> makeSnapshotCommand();
std::unique_ptr<Command> makeStackCommand();
std::unique_ptr<Command> makeLimitsCommand();
std::unique_ptr<Command> makeTopologyCommand();
std::unique_ptr<Command> makeBenchCommand();
std::unique_ptr<Command> makeMonitorCommand();
std::unique_ptr<Command> makeProcessesCommand();
std::unique_ptr<Command> makePickCommand();
std::unique_ptr<Command> makeUsageCommand();
std::unique_ptr<Command> makeCompareCommand();
std::unique_ptr<Command> makeDoctorCommand();
std::unique_ptr<Command> makeCompatCommand();
std::unique_ptr<Command> makeReportCommand();
std::unique_ptr<Command> makeRecordCommand();
std::unique_ptr<Command> makeServeCommand();

std::unique_ptr<Command> makeInventoryAddCommand();
std::unique_ptr<Command> makeInventoryCollectCommand();
std::unique_ptr<Command> makeInventoryListCommand();
std::unique_ptr<Command> makeInventoryHostsCommand();
std::unique_ptr<Command> makeInventoryHistoryCommand();
std::unique_ptr<Command> makeInventoryChangesCommand();
std::unique_ptr<Command> makeInventoryExportCommand();
std::unique_ptr<Command> makeInventorySetCommand();
std::unique_ptr<Command> makeInventoryAssetsCommand();
std::unique_ptr<Command> makeInventoryWaitingCommand();
std::unique_ptr<Command> makeInventoryRetireCommand();
std::unique_ptr<Command> makeInventoryDeleteCommand();
std::unique_ptr<Command> makeInventoryMergeCommand();
std::unique_ptr<Command> makeInventoryUnmergeCommand();
std::unique_ptr<Command> makeInventoryRenameCommand();
std::unique_ptr<Command> makeInventoryUndoCommand();
std::unique_ptr<Command> makeInventoryUpgradeCommand();

} // namespace dieshot::cli
