#include "app/common/options.h"
#include "core/health/doctor.h"

namespace dieshot::options {
namespace {

void addDoctor(CLI::App& app, CliArguments& arguments)
{
    CLI::App& command
        = addCommand(app, arguments, "doctor", "Whether something is wrong, and what to do", "doctor --load");
    CliArguments::Doctoring& own = arguments.doctoring;
    addList(command, "DEVICE", arguments.devices, "", deviceHelp + "; by default every GPU");
    command.add_flag("--all", own.showsAll, "Also the checks that passed or were skipped");
    command.add_flag("--load", arguments.withBenchmarks,
                     "Also test the link, the free memory and the speed of idle cards");
    command.add_flag("--force", arguments.force, "Also load a card that someone is computing on")->needs("--load");
    addChoice(command, "--acknowledge", own.acknowledgedRule, health::ruleIds(), "")
        ->description("Accept this rule's present findings, in the inventory")
        ->type_name("RULE");
    addText(command, "--reason", own.reason, "TEXT", "Why they are no fault")->needs("--acknowledge");
    addChoice(command, "--withdraw", own.withdrawnRule, health::ruleIds(), "")
        ->description("Take an acknowledgement back")
        ->type_name("RULE")
        ->excludes("--acknowledge");
}

void addCompat(CLI::App& app, CliArguments& arguments)
{
    CLI::App& command = addCommand(app, arguments, "compat", "Whether a program, library or wheel runs on each GPU",
                                   "compat --cuda 12.8 --arch sm_80,sm_90");
    CliArguments::Compat& own = arguments.compat;
    addText(
        command, "FILE", own.file, "",
        "A program, a library, a .cubin, .ptx, .hsaco or .spv, a wheel, a tar archive or a folder; it is never run");
    addText(command, "--cuda", own.cuda, "VERSION", "Without a file: the toolkit that builds it")->excludes("FILE");
    addList(command, "--arch", own.architectures, "A,B",
            "Without a file: its targets, such as sm_80, compute_80, 8.6+PTX or gfx942")
        ->excludes("FILE");
    addList(command, "--device", arguments.devices, "DEVICE", "Only this GPU; repeatable");
    addSize(
        command, "--max-expanded", [&own](qint64 bytes) { own.expansionLimit = bytes; },
        "Refuse an archive whose members come to more (default 32G)");
}

} // namespace

void addAnswerCommands(CLI::App& app, CliArguments& arguments)
{
    addDoctor(app, arguments);
    addCompat(app, arguments);
}

void checkAnswerCommands(CliArguments& arguments)
{
    const CliArguments::Compat& compat = arguments.compat;
    if (arguments.command == "compat" && compat.file.isEmpty() && compat.cuda.isEmpty()
        && compat.architectures.isEmpty())
        reject(
            "compat needs a FILE, or --cuda or --arch; give FILE before --inventory, which would take it for a host");
    if (compat.file == "-" && arguments.from.contains("-"))
        reject("standard input cannot be both FILE and --from");
    if (arguments.command != "doctor")
        return;

    const CliArguments::Doctoring& doctoring = arguments.doctoring;
    if (!doctoring.acknowledgedRule.isEmpty() && doctoring.reason.trimmed().isEmpty())
        reject("--acknowledge needs a --reason");
    if (arguments.redact && !(doctoring.acknowledgedRule + doctoring.withdrawnRule).isEmpty())
        reject("--redact cannot go with --acknowledge or --withdraw");
    if (arguments.withBenchmarks && !arguments.readsThisMachine())
        reject("--load tests this machine, so it cannot go with --from or --inventory");
    arguments.benchmarks = BenchmarkOptions::forCheckup(arguments.force);
}

} // namespace dieshot::options
