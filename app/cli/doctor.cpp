#include "app/cli/benchmarking.h"
#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "app/cli/output.h"
#include "app/cli/store.h"
#include "core/inventory/health_records.h"

namespace dieshot::cli {
namespace {

using namespace health;

/// For each card in the scope that has the finding.
ExitStatus acknowledgeFindings(const CliArguments& arguments, const inventory::Scope& scope,
                               const QList<Checkup>& checkups)
{
    const CliArguments::Doctoring& asked = arguments.doctoring;
    const bool withdraws = !asked.withdrawnRule.isEmpty();
    const QString rule = withdraws ? asked.withdrawnRule : asked.acknowledgedRule;
    QList<std::pair<qsizetype, Finding>> chosen;
    for (qsizetype i = 0; i < checkups.size(); ++i) {
        for (const Finding& finding : checkups[i].findings) {
            const bool isOpen = finding.isAlarm() || finding.acknowledgement;
            if (finding.rule == rule && !finding.deviceId.isEmpty()
                && (withdraws ? finding.acknowledgement || !arguments.devices.isEmpty() : isOpen))
                chosen.emplace_back(scope.devices.keys().value(i, i), finding);
        }
    }
    if (chosen.isEmpty())
        throw Fatal(
            ExitStatus::BadInput,
            withdraws
                ? QString("no card has an acknowledged finding of %1; name the card, if the finding has gone").arg(rule)
                : QString("no card has a warning or failure of %1").arg(rule));

    checkOutput(arguments);
    const auto database = openStore(arguments, inventory::Access::Write);
    inventory::Transaction transaction(*database, inventory::Access::Write);
    QStringList news;
    for (const auto& [place, finding] : chosen) {
        const Severity severity = finding.acknowledgement ? finding.acknowledgement->severity : finding.severity;
        news << acknowledge(*database, scope.snapshots[place], finding.deviceId, rule, {asked.reason, severity});
    }
    transaction.commit();
    deliverNews(arguments, news.join("; "));
    return ExitStatus::Done;
}

} // namespace

ExitStatus doctor(const CliArguments& arguments)
{
    const CliArguments::Doctoring& asked = arguments.doctoring;
    const auto measured = arguments.withBenchmarks
        ? std::optional(measureMachine(arguments, WithoutGpu::MeasureNothing))
        : std::nullopt;
    const QList<Snapshot> snapshots = measured ? QList{measured->snapshot} : readSnapshots(arguments);
    const inventory::Scope scope = scopeOf(arguments, snapshots);
    const QList<Checkup> checkups = checkupsOf(scope, briefingFor(arguments, snapshots));
    if (!asked.acknowledgedRule.isEmpty() || !asked.withdrawnRule.isEmpty())
        return acknowledgeFindings(arguments, scope, checkups);

    deliver(arguments,
            arguments.json ? asJson(checkups) : asText(checkups, asked.showsAll ? Severity::Ok : Severity::Info));
    if (measured && measured->wasInterrupted)
        return ExitStatus::WorkFailed;
    const bool hasAlarm = std::ranges::any_of(
        checkups, [](const Checkup& each) { return worstOf(each.findings) >= Severity::Warning; });
    return hasAlarm ? ExitStatus::AnswerIsNo : ExitStatus::Done;
}

} // namespace dieshot::cli
