#include "app/common/window_arguments.h"

#include "app/common/exit_status.h"

namespace dieshot {

CommandLine windowCommandLine(WindowArguments& arguments)
{
    CommandLine window{"dieshot", "Show the GPUs of this machine, of other hosts and of saved snapshots in a window",
                       "dieshot ws07.json --select 0 --page properties"};
    Options& options = window.options;
    options.list("FILE", arguments.files, {},
                 "A snapshot, a report or another tool's output to open, or a program, library or wheel to check "
                 "against the GPUs");
    arguments.hosts.addTo(options);
    options.text("--page", arguments.page, "NAME", "Open this page, named by its title in lower case");
    options.list("--select", arguments.select, "DEVICE",
                 "Select this device: its number in `dieshot-cli list`, a UUID or its start, a PCI address, or `cpu`. "
                 "Also takes `inventory`, and CARD@DATE or HOST@DATE from the inventory. Repeat it to compare devices");
    options.choice("--theme", arguments.theme, {"system", "light", "dark"}, "The colour scheme");
    options.flag("--bench", arguments.runsBenchmarks, "Run the benchmarks on the selected device, or the first GPU");
    addBenchmarkOptions(options, arguments.benchmarks);
    options.text("--screenshot", arguments.screenshot, "OUT.png",
                 "Save a picture of the window once it has its data, and exit");
    options.seconds(
        "--screenshot-delay", [&arguments](double seconds) { arguments.screenshotDelaySeconds = seconds; },
        "Wait this long before taking the picture, so that the charts can fill");
    addProbeOptions(options, arguments.probe);
    addActivityOption(options, arguments.probe);
    addDatabaseOption(options, arguments.database);
    addEncodingOption(options, arguments.encoding);
    return window;
}

std::optional<WindowArguments> parseWindowArguments(std::span<char*> words)
{
    WindowArguments arguments;
    if (!parseCommandLine(windowCommandLine(arguments), {words.begin(), words.end()}))
        return std::nullopt;
    checkProbeOptions(arguments.probe);
    checkBenchmarkOptions(arguments.benchmarks, arguments.probe);
    if (!arguments.runsBenchmarks && arguments.benchmarks != BenchmarkOptions())
        reject("--only, --full, --via, --duration and --force go with --bench");
    if (arguments.runsBenchmarks && (!arguments.files.isEmpty() || arguments.hosts.areGiven()))
        reject("--bench measures this machine, so it cannot go with a FILE or --on");
    return arguments;
}

} // namespace dieshot
