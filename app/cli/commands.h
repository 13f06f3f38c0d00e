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

} // namespace dieshot::cli
