#pragma once

#include "core/monitor/free_cards.h"
#include "core/monitor/opening.h"
#include "core/platform/files.h"
#include "ui/state/lab.h"
#include "ui/state/machine_session.h"

#include <QDeadlineTimer>

namespace dieshot {

/// Everything that the window can show: the live machines, the opened files and the inventory.
class Workspace : public QObject
{
    Q_OBJECT

public:
    /// It starts with this machine, which is read with those options.
    explicit Workspace(const ProbeOptions& options, std::chrono::milliseconds sampleInterval = std::chrono::seconds(1));

    /// This machine comes first. The inventory's hosts are not among them, since the lab lists those.
    const QList<Document>& documents() const { return m_documents; }
    const Document* document(const DocumentId& id) const;
    MachineSession& thisMachine() const { return *m_sessions.front(); }
    const std::vector<std::unique_ptr<MachineSession>>& sessions() const { return m_sessions; }
    Lab& lab() { return m_lab; }
    history::Keeper& history() { return m_history; }

    /// The columns that compare the selections. Beside a device, a machine stands for its GPUs.
    QList<ComparedItem> comparedItems(const QList<Selection>& selections) const;
    /// The store, the open files and the running recordings.
    QList<platform::FileInUse> filesInUse() const;

    /// Probes every live machine again.
    void refresh(bool deep);
    std::chrono::milliseconds sampleInterval() const { return m_sampleInterval; }
    void setSampleInterval(std::chrono::milliseconds interval);
    /// Sets the alerts of every live machine.
    void setThresholds(const Thresholds& thresholds);
    /// Every alert is logged. Those of these kinds, and of the thresholds, also end in `alerted`.
    void setNotifiedKinds(const QList<Alert::Kind>& kinds) { m_notifiedKinds = kinds; }

    /// Gives the machine a session, and a document of that name.
    DocumentId add(const QString& name, std::unique_ptr<Machine> machine);
    /// Connects to those that are not there yet. `sshConfig` is a file to use in place of the user's own, or empty.
    void addHosts(const QStringList& hosts, const QString& sshConfig);
    void removeHost(const DocumentId& id);
    qsizetype hostCount() const { return std::ssize(m_sessions) - 1; }
    /// Among many hosts, only the one that is looked at is sampled at the full pace.
    void setLookedAt(const DocumentId& id);

    /// Ends in one `alerted`, once a card of any live machine is free with that much memory. Unset, it waits for none.
    void awaitFreeCard(std::optional<double> leastBytes);
    bool awaitsFreeCard() const { return m_freeCardWatch.has_value(); }

    /// Adds the machines that were read from a file, in place of an earlier reading. Returns the first one's id.
    DocumentId add(const QString& file, const QList<OpenedMachine>& machines);
    DocumentId add(const compat::Build& build);
    /// Each reads on another thread, and ends in `opened` or `failed`. A file may also be a build to check.
    void open(const QString& file);
    /// Opens a file that was open in an earlier run. It ends in no signal but `changed`, since the file may have gone.
    void reopen(const QString& file);
    void openPasted(const QByteArray& text);
    /// Opens the scans once the lab has read them, and ends in `picked` with their cards or hosts, or in `failed`.
    void openStored(const Lab::Pending<QList<StoredScan>>& scans);
    void close(const DocumentId& id);

Q_SIGNALS:
    void changed();
    void opened(const dieshot::DocumentId& id);
    void picked(const QList<dieshot::Selection>& selections);
    void failed(const QString& message);
    /// Each live machine's signals of the same name, from its Monitoring.
    void told(const QString& news);
    void alerted(const QString& text);
    void recordingChanged();

private:
    // These are defined in workspace_hosts.cpp, as are the public ones about live machines.
    void takeChange(const DocumentId& id);
    void paceHosts();

    void load(const QString& file, const std::function<void(const std::expected<DocumentId, QString>&)>& then);
    /// Null unless it is among `documents`.
    Document* openDocument(const DocumentId& id);
    DocumentId keepDocument(Document document);
    DocumentId keepMachines(const DocumentId& first, const QList<OpenedMachine>& machines);
    void examine(Document& document);
    /// Asks the inventory about the document, and examines it again with the answer.
    void fetchRecord(const Document& document);

    history::Keeper m_history;
    std::vector<std::unique_ptr<MachineSession>> m_sessions;
    /// Their connections have ended. A page that is out of view may still point to one.
    std::vector<std::unique_ptr<MachineSession>> m_removedSessions;
    std::chrono::milliseconds m_sampleInterval;
    ProbeOptions m_options;
    DocumentId m_lookedAt;
    /// When each other host is next due to be examined, by its name.
    QMap<QString, QDeadlineTimer> m_nextExaminations;
    /// It makes one `changed` of the samples of many hosts.
    QTimer m_changedSoon;
    int m_unshownChanges = 0;
    std::optional<FreeCardWatch> m_freeCardWatch;
    const Document m_liveLab{liveLabId};
    qint64 m_revision = 0;
    Lab m_lab;
    Thresholds m_thresholds;
    QList<Alert::Kind> m_notifiedKinds;
    int m_pastes = 0;
    QList<Document> m_documents;
    /// What the inventory knows of each document, by the keys of the documents' ids.
    QMap<QString, health::MachineRecord> m_records;
};

} // namespace dieshot
