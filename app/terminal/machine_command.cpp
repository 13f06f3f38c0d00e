#include "app/terminal/machine_command.h"

#include "app/common/console.h"
#include "app/common/files.h"
#include "app/terminal/probing.h"
#include "core/inventory/store/times.h"
#include "core/model/redact.h"

namespace dieshot::cli {

MachineCommand::MachineCommand(const QString& name, const QString& summary, const QString& example)
    : Command(name, summary, example)
{
    m_probe.listsSoftware = false; // That is slow, so only the commands that show software turn it on.
    options().group("What to read instead of this machine", [this] {
        m_hosts.addTo(options());
        options().list("--from", m_files, "FILE",
                       "Read a snapshot, a report, a recording or the output of a tool such as nvidia-smi. `-` is "
                       "standard input. Can be repeated");
        addEncodingOption(options(), m_encoding);
        options().add({"--inventory", "[HOST][@DATE]",
                       "Read the inventory's latest snapshot of every host, or of HOST. With @DATE, read it as it was "
                       "on that date",
                       Option::Values::OneOrNone, [this](const QString& selector) { m_storedHosts = selector; }});
        addDatabaseOption(options(), store().address);
    });
    addProbeOptions(options(), m_probe);
    output().addOptions(options());
}

void MachineCommand::refuseRecords(const QString& why)
{
    for (const QString& name : QStringList{"--from", "--inventory"})
        options().refuse(name, why + ", so it cannot go with --from or --inventory");
    options().named("--encoding").isListed = false;
}

void MachineCommand::checkArguments()
{
    checkProbeOptions(m_probe);
    if (!readsThisMachine() && (!m_probe.sysfs.isEmpty() || !m_probe.backends.isEmpty()))
        reject("--sysfs and --backends apply to this machine, so they cannot go with --on, --from or --inventory");
    if (readsRecords() && (m_usesSlurm || m_addsToInventory))
        reject("--slurm and --add cannot go with --from or --inventory");
}

void MachineCommand::checkMeasuring(const BenchmarkOptions& benchmarks) const
{
    checkBenchmarkOptions(benchmarks, m_probe);
    if (readsRecords() && readsOtherHosts())
        reject("only live hosts can be measured, so --on cannot go with --from or --inventory here");
    if (readsRecords() && (benchmarks.isFull || benchmarks.burnInSeconds > 0))
        reject("--full and --duration measure this machine, so they cannot go with --from or --inventory");
}

QList<remote::Way> MachineCommand::waysToHosts() const
{
    return remote::waysOverSsh(m_hosts.hosts(store().address), m_hosts.sshConfig);
}

QList<Snapshot> MachineCommand::readMachines(QStringList* paths) const
{
    QList<Snapshot> machines;
    QStringList origins;
    if (readsThisMachine())
        machines << probeMachine(m_probe);
    const QList<LoadedFile> files = loadFiles(m_files, m_encoding);
    if (readsOtherHosts()) {
        const OtherHosts hosts(waysToHosts(), m_probe, OtherHosts::Use::Look);
        m_hasMissedAHost = hosts.hasFailures();
        machines << hosts.answers();
        origins.resize(machines.size());
    }
    for (const LoadedFile& file : files) {
        for (const OpenedMachine& machine : file.machines) {
            machines << machine.snapshot;
            origins << file.path;
        }
    }
    if (m_storedHosts)
        machines << store().snapshots(*m_storedHosts);
    origins.resize(machines.size());
    if (paths)
        *paths = origins;
    return machines;
}

Snapshot MachineCommand::readOneMachine() const
{
    const QString complaint = commandLine().name + " describes one machine, ";
    if (m_files.size() > 1)
        reject(complaint + "so it takes one --from");
    if (readsOtherHosts() && (readsSeveralHosts() || readsRecords()))
        reject(complaint + "so --on takes one host, and nothing beside it");
    const QList<Snapshot> machines = readMachines();
    if (machines.size() > 1)
        reject(complaint
               + (m_storedHosts ? QString("so --inventory needs a HOST")
                                : QString("and the file has %1").arg(machines.size())));
    return machines.first();
}

inventory::StoredContext MachineCommand::contextOf(const QList<Snapshot>& machines) const
{
    const bool isPresent = m_storedHosts && inventory::splitDated(*m_storedHosts).second >= inventory::now();
    return store().contextOf(machines, isPresent ? inventory::Origin::LatestInStore : inventory::Origin::Elsewhere);
}

inventory::ReportScope MachineCommand::scopeOf(const QList<Snapshot>& machines, const QStringList& selectors) const
{
    return {.snapshots = machines,
            .devices = selectors.isEmpty() ? QList<DeviceRef>() : chooseDevices(DeviceList(machines), selectors),
            .isMasked = output().isMasked};
}

QList<health::Checkup> MachineCommand::examineBriefly(const QList<Snapshot>& machines) const
{
    const inventory::ReportScope scope = scopeOf(machines, {});
    const QList<health::Checkup> checkups = checkupsOf(scope, {});
    const bool hasFailure = std::ranges::any_of(
        checkups, [](const health::Checkup& each) { return worstOf(each.findings) == health::Severity::Failure; });
    return hasFailure ? checkupsOf(scope, contextOf(machines)) : checkups;
}

void MachineCommand::addClusterOptions(const QString& needed)
{
    options()
        .flag("--slurm", m_usesSlurm,
              "Run as Slurm jobs on the idle GPU nodes, or on the nodes that --on names. No job is preempted")
        .needs
        = needed;
    options().flag("--add", m_addsToInventory, "Also add each machine, with its results, to the inventory").needs
        = needed;
}

Measured MachineCommand::measure(const QStringList& selectors, const BenchmarkOptions& benchmarks,
                                 WithoutGpu otherwise) const
{
    ProbeOptions probe = m_probe;
    if (m_addsToInventory) {
        probe.listsSoftware = true;
        store().open(inventory::Access::Write); // This reports a wrong --db before the benchmarks run.
    }
    if (readsThisMachine()) {
        Measured measured = measureMachine(probe, selectors, benchmarks, otherwise);
        addToInventory({{.snapshot = withoutCommands(measured.machines.first())}});
        return measured;
    }
    const int jobSeconds = (benchmarks.isFull ? 1800 : 600) + qRound(benchmarks.burnInSeconds);
    const OtherHosts hosts(m_usesSlurm ? remote::waysThroughSlurm(m_hosts.hosts(store().address), jobSeconds)
                                       : waysToHosts(),
                           probe, OtherHosts::Use::Work);
    Measured measured = measureHosts(hosts, selectors, benchmarks);
    m_hasMissedAHost = measured.hasMissedAHost;
    QList<inventory::NewScan> scans;
    for (qsizetype place = 0; place < measured.machines.size(); ++place) {
        remote::RemoteMachine& machine = *hosts.answering().at(place)->machine;
        if (machine.link().isLive())
            scans << remote::scanOf(measured.machines[place], machine.host());
        machine.close();
    }
    addToInventory(scans);
    return measured;
}

QList<Snapshot> MachineCommand::shownCluster(const Measured& measured) const
{
    QList<Snapshot> machines;
    for (const QString& label : measured.labels) {
        machines << output().shown(measured.machines[machines.size()]);
        if (output().isMasked) {
            machines.last().host.remove("host.name"_key);
            Recorder(machines.last().host, "ssh").value("host.name"_key, label);
        }
    }
    return machines;
}

/// The results are shown even where they cannot be stored.
void MachineCommand::addToInventory(const QList<inventory::NewScan>& scans) const
{
    for (const inventory::NewScan& scan : m_addsToInventory ? scans : QList<inventory::NewScan>()) {
        try {
            const inventory::Receipt receipt = add(*store().open(inventory::Access::Write), scan);
            tell(output().isMasked ? QString("a host was added to the inventory") : receipt.text());
        } catch (const inventory::Error& error) {
            tell(output().isMasked ? QString("a host could not be added to the inventory")
                                   : scan.snapshot.hostName() + " was not added to the inventory: " + error.message());
        }
    }
}

QList<DeviceRef> chooseDevices(const DeviceList& devices, const QStringList& selectors)
{
    if (selectors.isEmpty())
        return devices.all();
    QList<DeviceRef> chosen;
    for (const QString& selector : selectors) {
        const auto match = devices.select(selector);
        if (!match)
            reject(match.error());
        if (!chosen.contains(*match))
            chosen << *match;
    }
    return chosen;
}

QStringList chooseDeviceIds(const Snapshot& machine, const QStringList& selectors)
{
    QStringList ids;
    for (const DeviceRef& ref : chooseDevices(DeviceList({machine}), selectors))
        ids << ref.id;
    return ids;
}

} // namespace dieshot::cli
