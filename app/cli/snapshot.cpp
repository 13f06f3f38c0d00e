#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "app/cli/output.h"
#include "core/model/snapshot_format.h"

namespace dieshot::cli {

ExitStatus snapshot(const CliArguments& arguments)
{
    deliver(arguments, writeSnapshot(forOutput(arguments, readOneSnapshot(arguments))));
    return ExitStatus::Done;
}

} // namespace dieshot::cli
