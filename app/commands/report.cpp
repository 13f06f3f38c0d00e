#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/terminal/machine_command.h"
#include "app/terminal/measuring.h"
#include "core/importers/load.h"
#include "core/inventory/query/questions.h"
#include "core/monitor/recording.h"
#include "core/present/value_sections.h"

namespace dieshot::cli {
namespace {

class ReportCommand : public MachineCommand
{
public:
    ReportCommand()
        : MachineCommand("report", "Write a report to send or print, as one HTML file",
                         "report --bench --output ws07.html")
    {
        options().refuse("--json", "a report is HTML; `snapshot` gives the same data as JSON");
        options().list("DEVICE", m_selectors, {}, deviceHelp + " (default: the whole machine)");
        options().add({"--note", "TEXT", "Put this note on the first page. --redact does not mask it",
                       Option::Values::One, [this](const QString& note) { m_note = note; }});
        QStringList partNames;
        for (const ReportPart part : allReportParts())
            partNames << nameOf(part);
        options().choices("--parts", m_parts, partNames, "Show only these parts").help
            += ". The snapshot inside the file stays whole";
        options().text("--recording", m_recording, "FILE",
                       "Include charts of this recording, which `monitor` wrote as CSV or JSON lines");
        options().flag("--bench", m_runsBenchmarks, "Run the benchmarks first, and include them");
        addBenchmarkOptions(options(), m_benchmarks);
        probeOptions().listsSoftware = true;
    }

private:
    QStringList inputFiles() const override { return MachineCommand::inputFiles() + QStringList{m_recording}; }

    void checkArguments() override
    {
        if (!m_runsBenchmarks && m_benchmarks != BenchmarkOptions())
            reject("report runs benchmarks only with --bench");
        if (m_runsBenchmarks && !chosenOptions().shows(ReportPart::Benchmarks))
            reject("--bench needs benchmarks among --parts");
        if (!m_recording.isEmpty() && !chosenOptions().shows(ReportPart::Monitoring))
            reject("--recording needs monitoring among --parts");
        if (m_runsBenchmarks && readsRecords())
            reject("only a live machine can be measured, so --from and --inventory cannot go with --bench");
        if (m_runsBenchmarks)
            checkMeasuring(m_benchmarks);
        MachineCommand::checkArguments();
    }

    ExitStatus run() override
    {
        // A wrong file name must be reported before the machine is measured.
        auto recording = openRecording();
        output().checkWritable();

        ExitStatus status = ExitStatus::Done;
        QByteArrayList storedJsons;
        QList<Snapshot> machines;
        if (m_runsBenchmarks) {
            const Measured measured = measure(m_selectors, m_benchmarks);
            machines = measured.machines;
            status = measured.status;
        } else {
            machines = storedHosts() && files().isEmpty() && !readsOtherHosts()
                ? store().snapshots(*storedHosts(), &storedJsons)
                : readMachines();
        }

        const inventory::ReportScope scope = scopeOf(machines, m_selectors);
        ReportContent content = reportOn(scope, contextOf(machines));
        for (qsizetype i = 0; i < storedJsons.size(); ++i)
            content.written.emplace_back(machines[i], storedJsons[i]);
        if (isOnTheWholeLab())
            content.totals = usualValueSections(findCards(*store().open(inventory::Access::Read), {}), scope.isMasked);
        if (readsThisMachine())
            content.usage = usageWithin(scope);
        if (recording)
            content.monitored = samplesWithin(scope, *recording);
        output().deliver(htmlReport(content, chosenOptions()));
        return status;
    }

    ReportOptions chosenOptions() const
    {
        ReportOptions chosen{m_note, allReportParts()};
        chosen.leftOut.removeIf([&](ReportPart part) { return m_parts.isEmpty() || m_parts.contains(nameOf(part)); });
        return chosen;
    }

    /// A history that cannot be read costs the report only this part.
    static QList<Section> usageWithin(const inventory::ReportScope& scope)
    {
        try {
            history::HistoryFile file(history::defaultPath(), history::HistoryFile::Access::Read);
            return scope.usageIn(file);
        } catch (const sql::Error& error) {
            tell(history::whyUnreadable(history::defaultPath(), error) + "; the report leaves out the cards' usage");
            return {};
        }
    }

    /// Asset data has no dates, so a report on an earlier day would show today's totals.
    bool isOnTheWholeLab() const
    {
        return storedHosts() && storedHosts()->isEmpty() && files().isEmpty() && !readsOtherHosts()
            && m_selectors.isEmpty();
    }

    std::optional<platform::InputFile> openRecording() const
    {
        if (m_recording.isEmpty())
            return std::nullopt;
        auto input = openInputOrExample(m_recording, encoding());
        if (!input)
            reject(inputName(m_recording) + ": " + input.error());
        return *std::move(input);
    }

    Recording samplesWithin(const inventory::ReportScope& scope, platform::InputFile& input) const
    {
        if (scope.machines().size() > 1)
            reject("--recording covers one machine, but the report is on several");
        const auto whole = readRecording(input, scope.firstMachine());
        if (!whole)
            reject(inputName(m_recording) + ": " + whole.error());
        Recording chosen = scope.narrowed(*whole);
        if (chosen.history.devices().isEmpty())
            reject(inputName(m_recording) + ": it has no sample of a device that was chosen");
        return chosen;
    }

    QStringList m_selectors;
    QString m_note;
    QStringList m_parts;
    QString m_recording;
    bool m_runsBenchmarks = false;
    BenchmarkOptions m_benchmarks;
};

} // namespace

std::unique_ptr<Command> makeReportCommand()
{
    return std::make_unique<ReportCommand>();
}

} // namespace dieshot::cli
