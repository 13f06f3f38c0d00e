#include "app/common/arguments.h"

#include "app/common/options.h"
#include "core/health/doctor.h"
#include "core/model/backend_list.h"

#include <QFileInfo>

namespace dieshot {
namespace {

using namespace options;

void addLimit(CLI::App& app, const std::string& name, LimitRequests& requests, ContextLimit limit,
              const std::string& help)
{
    addSize(app, name, [&requests, limit](qint64 bytes) { requests.insert(limit, bytes); }, help);
}

void addBenchmarkOptions(CLI::App& app, BenchmarkOptions& options)
{
    addChoices(app, "--only", options.ids, benchmarkIds(), "Only these");
    app.add_flag("--full", options.isFull, "Also the size sweeps and the whole latency ladder");
    addChoice(app, "--via", options.via, computeBackends(), "Run through this backend");
    addSeconds(
        app, "--duration", [&options](double seconds) { options.burnInSeconds = seconds; },
        "A burn-in: hold all the devices under checked load at once");
    app.add_flag("--force", options.force, "Also measure a card that someone is computing on");
}

void checkBenchmarkOptions(const BenchmarkOptions& options, const ProbeOptions& probe)
{
    if (!options.via.isEmpty() && !probe.backends.isEmpty() && !probe.backends.contains(options.via))
        reject(QString("--via %1 needs it among --backends").arg(options.via));
    if (!options.hasOneLoad() || (options.burnInSeconds > 0 && options.isFull))
        reject("--duration holds one load, so it cannot go with --full, and --only must name one memory, cache, "
               "compute or matrix test");
}

void addCompare(CLI::App& app, CliArguments& arguments)
{
    CLI::App& command = addCommand(app, arguments, "compare", "Devices or machines side by side",
                                   "compare --live --from example:h100");
    addList(command, "DEVICE", arguments.devices, "",
            deviceHelp + ", or the inventory's CARD@DATE; the first is the baseline; by default every GPU");
    command.add_flag("--all", arguments.comparing.showsAll, "Also the rows that do not differ");
    command.add_flag("--hosts", arguments.comparing.isOfHosts, "Compare the machines, not their devices");
    command.add_flag("--live", arguments.comparing.includesThisMachine, "Put this machine before those of --from");
    addText(command, "--filter", arguments.comparing.filter, "TEXT", "Only the rows that hold TEXT");
    addChoice(command, "--format", arguments.format, {"table", "markdown", "csv", "html"}, "The form")
        ->excludes("--json");
}

void addMonitor(CLI::App& app, CliArguments& arguments)
{
    CLI::App& command = addCommand(app, arguments, "monitor", "Live readings", "monitor --format csv --output run.csv");
    CliArguments::Monitoring& monitoring = arguments.monitoring;
    addList(command, "DEVICE", arguments.devices, "", deviceHelp + "; by default every GPU, or else the CPU");
    addSeconds(
        command, "--interval", [&monitoring](double seconds) { monitoring.intervalSeconds = seconds; },
        "Between two samples (default 1)");
    command
        .add_option_function<int>(
            "--count", [&monitoring](int count) { monitoring.count = count; }, "Stop after N samples")
        ->type_name("N")
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
    addChoice(command, "--format", arguments.format, {"table", "csv", "jsonl", "prometheus"}, "The form")
        ->excludes("--json");
    command.add_flag("--dcgm-names", monitoring.hasDcgmNames,
                     "Prometheus metrics with dcgm-exporter's names and units");
    addChoice(command, "--dcgm-host-label", monitoring.dcgmHostLabel, {"hostname", "Hostname"},
              "The second is that of its releases before May 2026")
        ->needs("--dcgm-names");
}

void checkComparingAndMonitoring(CliArguments& arguments)
{
    if (arguments.comparing.isOfHosts && arguments.devices.filter("@").size() < arguments.devices.size())
        reject("--hosts compares whole machines, so it takes no DEVICE, but it takes HOST@DATE");
    if (arguments.command != "monitor")
        return;
    if (!arguments.readsThisMachine())
        reject("monitor watches this machine, so it cannot go with --from or --inventory");
    if (arguments.format.isEmpty())
        arguments.format = arguments.json
            ? QString("jsonl")
            : QString::fromLatin1(arguments.monitoring.hasDcgmNames ? "prometheus" : "table");
    if (arguments.monitoring.hasDcgmNames && arguments.format != "prometheus")
        reject("--dcgm-names goes with --format prometheus");
    constexpr double shortestInterval = 0.01;
    if (arguments.monitoring.intervalSeconds < shortestInterval)
        reject("--interval must be at least 0.01 s");
}

/// False where help or the version has been printed.
bool parse(CLI::App& app, std::vector<std::string> words)
{
    app.set_version_flag("--version", "dieshot " DIESHOT_VERSION);
    std::ranges::reverse(words);
    try {
        app.parse(words);
        return true;
    } catch (const CLI::Success& request) {
        app.exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        reject(QString::fromUtf8(error.what()) + " (see --help)");
    }
}

void checkProbeOptions(const ProbeOptions& probe)
{
    if (!probe.sysfs.isEmpty() && !QFileInfo(probe.sysfs).isDir())
        reject(QString("--sysfs: %1 is not a folder").arg(probe.sysfs));
}

void defineCli(CLI::App& app, CliArguments& arguments)
{
    app.name("dieshot-cli");
    app.description("Tells which GPUs a machine or a lab has, what they are doing, and whether they are well.");
    app.footer("Example: dieshot-cli doctor");
    app.require_subcommand(1);

    addCommand(app, arguments, "list", "A line per device; the default", "list --from ws07.json");
    CLI::App& show = addCommand(app, arguments, "show", "Every property, grouped", "show 0 --deep");
    addList(show, "DEVICE", arguments.devices, "", deviceHelp + "; by default the machine and all its devices");
    addCommand(app, arguments, "snapshot", "The whole machine as JSON", "snapshot --output ws07.json");
    addCommand(app, arguments, "stack", "Drivers, toolkits, libraries, compilers and the environment",
               "stack --markdown --redact")
        .add_flag("--markdown", arguments.markdown, "Print Markdown, for a bug report");

    CLI::App& limits
        = addCommand(app, arguments, "limits", "A context's limits; tries new ones in a throw-away context",
                     "limits 0 --stack 16K --heap 1G");
    addList(limits, "DEVICE", arguments.devices, "", deviceHelp)->required()->expected(1)->allow_extra_args(false);
    addLimit(limits, "--stack", arguments.limits, ContextLimit::Stack, "Try this much stack per thread");
    addLimit(limits, "--heap", arguments.limits, ContextLimit::Heap, "Try this much heap for kernels' malloc");
    addLimit(limits, "--printf", arguments.limits, ContextLimit::PrintfBuffer,
             "Try this large a buffer for kernels' printf");
    limits.add_flag("--force", arguments.force, "Also try them on a card that someone is computing on");

    addCommand(app, arguments, "topology", "Links, NUMA nodes, peer access, and each runtime's indices",
               "topology --ranks 8")
        .add_option("--ranks", arguments.ranks, "Say which GPU and cores each of N ranks on this machine should take")
        ->type_name("N")
        ->check(CLI::Range(1, 4096));

    CLI::App& bench
        = addCommand(app, arguments, "bench", "Measure bandwidths, latencies and rates beside the card's limits",
                     "bench 0 --only memory.read,memory.copy");
    addList(bench, "DEVICE", arguments.devices, "", deviceHelp + "; by default every GPU, or else the CPU");
    addBenchmarkOptions(bench, arguments.benchmarks);

    addMonitor(app, arguments);
    addCompare(app, arguments);
    addAnswerCommands(app, arguments);
    addInventoryCommands(app, arguments);
    CLI::App& report
        = addCommand(app, arguments, "report", "One self-contained HTML file", "report --bench --output ws07.html");
    addList(report, "DEVICE", arguments.devices, "", deviceHelp + "; by default the whole machine");
    addText(report, "--recording", arguments.recording, "FILE", "Chart what `monitor` wrote as CSV or JSON lines");
    report.add_flag("--bench", arguments.withBenchmarks, "Run the benchmarks first, and include them");
    addBenchmarkOptions(report, arguments.benchmarks);
}

void defineWindow(CLI::App& app, WindowArguments& arguments)
{
    app.name("dieshot");
    app.description("Shows this machine's GPUs, and saved snapshots, in a window.");
    app.footer("Example: dieshot ws07.json --select 0 --page properties");
    addList(app, "FILE", arguments.files, "", "Snapshots, reports and other tools' output to open, or builds to check");
    addText(app, "--page", arguments.page, "NAME", "The page to show: its title in lower case");
    addList(app, "--select", arguments.select, "DEVICE",
            "A number from `dieshot-cli list`, a UUID or its start, a PCI address, cpu, inventory, or the inventory's "
            "CARD@DATE or HOST@DATE; several are compared");
    addChoice(app, "--theme", arguments.theme, {"system", "light", "dark"}, "The colours");
    app.add_flag("--bench", arguments.runsBenchmarks, "Run the benchmarks on the selected device, or the first GPU");
    addBenchmarkOptions(app, arguments.benchmarks);
    addText(app, "--screenshot", arguments.screenshot, "OUT.png",
            "Save a picture of the window once it has its data, and exit");
    addSeconds(
        app, "--screenshot-delay", [&arguments](double seconds) { arguments.screenshotDelaySeconds = seconds; },
        "Wait this much longer, so that charts can fill");
    addProbeOptions(app, arguments.probe);
    addDatabase(app, arguments.database);
}

void describeCommand(const CLI::App& app, const QString& name, QList<CommandHelp>& commands)
{
    const auto text = [](const std::string& bytes) { return QString::fromStdString(bytes); };
    CommandHelp command{name, text(app.get_description()), text(app.get_footer()).section(": ", 1), {}};
    for (const CLI::Option* option : app.get_options()) {
        const QString kind
            = option->get_expected_max() == 0 ? QString() : text(option->get_type_name()).section(u':', 0, 0);
        const QString help = text(option->get_description());
        // `addChoice` and `addChoices` end the help with their list.
        const bool hasChoices
            = (kind == "NAME" || kind == "A,B") && help.contains(QRegularExpression(R"(: [\w.-]+(, [\w.-]+)+$)"));
        const QStringList rules = kind == "RULE" ? health::ruleIds() : QStringList();
        if (option != app.get_help_ptr())
            command.options << CommandHelp::Option{text(option->get_name()), kind, help,
                                                   hasChoices ? help.section(": ", -1).split(", ") : rules};
    }
    commands << command;
    for (const CLI::App* subcommand : app.get_subcommands({}))
        describeCommand(*subcommand, name + u' ' + text(subcommand->get_name()), commands);
}

} // namespace

QList<CommandHelp> describeCommands()
{
    WindowArguments windowArguments;
    CliArguments cliArguments;
    CLI::App window;
    CLI::App cli;
    defineWindow(window, windowArguments);
    defineCli(cli, cliArguments);
    QList<CommandHelp> commands;
    describeCommand(window, "dieshot", commands);
    describeCommand(cli, "dieshot-cli", commands);
    return commands;
}

std::optional<CliArguments> parseCliArguments(std::span<char*> words)
{
    CliArguments arguments;
    CLI::App app;
    defineCli(app, arguments);
    std::vector<std::string> given(words.begin(), words.end());
    const QString first = given.empty() ? QString() : QString::fromStdString(given.front());
    if (given.empty() || (first.startsWith(u'-') && !QStringList{"-h", "--help", "--version"}.contains(first))) {
        given.insert(given.begin(), "list");
    } else if (!first.startsWith(u'-')) {
        QStringList commands;
        for (const CLI::App* command : app.get_subcommands({}))
            commands << QString::fromStdString(command->get_name());
        if (first == "inventory" && given.size() == 1)
            given.emplace_back("list");
        if (!commands.contains(first))
            reject(QString("\"%1\" is no command; the commands are: %2").arg(first, commands.join(", ")));
    }
    if (!parse(app, given))
        return std::nullopt;

    checkProbeOptions(arguments.probe);
    checkBenchmarkOptions(arguments.benchmarks, arguments.probe);
    checkComparingAndMonitoring(arguments);
    checkAnswerCommands(arguments);
    if (arguments.command == "report" && !arguments.withBenchmarks && arguments.benchmarks != BenchmarkOptions())
        reject("report runs benchmarks only with --bench");
    if (!arguments.readsThisMachine() && (arguments.benchmarks.isFull || arguments.benchmarks.burnInSeconds > 0))
        reject("--full and --duration measure this machine, so they cannot go with --from or --inventory");
    arguments.probe.triesLibraries = arguments.command == "stack";
    arguments.probe.listsSoftware
        = QStringList{"snapshot", "stack", "report", "doctor", "inventory add"}.contains(arguments.command)
        || (arguments.command == "bench" && arguments.json) || arguments.comparing.isOfHosts
        || (arguments.command == "compare" && arguments.format == "html");
    if (!arguments.readsThisMachine() && !arguments.comparing.includesThisMachine
        && (!arguments.probe.sysfs.isEmpty() || !arguments.probe.backends.isEmpty() || arguments.withBenchmarks))
        reject("what is read from a file or the inventory cannot go with --sysfs, --backends or --bench");
    return arguments;
}

std::optional<WindowArguments> parseWindowArguments(std::span<char*> words)
{
    WindowArguments arguments;
    CLI::App app;
    defineWindow(app, arguments);
    if (!parse(app, {words.begin(), words.end()}))
        return std::nullopt;
    checkProbeOptions(arguments.probe);
    checkBenchmarkOptions(arguments.benchmarks, arguments.probe);
    if (!arguments.runsBenchmarks && arguments.benchmarks != BenchmarkOptions())
        reject("--only, --full, --via, --duration and --force go with --bench");
    if (arguments.runsBenchmarks && !arguments.files.isEmpty())
        reject("--bench measures this machine, so it cannot go with a FILE");
    return arguments;
}

} // namespace dieshot
