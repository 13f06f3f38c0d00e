#include "core/health/doctor.h"
#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/terminal/machine_command.h"
#include "app/terminal/measuring.h"
#include "app/terminal/python_option.h"
#include "core/inventory/edit/health_records.h"
#include "core/inventory/store/edit_log.h"
#include "core/present/acceptance_sections.h"
#include "core/present/renderers.h"

#include <QJsonDocument>

namespace dieshot::cli {
namespace {

class DoctorCommand : public MachineCommand
{
public:
    DoctorCommand()
        : MachineCommand("doctor", "Check the GPUs' health, and say what to do about each problem", "doctor --load")
    {
        options().list("DEVICE", m_selectors, {}, deviceHelp + " (default: every GPU)");
        options().flag("--all", m_showsAll, "Also show the checks that passed or were skipped");
        options().flag("--load", m_testsUnderLoad,
                       "Also put idle cards under load, to test their PCIe link, memory and speed");
        options().flag("--force", m_force, "Test a card even if a job is running on it").needs = "--load";
        addClusterOptions("--load");
        m_python.addTo(options(),
                       "Check that PyTorch, JAX, TensorFlow and CuPy can use the GPUs in this Python environment, "
                       "given as its folder or its interpreter");
        options().choice("--fail-on", m_failingSeverity, {"warning", "failure"},
                         "Exit with status 1 from this severity up", "warning");
        options().count(
            "--expect", mostDevices, [this](int cards) { m_expectedCards = cards; },
            "Fail unless the machine has this many GPUs");
        options().choice("--format", m_format, {"text", "prometheus"}, "The output format", "text").excludes = "--json";
        addRuleOption("--acknowledge", m_acknowledgedRule,
                      "Record in the inventory that this rule's current findings are expected, so that they stop "
                      "raising an alarm");
        options().text("--reason", m_reason, "TEXT", "Why the findings are expected").needs = "--acknowledge";
        addRuleOption("--withdraw", m_withdrawnRule, "Withdraw the acknowledgement of this rule's findings").excludes
            = "--acknowledge";
        probeOptions().listsSoftware = true;
    }

private:
    /// The rules are too many for the help to list.
    Option& addRuleOption(const QString& name, QString& target, const QString& help)
    {
        Option& option = options().choice(name, target, health::ruleIds(), {});
        option.valueName = "RULE";
        option.help = help;
        return option;
    }

    bool changesAcknowledgements() const { return !m_acknowledgedRule.isEmpty() || !m_withdrawnRule.isEmpty(); }

    void checkArguments() override
    {
        if (!m_acknowledgedRule.isEmpty() && m_reason.trimmed().isEmpty())
            reject("--acknowledge needs a --reason");
        if (output().isMasked && changesAcknowledgements())
            reject("--redact cannot go with --acknowledge or --withdraw");
        if (m_testsUnderLoad && readsRecords())
            reject("--load tests live machines, so it cannot go with --from or --inventory");
        MachineCommand::checkArguments();
    }

    ExitStatus run() override
    {
        using namespace health;
        output().checkWritable();
        const auto measured = m_testsUnderLoad ? std::optional(testUnderLoad()) : std::nullopt;
        const QList<Snapshot> machines = m_python.appliedTo(measured ? measured->machines : readMachines());
        const inventory::ReportScope scope = scopeOf(machines, m_selectors);
        inventory::StoredContext stored = contextOf(machines);
        stored.records.resize(machines.size());
        for (MachineRecord& record : stored.records)
            record.expectedCards = m_expectedCards;
        const QList<Checkup> checkups = checkupsOf(scope, stored);
        if (changesAcknowledgements()) {
            acknowledgeFindings(checkups, scope);
            return ExitStatus::Done;
        }

        const QList<Snapshot> cluster = measured && readsSeveralHosts() ? shownCluster(*measured) : QList<Snapshot>();
        deliver(checkups, cluster);
        if (measured && measured->wasInterrupted)
            return ExitStatus::WorkFailed;
        const Severity failing = enumNamed<Severity>(m_failingSeverity).value_or(Severity::Warning);
        const bool hasAlarm
            = std::ranges::any_of(checkups, [&](const Checkup& each) { return worstOf(each.findings) >= failing; });
        const auto tooFarOff
            = failing == Severity::Warning ? AcceptedCard::Standing::Outlier : AcceptedCard::Standing::Broken;
        const bool hasOutlier = std::ranges::any_of(acceptanceOf(cluster), [&](const AcceptedModel& model) {
            return model.cards.first().standing <= tooFarOff;
        });
        return hasAlarm || hasOutlier || hasMissedAHost() ? ExitStatus::AnswerIsNo : ExitStatus::Done;
    }

    /// For a cluster that has been under load, a comparison of its cards comes before the findings.
    void deliver(const QList<health::Checkup>& checkups, const QList<Snapshot>& cluster) const
    {
        using namespace health;
        if (m_format == "prometheus") {
            output().deliver(asPrometheus(checkups, static_cast<double>(QDateTime::currentSecsSinceEpoch())));
        } else if (output().isJson) {
            QJsonObject json = QJsonDocument::fromJson(asJson(checkups)).object();
            if (!cluster.isEmpty())
                json.insert("models", acceptanceAsJson(cluster));
            output().deliver(json);
        } else {
            TextOutput text = renderText(acceptanceSections(cluster), {.coloursWarnings = true});
            renderText(text, checkups, m_showsAll ? Severity::Ok : Severity::Info);
            output().deliver(text);
        }
    }

    /// It says which cards could not be tested, or a clean result would pass for one under load.
    Measured testUnderLoad() const
    {
        Measured measured = measure(m_selectors, BenchmarkOptions::forCheckup(m_force), WithoutGpu::MeasureNothing);
        if (readsSeveralHosts()) // The cluster's table says it.
            return measured;
        const Snapshot& machine = measured.machines.first();
        for (const Device& device : machine.devices) {
            const QList<BenchmarkResult> results = machine.benchmarksOf(device.id);
            if (!results.isEmpty()
                && std::ranges::none_of(results, [](const BenchmarkResult& each) { return each.outcome.has_value(); }))
                tell(QString("GPU %1 was not tested under load: %2")
                         .arg(device.number, results.first().outcome.error().detail));
        }
        return measured;
    }

    /// Acknowledges or withdraws the rule's finding for each card in the scope that has it.
    void acknowledgeFindings(const QList<health::Checkup>& checkups, const inventory::ReportScope& scope) const
    {
        const bool withdraws = !m_withdrawnRule.isEmpty();
        const QString rule = withdraws ? m_withdrawnRule : m_acknowledgedRule;
        if (rule.startsWith(u"machine."))
            reject(
                rule
                + " is about a whole machine, and only a card's findings can be acknowledged; if a card was taken out, "
                  "use `inventory retire`");
        const QList<qsizetype> machines = scope.machines();
        QList<std::pair<qsizetype, health::Finding>> chosen;
        for (qsizetype i = 0; i < checkups.size(); ++i) {
            for (const health::Finding& finding : checkups[i].findings) {
                const bool isMeant
                    = finding.acknowledgement || (withdraws ? !m_selectors.isEmpty() : finding.isAlarm());
                if (finding.rule == rule && !finding.deviceId.isEmpty() && isMeant)
                    chosen.emplace_back(machines[i], finding);
            }
        }
        if (chosen.isEmpty())
            reject(withdraws
                       ? QString("no card has an acknowledged finding of %1; name the card, if the finding has gone")
                             .arg(rule)
                       : QString("no card has a warning or failure of %1").arg(rule));

        constexpr auto access = inventory::Access::Write;
        const auto database = withdraws ? store().openExisting(access) : store().open(access);
        inventory::Edit edit(*database, "acknowledge");
        QStringList news;
        for (const auto& [machine, finding] : std::as_const(chosen))
            news << acknowledge(*database, scope.snapshots[machine], finding, m_reason);
        output().deliverNews(edit.commit(news.join("; ")));
    }

    QStringList m_selectors;
    PythonOption m_python;
    bool m_showsAll = false;
    bool m_testsUnderLoad = false;
    bool m_force = false;
    QString m_failingSeverity;
    std::optional<int> m_expectedCards;
    QString m_format;
    QString m_acknowledgedRule;
    QString m_withdrawnRule;
    QString m_reason;
};

} // namespace

std::unique_ptr<Command> makeDoctorCommand()
{
    return std::make_unique<DoctorCommand>();
}

} // namespace dieshot::cli
