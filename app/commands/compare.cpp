#include "app/commands/commands.h"
#include "app/terminal/machine_command.h"
#include "app/terminal/probing.h"
#include "core/inventory/query/past.h"
#include "core/present/comparison_formats.h"

#include <QFileInfo>

namespace dieshot::cli {
namespace {

struct ComparedMachine
{
    Snapshot original;
    /// Masked if --redact was given.
    Snapshot shown;
    /// What the columns' headings call it.
    QString source;
};

class CompareCommand : public MachineCommand
{
public:
    CompareCommand()
        : MachineCommand("compare", "Compare devices or machines side by side", "compare --live --from example:h100")
    {
        options().list("DEVICE", m_selectors, {},
                       deviceHelp
                           + ". CARD@DATE is a card of the inventory on that date. The first device is the baseline "
                             "(default: every GPU)");
        options().flag("--all", m_showsAll, "Also show the rows that do not differ");
        options().flag("--hosts", m_comparesHosts, "Compare the machines, not their devices");
        options().flag("--live", m_includesThisMachine,
                       "Include this machine, as the baseline, beside those of --from");
        options().text("--filter", m_filter, "TEXT", "Show only the rows that contain TEXT");
        options()
            .choice("--format", m_format, {"table", "markdown", "csv", "html"}, "The output format", "table")
            .excludes
            = "--json";
    }

private:
    void checkArguments() override
    {
        if (m_includesThisMachine)
            checkProbeOptions(probeOptions());
        else
            MachineCommand::checkArguments();
        if (m_comparesHosts && !namesOnlyStored())
            reject("--hosts compares whole machines, so it takes no DEVICE, but it takes HOST@DATE");
    }

    ExitStatus run() override
    {
        probeOptions().listsSoftware = m_comparesHosts || m_format == "html";
        gatherColumns();
        const auto all = compare(m_shownColumns);
        if (!all)
            reject(all.error()
                   + (m_shownColumns.size() < 2 ? QString("; add one with --live --from FILE, such as example:h100")
                                                : QString("; name some of them")));
        const Comparison matching = all->matching(m_filter);
        output().deliver(formatted(m_showsAll ? matching : matching.differences()));
        return ExitStatus::Done;
    }

    bool namesOnlyStored() const { return m_selectors.filter("@") == m_selectors; }

    void gatherColumns()
    {
        const bool areAllStored = !m_selectors.isEmpty() && namesOnlyStored();
        const DeviceList devices(readAllMachines(m_includesThisMachine || (readsThisMachine() && !areAllStored)));
        QList<DeviceRef> taken;
        for (const QString& selector : std::as_const(m_selectors)) {
            if (selector.contains(u'@')) {
                addStoredColumn(selector);
            } else if (const DeviceRef ref = chooseDevices(devices, {selector}).first(); !taken.contains(ref)) {
                addColumn(ref);
                taken << ref;
            }
        }
        if (m_comparesHosts) {
            for (qsizetype machine = 0; machine < m_machines.size(); ++machine)
                addColumn(DeviceRef{machine});
        } else if (m_selectors.isEmpty() || (areAllStored && !storedHosts())) {
            for (const DeviceRef& ref : devices.all()) {
                if (devices.device(ref).kind == DeviceKind::Gpu)
                    addColumn(ref);
            }
        }
    }

    QList<Snapshot> readAllMachines(bool startsWithThisMachine)
    {
        QStringList paths;
        const QList<Snapshot> others = readsThisMachine() ? QList<Snapshot>() : readMachines(&paths);
        QList<Snapshot> all;
        if (startsWithThisMachine) {
            all << probeMachine(probeOptions());
            m_machines << ComparedMachine{all.first(), output().shown(all.first()), "this machine"};
        }
        for (qsizetype i = 0; i < others.size(); ++i) {
            const Snapshot shown = output().shown(others[i]);
            m_machines << ComparedMachine{others[i], shown, sourceOf(shown, paths[i], paths.count(paths[i]) > 1)};
        }
        return all << others;
    }

    /// Names the next machine by its file, or with --redact by its place, since a file is often named after its host.
    QString sourceOf(const Snapshot& shown, const QString& path, bool sharesItsFile) const
    {
        if (!path.isEmpty() && output().isMasked && !shown.isExample())
            return QString("file %1").arg(m_machines.size() + 1);
        if (path.isEmpty() || (sharesItsFile && shown.host.text("host.name"_key)))
            return hostAndTimeOf(shown);
        return path == "-" ? QString("standard input") : QFileInfo(path).fileName();
    }

    static QString hostAndTimeOf(const Snapshot& shown)
    {
        return shown.hostName() + " at " + inventory::localText(shown.takenAt.toSecsSinceEpoch());
    }

    void addColumn(const DeviceRef& ref) { addColumn(m_machines[ref.machine], ref.id); }

    void addColumn(const ComparedMachine& machine, const QString& deviceId)
    {
        m_originalColumns << comparedItem(machine.original, deviceId, {});
        m_shownColumns << comparedItem(machine.shown, output().shownId(machine.original, deviceId), machine.source);
    }

    /// The selector is `CARD@DATE`, or with --hosts `HOST@DATE`.
    void addStoredColumn(const QString& selector)
    {
        using namespace inventory;
        const auto [name, until] = splitDated(selector);
        const auto database = store().openExisting(Access::Read);
        const CardOrHost subject{m_comparesHosts,
                                 m_comparesHosts ? theHost(*database, name) : theCard(*database, name)};
        const Place place = placeAt(*database, subject, until);
        const Snapshot original = snapshotOf(*database, place);
        const Snapshot shown = output().shown(original);
        addColumn({original, shown, hostAndTimeOf(shown)}, place.deviceId);
    }

    QByteArray formatted(const Comparison& comparison) const
    {
        if (output().isJson)
            return comparisonAsJson(comparison);
        if (m_format == "markdown")
            return comparisonAsMarkdown(comparison);
        if (m_format == "csv")
            return comparisonAsCsv(comparison);
        if (m_format != "html")
            return comparisonAsText(comparison);
        const auto scope = inventory::ReportScope::of(m_originalColumns, output().isMasked);
        ReportContent content = reportOn(scope, store().contextOf(scope.snapshots, inventory::Origin::Elsewhere));
        content.comparison = comparison;
        return htmlReport(content);
    }

    QStringList m_selectors;
    bool m_showsAll = false;
    bool m_comparesHosts = false;
    bool m_includesThisMachine = false;
    QString m_filter;
    QString m_format;

    QList<ComparedMachine> m_machines;
    /// The store knows a card only by what masking takes away, so a report needs the columns unmasked too.
    QList<ComparedItem> m_originalColumns;
    QList<ComparedItem> m_shownColumns;
};

} // namespace

std::unique_ptr<Command> makeCompareCommand()
{
    return std::make_unique<CompareCommand>();
}

} // namespace dieshot::cli
