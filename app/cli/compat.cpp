#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "app/cli/output.h"
#include "app/common/console.h"
#include "core/compat/inspect.h"
#include "core/compat/presentation.h"
#include "core/model/backend_list.h"

#include <future>

namespace dieshot::cli {
namespace {

using namespace compat;

/// The verdict needs neither OpenCL, which is slow to start, nor the list of software.
CliArguments withFewerBackends(CliArguments arguments)
{
    if (arguments.probe.backends.isEmpty() && arguments.probe.sysfs.isEmpty()) {
        arguments.probe.backends = backendNames();
        arguments.probe.backends.removeIf([](const QString& name) { return name == "opencl" || name == "stack"; });
    }
    return arguments;
}

QList<CardAnswer> chosenAnswers(const CliArguments& arguments, const Build& build, const QList<Snapshot>& snapshots)
{
    QStringList numbers;
    for (const ListedDevice& listed : chooseDevices(snapshots, arguments.devices))
        numbers << listed.number.section(u'.', 0, 0);
    QList<CardAnswer> answers = answersFor(build, forOutput(arguments, snapshots));
    answers.removeIf([&](const CardAnswer& card) { return !numbers.contains(card.number); });
    return answers;
}

} // namespace

ExitStatus compatibility(const CliArguments& arguments)
{
    const CliArguments::Compat& asked = arguments.compat;
    auto reading = std::async(std::launch::async, [&] {
        return asked.file.isEmpty() ? describedBuild(asked.cuda, asked.architectures)
                                    : inspect(asked.file, asked.expansionLimit.value_or(usualExpansionLimit));
    });
    const QList<Snapshot> snapshots = readSnapshots(withFewerBackends(arguments));
    auto build = reading.get();
    if (!build)
        throw Fatal(ExitStatus::BadInput, build.error());
    if (arguments.redact)
        build->name = build->name.section(u'/', -1, -1, QString::SectionSkipEmpty);

    const QList<CardAnswer> answers = chosenAnswers(arguments, *build, snapshots);
    for (const QString& remark : std::as_const(build->remarks))
        tell(remark);
    if (answers.isEmpty())
        tell("there is no GPU to hold it against; --from FILE and --inventory ask for other machines'");
    deliver(arguments, arguments.json ? asJson(*build, answers) : asText(*build, answers));
    const bool hasNo = std::ranges::any_of(answers, [](const CardAnswer& card) { return card.answer.fit == Fit::No; });
    return hasNo ? ExitStatus::AnswerIsNo : ExitStatus::Done;
}

} // namespace dieshot::cli
