#include "app/commands/commands.h"
#include "app/terminal/machine_command.h"
#include "core/model/snapshot_format.h"

namespace dieshot::cli {
namespace {

class SnapshotCommand : public MachineCommand
{
public:
    SnapshotCommand()
        : MachineCommand("snapshot", "Save everything about a machine as JSON", "snapshot --output ws07.json")
    {
        probeOptions().listsSoftware = true;
    }

private:
    ExitStatus run() override
    {
        output().deliver(writeSnapshot(output().shown(readOneMachine())));
        return ExitStatus::Done;
    }
};

} // namespace

std::unique_ptr<Command> makeSnapshotCommand()
{
    return std::make_unique<SnapshotCommand>();
}

} // namespace dieshot::cli
