#pragma once

#include "app/common/host_options.h"
#include "app/common/shared_options.h"
#include "app/terminal/command.h"
#include "app/terminal/host_measuring.h"

namespace dieshot::cli {

inline const QString deviceHelp = QStringLiteral("A device's number in `list`, its UUID or the start of it, its PCI "
                                                 "address, `cpu`, or `rank` for the GPU of this MPI or Slurm rank");

/// A command about this machine, or about those of --on, --from and --inventory.
class MachineCommand : public Command
{
protected:
    MachineCommand(const QString& name, const QString& summary, const QString& example);

    ProbeOptions& probeOptions() { return m_probe; }
    const ProbeOptions& probeOptions() const { return m_probe; }
    const QStringList& files() const { return m_files; }
    const QString& encoding() const { return m_encoding; }
    /// The value of --inventory, if that was given.
    const std::optional<QString>& storedHosts() const { return m_storedHosts; }
    bool readsRecords() const { return !m_files.isEmpty() || m_storedHosts; }
    bool readsOtherHosts() const { return m_hosts.areGiven() || m_usesSlurm; }
    bool readsThisMachine() const { return !readsRecords() && !readsOtherHosts(); }
    /// Whether the answer is about a cluster, and not about one machine.
    bool readsSeveralHosts() const { return m_usesSlurm || (m_hosts.areGiven() && !m_hosts.nameOneHost()); }
    /// Whether a host that was to be read has not answered.
    bool hasMissedAHost() const { return m_hasMissedAHost; }
    /// The hosts of --on, over ssh.
    QList<remote::Way> waysToHosts() const;

    /// Reads the live hosts, the files and the stored hosts, or else this machine. `paths` gets each machine's file, or
    /// an empty path.
    QList<Snapshot> readMachines(QStringList* paths = nullptr) const;
    /// For a command whose output describes a single machine.
    Snapshot readOneMachine() const;
    /// What the DEVICE arguments and --redact make of the machines.
    inventory::ReportScope scopeOf(const QList<Snapshot>& machines, const QStringList& selectors) const;
    /// What the store knows of the machines that this command has read.
    inventory::StoredContext contextOf(const QList<Snapshot>& machines) const;

    /// The findings on each machine. The inventory is opened only where there is a failure, to see whether that has
    /// been acknowledged.
    QList<health::Checkup> examineBriefly(const QList<Snapshot>& machines) const;

    /// For a command that needs live machines, with the reason.
    void refuseRecords(const QString& why);
    /// Adds --slurm and --add, which may need another option.
    void addClusterOptions(const QString& needed = {});
    /// Measures this machine, or all the hosts at once.
    Measured measure(const QStringList& selectors, const BenchmarkOptions& benchmarks,
                     WithoutGpu otherwise = WithoutGpu::MeasureTheCpu) const;
    /// The measured machines for a cluster's table, masked if --redact was given.
    QList<Snapshot> shownCluster(const Measured& measured) const;
    /// Rejects options for measuring that do not suit each other or the machines.
    void checkMeasuring(const BenchmarkOptions& benchmarks) const;

    QStringList inputFiles() const override { return m_files + QStringList{m_hosts.sshConfig}; }
    void checkArguments() override;

private:
    void addToInventory(const QList<inventory::NewScan>& scans) const;

    HostOptions m_hosts;
    bool m_usesSlurm = false;
    bool m_addsToInventory = false;
    mutable bool m_hasMissedAHost = false;
    QStringList m_files;
    QString m_encoding;
    std::optional<QString> m_storedHosts;
    ProbeOptions m_probe;
};

/// The devices that `selectors` name, each once; all of them if there is no selector.
QList<DeviceRef> chooseDevices(const DeviceList& devices, const QStringList& selectors);
/// The ids of those devices of one machine.
QStringList chooseDeviceIds(const Snapshot& machine, const QStringList& selectors);

} // namespace dieshot::cli
