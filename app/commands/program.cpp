#include "app/commands/program.h"

#include "app/commands/commands.h"
#include "app/common/shared_options.h"

namespace dieshot::cli {

Program::Program()
    : m_commandLine{"dieshot-cli",
                    "Show which GPUs a machine or a lab has, what they are doing, and whether they are healthy",
                    "dieshot-cli doctor"},
      m_inventory{"inventory", "Keep track of the lab's cards: where each is, who owns it, and what changed",
                  "dieshot-cli inventory collect ws07 ws08"}
{
    add(m_commandLine, "See what a machine has",
        {makeListCommand, makeShowCommand, makeStackCommand, makeTopologyCommand, makeLimitsCommand,
         makeCompareCommand});
    add(m_commandLine, "See what the GPUs are doing",
        {makeMonitorCommand, makeProcessesCommand, makePickCommand, makeUsageCommand});
    add(m_commandLine, "Check and measure", {makeDoctorCommand, makeBenchCommand, makeCompatCommand});
    add(m_commandLine, "Save and share", {makeSnapshotCommand, makeReportCommand, makeRecordCommand});
    m_inventory.heading = "Run a lab";
    m_commandLine.subcommands << &m_inventory;
    add(m_commandLine, m_inventory.heading, {makeServeCommand});

    add(m_inventory, "Fill the inventory",
        {makeInventoryAddCommand, makeInventoryCollectCommand, makeInventoryAssetsCommand, makeInventorySetCommand});
    add(m_inventory, "Look things up",
        {makeInventoryListCommand, makeInventoryHostsCommand, makeInventoryHistoryCommand, makeInventoryChangesCommand,
         makeInventoryWaitingCommand, makeInventoryExportCommand});
    add(m_inventory, "Correct and maintain",
        {makeInventoryRetireCommand, makeInventoryDeleteCommand, makeInventoryMergeCommand, makeInventoryUnmergeCommand,
         makeInventoryRenameCommand, makeInventoryUndoCommand, makeInventoryUpgradeCommand});
    addDatabaseOption(m_inventory.options, m_inventoryAddress);
}

void Program::add(CommandLine& parent, const QString& heading,
                  std::initializer_list<std::unique_ptr<Command> (*)()> makers)
{
    for (const auto make : makers) {
        Command& command = *m_commands.emplace_back(make());
        command.listUnder(heading);
        parent.subcommands << &command.commandLine();
    }
}

Command* Program::parse(std::vector<std::string> words)
{
    const bool isInventory = !words.empty() && words.front() == "inventory";
    const auto name = words.begin() + (isInventory ? 1 : 0);
    if (name != words.end() && *name == "help") {
        std::erase(words, "help");
        words.emplace_back("--help");
    } else if (name == words.end()
               || (!isInventory && name->starts_with('-') && *name != "-h" && *name != "--help"
                   && *name != "--version")) {
        words.insert(name, "list");
    }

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
