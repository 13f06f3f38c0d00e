#include "app/commands/program.h"

#include "app/commands/commands.h"
#include "app/common/shared_options.h"

namespace dieshot::cli {

Program::Program()
    : m_commandLine{"dieshot-cli",
                    "Tells which GPUs a machine or a lab has, what they are doing, and whether they are well.",
                    "dieshot-cli doctor"},
      m_inventory{"inventory", "The lab's cards: where each is, who has it, and what changed",
                  "dieshot-cli inventory collect ws07 ws08"}
{
    for (const auto make : {makeListCommand, makeShowCommand, makeSnapshotCommand, makeStackCommand, makeLimitsCommand,
                            makeTopologyCommand, makeBenchCommand, makeMonitorCommand, makeProcessesCommand,
                            makePickCommand, makeUsageCommand, makeCompareCommand, makeDoctorCommand, makeCompatCommand,
                            makeReportCommand, makeRecordCommand, makeServeCommand})
        add(m_commandLine, make());
    for (const auto make :
         {makeInventoryAddCommand, makeInventoryCollectCommand, makeInventoryListCommand, makeInventoryHostsCommand,
          makeInventoryHistoryCommand, makeInventoryChangesCommand, makeInventoryExportCommand, makeInventorySetCommand,
          makeInventoryAssetsCommand, makeInventoryWaitingCommand, makeInventoryRetireCommand,
          makeInventoryDeleteCommand, makeInventoryMergeCommand, makeInventoryUnmergeCommand,
          makeInventoryRenameCommand, makeInventoryUndoCommand, makeInventoryUpgradeCommand})
        add(m_inventory, make());
    addDatabaseOption(m_inventory.options, m_inventoryAddress);
    m_commandLine.subcommands << &m_inventory;
}

void Program::add(CommandLine& parent, std::unique_ptr<Command> command)
{
    parent.subcommands << &command->commandLine();
    m_commands.push_back(std::move(command));
}

Command* Program::parse(std::vector<std::string> words)
{
    QStringList names;
    for (const CommandLine* command : std::as_const(m_commandLine.subcommands))
        names << command->name;
    const QString first = words.empty() ? QString() : QString::fromStdString(words.front());
    const bool isOption = first.startsWith(u'-');
    if (words.empty() || (isOption && !QStringList{"-h", "--help", "--version"}.contains(first)))
        words.insert(words.begin(), "list");
    else if (first == m_inventory.name && words.size() == 1)
        words.emplace_back("list");
    else if (!isOption && !names.contains(first))
        reject(QString("\"%1\" is no command; the commands are: %2").arg(first, names.join(", ")));

    const CommandLine* chosen = parseCommandLine(m_commandLine, std::move(words));
    const auto command
        = std::ranges::find_if(m_commands, [&](const auto& each) { return &each->commandLine() == chosen; });
    if (command == m_commands.end())
        return nullptr;
    if (Store& store = (*command)->store(); store.address.isEmpty())
        store.address = m_inventoryAddress;
    return command->get();
}

} // namespace dieshot::cli
