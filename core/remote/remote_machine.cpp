#include "core/remote/remote_machine.h"

#include "core/inventory/collect/remote_scan.h"
#include "core/model/catalog.h"
#include "core/model/redact.h"
#include "core/remote/snapshot_changes.h"
#include "core/remote/wire.h"

namespace dieshot::remote {
namespace {

using namespace std::chrono_literals;

const QString sshSource = QStringLiteral("ssh");
constexpr qint64 longestAnswer = 64 * units::mebi;

double viewersTime()
{
    return units::fromMilli(static_cast<double>(QDateTime::currentMSecsSinceEpoch()));
}

/// Many logins at once would overrun a jump host, and many first snapshots at once the window.
std::chrono::milliseconds delayUntilItsTurn()
{
    static QDeadlineTimer nextTurn;
    const std::chrono::milliseconds delay(nextTurn.remainingTime());
    nextTurn.setRemainingTime(delay + 60ms);
    return delay;
}

/// Several hosts may all call themselves "ubuntu", so the user's name for one comes first where it is another.
void nameAfter(Snapshot& snapshot, const QString& host)
{
    const QString asked = host.section(u'@', -1).section("ssh://", -1);
    const QString own = snapshot.hostName();
    if (own != asked && own.section(u'.', 0, 0) != asked && own != asked.section(u'.', 0, 0))
        Recorder(snapshot.host, sshSource).value("host.name"_key, asked);
}

void withdrawLiveReadings(Snapshot& snapshot, const Missing& why)
{
    for (Device& device : snapshot.devices) {
        for (const Key& key : device.properties.all().keys()) {
            if (describe(key).nature != Nature::Live || key == u"status")
                continue;
            device.properties.remove(key);
            Recorder(device.properties, sshSource).missing(key, why);
        }
        device.processes.clear();
    }
}

} // namespace

inventory::NewScan scanOf(const Snapshot& snapshot, const QString& host)
{
    Snapshot own = withoutCommands(snapshot);
    own.host.remove("host.name"_key, sshSource);
    return {.snapshot = own,
            .host = host,
            .isPartial = own.host.flag("host.partial"_key) == true,
            .isComplete = true,
            .isCollected = true};
}

RemoteMachine::RemoteMachine(Way way, ProbeOptions options, std::chrono::milliseconds interval, Retries retries)
    : m_way(std::move(way)), m_options(std::move(options)), m_retries(retries), m_interval(interval)
{
    nameAfter(m_shown, m_way.host);
    m_start.setSingleShot(true);
    connect(&m_start, &QTimer::timeout, this, &RemoteMachine::start);
    connect(&m_pace, &QTimer::timeout, this, [this] {
        if (m_peer == Peer::Tools)
            sampleNow();
        else
            send("heartbeat");
    });
}

void RemoteMachine::refresh(bool deep)
{
    m_options.deep = deep;
    if (!m_client) {
        m_failures = 0;
        m_link = {Link::State::Connecting};
        scheduleStart(0ms);
    } else if (m_peer == Peer::Serve) {
        m_isProbing = true;
        send("refresh", {{"deep", deep}});
    } else {
        m_tools.askForAllNext();
        sampleNow();
    }
    Q_EMIT changed();
}

void RemoteMachine::scheduleStart(std::chrono::milliseconds delay)
{
    m_start.start(delay + delayUntilItsTurn());
}

void RemoteMachine::start()
{
    if (!m_way.whyNotAsked.isEmpty()) {
        fail(m_way.whyNotAsked, false);
        return;
    }
    m_peer = Peer::Unknown;
    m_received = {};
    m_tools = {};
    m_awaitsTools = false;
    m_text.clear();
    m_sinceStart.start();
    m_client = new platform::ClientProcess(m_way.client(sessionScript(m_options)), longestAnswer);
    m_client->setParent(this);
    connect(m_client, &platform::ClientProcess::lineReceived, this, &RemoteMachine::takeLine);
    connect(m_client, &platform::ClientProcess::ended, this, &RemoteMachine::handleEnd);
    m_silence.start(m_options.workers.timeout);
}

void RemoteMachine::close()
{
    m_start.stop();
    m_pace.stop();
    m_silence.stop();
    m_isProbing = false;
    if (platform::ClientProcess* client = std::exchange(m_client, nullptr)) {
        client->close();
        client->deleteLater(); // This may have been called from one of its signals.
    }
}

QString RemoteMachine::whyOnlyWatched() const
{
    return m_peer != Peer::Tools
        ? QString()
        : tr("This host is read through its vendor's tool, since it has no dieshot of this release. Unpack dieshot's "
             "archive there, link its bin/dieshot-cli into ~/.local/bin, and connect again");
}

void RemoteMachine::send(const QString& type, const QJsonObject& members)
{
    if (m_client && m_peer == Peer::Serve)
        m_client->writeLine(encodeLine(type, members));
}

void RemoteMachine::sendWatch()
{
    send("watch",
         {{"expensive", m_wanted.expensive},
          {"cpu", m_wanted.cpu},
          {"interval_ms", static_cast<qint64>(m_interval.count())}});
}

void RemoteMachine::setSampleInterval(std::chrono::milliseconds interval)
{
    const std::chrono::milliseconds before = std::exchange(m_interval, interval);
    if (before == interval)
        return;
    sendWatch();
    if (m_peer == Peer::Tools)
        m_pace.setInterval(interval);
    m_tooSoon = {};
    // That sample sets the time by which the next one is due. Hosts that slow down together must not fall into step.
    QTimer::singleShot(m_client && interval > before ? std::min(delayUntilItsTurn(), before) : 0ms, this,
                       &RemoteMachine::sampleNow);
}

void RemoteMachine::setWantedReadings(WantedReadings wanted)
{
    const WantedReadings before = std::exchange(m_wanted, wanted);
    if (before.expensive != wanted.expensive || before.cpu != wanted.cpu)
        sendWatch();
}

void RemoteMachine::sampleNow()
{
    send("sample");
    if (!m_client || m_peer != Peer::Tools || std::exchange(m_awaitsTools, true))
        return;
    m_pace.start(m_interval);
    m_client->writeLine(m_tools.begin(m_interval));
}

void RemoteMachine::takeLine(const QByteArray& line)
{
    try {
        if (m_peer == Peer::Unknown)
            takeGreeting(line);
        else if (m_peer == Peer::Serve)
            takeMessage(decodeLine(line));
        else
            takeToolLine(line);
    } catch (const JsonShapeError& damage) {
        fail("sent something that cannot be read: " + damage.message().left(200), true);
    }
}

/// A login shell may print anything before the script begins.
void RemoteMachine::takeGreeting(const QByteArray& line)
{
    if (line == ToolLoop::greeting) {
        m_peer = Peer::Tools;
        m_pace.start(m_interval);
        sampleNow();
    } else if (line.startsWith("{\"protocol\":") && decodeLine(line)["protocol"].integer() == protocolVersion) {
        m_peer = Peer::Serve;
        m_pace.start(heartbeat);
        m_silence.start(m_options.workers.timeout + 10s); // It gives up on a driver before that.
        sendWatch();
    } else if (m_text.append(line + '\n').size() > units::mebi) {
        fail("sent too much output", true);
    }
    if (m_peer != Peer::Unknown)
        m_text.clear();
}

void RemoteMachine::takeMessage(const JsonNode& message)
{
    const QString type = message["type"].text();
    if (type == "probed" || type == "sample") {
        applyChanges(m_received, message);
        publish(type == "probed", type == "sample");
    } else if (type == "stalled") {
        Q_EMIT stalled(message["backend"].text(), message["cause"].text());
    } else {
        takeRunMessage(type, message);
    }
}

void RemoteMachine::takeToolLine(const QByteArray& line)
{
    if (line != ToolLoop::endOfAnswer) {
        if (m_text.append(line + '\n').size() > longestAnswer)
            fail("sent too much output", true);
        return;
    }
    const auto further = m_tools.take(QString::fromUtf8(std::exchange(m_text, {})));
    if (!further) {
        fail(further.error(), true);
    } else if (!further->isEmpty()) {
        m_client->writeLine(*further);
    } else {
        const bool isFirst = !m_received.takenAt.isValid();
        m_awaitsTools = false;
        m_received = m_tools.snapshot();
        m_received.takenAt = QDateTime::currentDateTimeUtc();
        m_bottlenecks.take(m_wanted.expensive ? m_received : Snapshot(), viewersTime());
        m_bottlenecks.addTo(m_received);
        publish(isFirst, true);
    }
}

void RemoteMachine::publish(bool isProbe, bool isSample)
{
    m_shown = m_received;
    m_shown.takenAt = QDateTime::fromSecsSinceEpoch(QDateTime::currentSecsSinceEpoch(), Qt::UTC);
    nameAfter(m_shown, m_way.host);
    m_link = {};
    m_isProbing = m_isProbing && !isProbe;
    m_silence.start(2 * m_interval + (m_peer == Peer::Tools ? 10s : 3s));
    if (isProbe)
        Q_EMIT probed();
    // The samples that a slow link has held up arrive together, and only one of them can have this time.
    const bool isTimely = isSample && m_tooSoon.hasExpired();
    if (isTimely) {
        m_tooSoon.setRemainingTime(std::min<std::chrono::milliseconds>(m_interval / 4, 250ms));
        Q_EMIT sampled(viewersTime());
    }
    if (isProbe || isTimely)
        Q_EMIT changed();
}

void RemoteMachine::handleSilence()
{
    const QString span = durationText(std::chrono::duration<double>(m_silence.interval()).count());
    if (m_link.isLive()) {
        if (m_peer == Peer::Serve)
            m_silence.start(m_options.workers.timeout);
        loseContact(
            {Link::State::Stale,
             tr("The host has sent no sample since %1.").arg(m_shown.takenAt.toLocalTime().toString("HH:mm:ss"))});
    } else if (m_peer == Peer::Tools) { // Another connection would only start the tool that hangs once more.
        loseContact({Link::State::Failed, tr("A GPU tool hangs on the host: no answer for %1.").arg(span)});
    } else {
        fail("hung: no answer for " + span, true);
    }
}

void RemoteMachine::handleEnd(const platform::ProgramPool::Failure& failure)
{
    if (m_peer != Peer::Unknown || !m_way.isSsh || inventory::hasScriptBegun(failure)) {
        fail((m_peer == Peer::Unknown ? QString() : QString("was cut off, and its client "))
                 + inventory::describeFailure(failure),
             true);
    } else if (inventory::isRemoteStatus(failure)) {
        const QString words = inventory::lastWordsOf(QString::fromUtf8(m_text) + failure.output);
        fail("does not run sh, or has answered with something unknown"
                 + (words.isEmpty() ? words : QString(": \"%1\"").arg(words.right(100))),
             true);
    } else if (const inventory::SshFailure read = inventory::readSshFailure(failure);
               read.wasDropped && m_failures < 4) {
        close();
        scheduleStart(300ms * (1 << m_failures++));
    } else {
        // Logins that fail again and again can lock the account.
        fail(read.why.message, read.why.cause == inventory::AttemptCause::Unreachable, read.advice);
    }
}

void RemoteMachine::fail(const QString& why, bool mayRetry, const QString& advice)
{
    close();
    constexpr int mostDoublings = 6;
    if (m_received.takenAt.isValid() && m_sinceStart.hasExpired(30'000))
        m_failures = 0;
    if (mayRetry && m_retries == Retries::WithBackOff)
        scheduleStart(1s * (1 << std::min(m_failures++, mostDoublings)));
    const QString sentence = "It " + why + (why.endsWith(u'.') ? QString() : QString("."));
    abandonRuns(sentence);
    loseContact({Link::State::Failed, advice.isEmpty() ? sentence : sentence + u' ' + advice});
}

void RemoteMachine::loseContact(const Link& link)
{
    if (std::exchange(m_link, link).isLive()) {
        withdrawLiveReadings(m_shown, {Absence::Failed, tr("The host does not answer")});
        Q_EMIT sampled(viewersTime());
    }
    Q_EMIT changed();
}

} // namespace dieshot::remote
