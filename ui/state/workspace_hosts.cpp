// The workspace's live machines: this one, and the hosts that are reached over ssh.
#include "core/remote/remote_machine.h"
#include "ui/state/workspace.h"

namespace dieshot {

using namespace std::chrono_literals;

DocumentId Workspace::add(const QString& name, std::unique_ptr<Machine> machine)
{
    const DocumentId id{DocumentId::Kind::LiveMachine, name};
    MachineSession* session = m_sessions
                                  .emplace_back(std::make_unique<MachineSession>(
                                      std::move(machine), m_history, id.isOtherHost() ? History::brief() : History()))
                                  .get();
    session->monitoring().setThresholds(m_thresholds);
    connect(session, &MachineSession::changed, this, [this, id] { takeChange(id); });
    connect(&session->machine(), &Machine::probed, this, [this, id] {
        m_nextExaminations.remove(id.name);
        fetchRecord(*openDocument(id));
    });
    connect(&session->machine(), &Machine::measured, this, [this, name] { m_nextExaminations.remove(name); });
    const QString prefix = id.isOtherHost() ? name + ": " : QString();
    connect(&session->monitoring(), &Monitoring::told, this,
            [this, prefix](const QString& news) { Q_EMIT told(prefix + news); });
    connect(&session->monitoring(), &Monitoring::alerted, this, [this, prefix](const Alert& alert) {
        if (alert.kind == Alert::Kind::Threshold || m_notifiedKinds.contains(alert.kind))
            Q_EMIT alerted(prefix + alert.text);
    });
    connect(&session->monitoring(), &Monitoring::recordingChanged, this, &Workspace::recordingChanged);
    keepDocument({.id = id, .session = session});
    m_changedSoon.start(0);
    return id;
}

void Workspace::takeChange(const DocumentId& id)
{
    Document& live = *openDocument(id);
    live.snapshot = live.session->snapshot();
    live.revision = ++m_revision;
    if (QDeadlineTimer& next = m_nextExaminations[id.name];
        !id.isOtherHost() || id == m_lookedAt || next.hasExpired()) {
        examine(live);
        if (live.link().isLive() && !live.session->machine().isProbing())
            next.setRemainingTime(m_sampleInterval * std::min<qsizetype>(hostCount() / 4, 20));
    }
    const auto freeCard = m_freeCardWatch
        ? m_freeCardWatch->take(id.name, live.link().isLive() ? live.snapshot : Snapshot(), live.findings,
                                live.session->monitoring().history().latest())
        : std::nullopt;
    if (freeCard) {
        m_freeCardWatch.reset();
        Q_EMIT alerted(tr("%1: GPU %2 (%3) is free").arg(live.name(), freeCard->number, freeCard->displayName()));
    }
    constexpr int mostAtOnce = 24; // Showing many changes in one go would hold the window up.
    m_unshownChanges = m_changedSoon.isActive() ? m_unshownChanges + 1 : 1;
    if (id == m_lookedAt || hostCount() == 0) {
        m_changedSoon.stop();
        Q_EMIT changed();
    } else if (m_unshownChanges == mostAtOnce) {
        m_changedSoon.start(1ms);
    } else if (!m_changedSoon.isActive()) {
        m_changedSoon.start(std::min<std::chrono::milliseconds>(20ms * hostCount(), 1s));
    }
}

void Workspace::addHosts(const QStringList& hosts, const QString& sshConfig)
{
    for (const remote::Way& way : remote::waysOverSsh(hosts, sshConfig)) {
        if (openDocument({DocumentId::Kind::LiveMachine, way.host}))
            continue;
        auto machine = std::make_unique<remote::RemoteMachine>(
            way, ProbeOptions{.counterUse = m_options.counterUse, .workers = m_options.workers}, m_sampleInterval,
            remote::RemoteMachine::Retries::WithBackOff);
        machine->refresh(false);
        add(way.host, std::move(machine));
    }
    paceHosts();
    Q_EMIT changed();
}

void Workspace::removeHost(const DocumentId& id)
{
    const Document* host = id.isOtherHost() ? openDocument(id) : nullptr;
    if (!host)
        return;
    MachineSession* session = host->session;
    session->monitoring().stopRecording();
    for (const QObject* sender : std::initializer_list<QObject*>{session, &session->machine(), &session->monitoring()})
        sender->disconnect(this);
    if (auto* machine = qobject_cast<remote::RemoteMachine*>(&session->machine()))
        machine->close();
    const auto owner = std::ranges::find(m_sessions, session, &std::unique_ptr<MachineSession>::get);
    m_removedSessions.push_back(std::move(*owner));
    m_sessions.erase(owner);
    m_documents.removeIf([session](const Document& each) { return each.session == session; });
    paceHosts();
    Q_EMIT changed();
}

void Workspace::setLookedAt(const DocumentId& id)
{
    if (std::exchange(m_lookedAt, id) != id)
        paceHosts();
}

void Workspace::setSampleInterval(std::chrono::milliseconds interval)
{
    m_sampleInterval = interval;
    thisMachine().machine().setSampleInterval(interval);
    paceHosts();
}

void Workspace::paceHosts()
{
    constexpr qsizetype hostsAtFullPace = 20;
    const std::chrono::milliseconds slowest = std::max(m_sampleInterval, History::slowestInterval);
    const auto slower = std::min<std::chrono::milliseconds>(
        slowest, m_sampleInterval * std::max<qsizetype>((hostCount() + hostsAtFullPace - 1) / hostsAtFullPace, 1));
    for (const Document& each : std::as_const(m_documents)) {
        if (each.id.isOtherHost())
            each.session->machine().setSampleInterval(each.id == m_lookedAt ? m_sampleInterval : slower);
    }
}

void Workspace::awaitFreeCard(std::optional<double> leastBytes)
{
    m_freeCardWatch = leastBytes.transform([](double bytes) { return FreeCardWatch(bytes); });
}

} // namespace dieshot
