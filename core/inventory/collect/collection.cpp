#include "core/inventory/collect/collection.h"

#include "core/inventory/collect/known_hosts.h"
#include "core/inventory/collect/remote_scan.h"
#include "core/inventory/collect/slurm.h"
#include "core/inventory/collect/ssh.h"
#include "core/inventory/identity/identity.h"
#include "core/inventory/store/times.h"
#include "core/text/host_list.h"

#include <QRegularExpression>
#include <QThread>

namespace dieshot::inventory {
namespace {

using platform::ProgramPool;

/// By default sshd starts to drop connections when ten are waiting to log in. So the hosts that it has dropped are
/// asked again with fewer at once, in as many rounds as this has numbers.
constexpr std::array loginsAtOnceInRetries{8, 4, 2, 1};
constexpr unsigned long millisecondsBeforeARetry = 300;

ProgramPool poolFor(int atOnce)
{
    return ProgramPool({.atOnce = static_cast<size_t>(atOnce), .longestOutput = 64 << 20});
}

QString brokenText(const HostOutcome& outcome)
{
    return outcome.host + " is broken: " + outcome.faults.join("; ");
}

class Collection
{
public:
    Collection(Database& database, const CollectOptions& options, const CollectWatcher& watcher)
        : m_database(&database),
          m_options(options),
          m_watcher(watcher),
          m_ssh(options.sshConfig),
          m_pool(poolFor(options.atOnce))
    {
    }

    QList<HostOutcome> run()
    {
        if (m_options.usesSlurm)
            runSlurm();
        else
            runSsh();
        return m_outcomes;
    }

private:
    /// A little after our own deadline, so that it only cleans up.
    int remoteSeconds() const { return static_cast<int>(m_options.deadline.count() / 1000) + 2; }

    void expect(const QString& host)
    {
        m_outcomes << HostOutcome{host, std::unexpected(QString("was not reached before the collection was stopped"))};
    }

    void awaitAnswers()
    {
        m_pool.run(m_options.deadline, [this] {
            if (m_watcher.isCancelled())
                m_pool.cancel();
        });
    }

    void runSsh()
    {
        QStringList names = m_options.hosts.isEmpty() ? namesToCollect(*m_database) : m_options.hosts;
        if (names.isEmpty())
            refuse("the inventory has no host in service yet; name the hosts to collect from");
        names.removeDuplicates();
        for (const QString& name : std::as_const(names))
            expect(name);
        for (qsizetype place = 0; place < names.size(); ++place)
            askSsh(place);
        awaitAnswers();

        while (!m_dropped.isEmpty()) {
            QThread::msleep(millisecondsBeforeARetry);
            if (m_watcher.isCancelled())
                return;
            m_pool = poolFor(std::min(m_options.atOnce, loginsAtOnceInRetries.at(m_retries++)));
            for (const qsizetype place : std::exchange(m_dropped, {}))
                askSsh(place);
            awaitAnswers();
        }
    }

    void askSsh(qsizetype place)
    {
        const QString host = m_outcomes[place].host;
        if (const QString why = m_ssh.whyNotAsked(host); !why.isEmpty()) {
            fail(place, {why});
            return;
        }
        m_pool.add(m_ssh.command(host, "sh -s", scanScript(remoteSeconds(), false)),
                   [this, place](const ProgramPool::Outcome& outcome) {
                       if (outcome || hasScriptBegun(outcome.error()))
                           take(place, scanOfScript(outcome));
                       else if (isRemoteStatus(outcome.error()))
                           askDirectly(place);
                       else
                           failOrRetry(place, readSshFailure(outcome.error()));
                   });
    }

    /// For a host that has let us in and has no `sh`, as under Windows.
    void askDirectly(qsizetype place)
    {
        m_pool.addNext(m_ssh.command(m_outcomes[place].host, directCommand),
                       [this, place](const ProgramPool::Outcome& outcome) {
                           if (outcome)
                               take(place, readDirectScan(*outcome, {}));
                           else if (isRemoteStatus(outcome.error()))
                               take(place, readDirectScan(outcome.error().output, outcome.error().how));
                           else if (!outcome.error().hasExited)
                               fail(place, {describeFailure(outcome.error()), AttemptCause::TimedOut});
                           else
                               failOrRetry(place, readSshFailure(outcome.error()));
                       });
    }

    void failOrRetry(qsizetype place, const SshFailure& failure)
    {
        if (failure.wasDropped && m_retries < loginsAtOnceInRetries.size())
            m_dropped << place;
        else
            fail(place, failure.why);
    }

    void runSlurm()
    {
        const QList<SlurmNode> nodes = slurmNodes(m_options.hosts, m_options.deadline);
        for (const SlurmNode& node : nodes)
            expect(node.name);
        for (qsizetype place = 0; place < nodes.size(); ++place)
            askSlurm(place, nodes[place], nodes[place].gpus > 0 && nodes[place].isIdle);
        awaitAnswers();
    }

    /// A job may have started since the nodes were listed, and some partitions hand out only whole nodes. So the
    /// scheduler is asked first whether our job would preempt another.
    void askSlurm(qsizetype place, const SlurmNode& node, bool asksForGpus)
    {
        if (!node.whySkipped.isEmpty()) {
            fail(place, {node.whySkipped});
            return;
        }
        const auto takeOrAskForLess = [=, this](const ProgramPool::Outcome& outcome) {
            if (!outcome && asksForGpus && outcome.error().hasExited)
                askSlurm(place, node, false);
            else
                take(place, scanOfScript(outcome), node.gpus);
        };
        m_pool.add(slurmDryRun(node, asksForGpus, remoteSeconds()), [=, this](const ProgramPool::Outcome& forecast) {
            if (!forecast)
                takeOrAskForLess(forecast);
            else if (!wouldPreempt(*forecast))
                m_pool.addNext(slurmScan(node, asksForGpus, remoteSeconds()), takeOrAskForLess);
            else if (asksForGpus)
                askSlurm(place, node, false);
            else
                fail(place, {"was skipped: a job there would preempt another"});
        });
    }

    /// A job that Slurm has not started says nothing about its node.
    static ScanOrNone scanOfScript(const ProgramPool::Outcome& outcome)
    {
        if (outcome)
            return readScan(*outcome);
        NoScan why{describeFailure(outcome.error())};
        if (hasScriptBegun(outcome.error()))
            why.cause = outcome.error().hasExited ? AttemptCause::Unreachable : AttemptCause::TimedOut;
        return std::unexpected(why);
    }

    /// `declaredGpus` is the number that Slurm's configuration gives a node.
    void take(qsizetype place, const ScanOrNone& scan, int declaredGpus = 0)
    {
        if (!scan) {
            fail(place, scan.error());
            return;
        }
        HostOutcome& own = m_outcomes[place];
        const bool lacksCards = cardsIn(scan->snapshot).size() < declaredGpus;
        NewScan newScan{.snapshot = scan->snapshot,
                        .host = own.host,
                        .isPartial = scan->isPartial || lacksCards,
                        .isComplete = true,
                        .isCollected = true};
        // One time for all: other hosts' clocks and zones may be wrong, and only so can a serial be seen in two at
        // once.
        newScan.snapshot.takenAt = QDateTime::fromSecsSinceEpoch(m_started, Qt::UTC);
        try {
            own.receipt = add(*m_database, newScan);
        } catch (const Error& error) {
            if (error.kind() == Error::Kind::Store)
                throw;
            fail(place, {"cannot be added to the inventory: " + error.message()});
            return;
        }
        own.faults = faultsIn(scan->snapshot);
        own.remarks = scan->remarks;
        if (lacksCards && own.faults.isEmpty() && !own.remarks.contains(confinedRemark))
            own.remarks << confinedRemark;
        m_watcher.progressed(own, ++m_done, m_outcomes.size());
    }

    void fail(qsizetype place, const NoScan& why)
    {
        HostOutcome& own = m_outcomes[place];
        own.receipt = std::unexpected(why.message);
        own.cause = why.cause;
        if (why.cause)
            addFailedAttempt(*m_database, own.host, m_started, *why.cause, why.message);
        m_watcher.progressed(own, ++m_done, m_outcomes.size());
    }

    Database* m_database;
    CollectOptions m_options;
    CollectWatcher m_watcher;
    Ssh m_ssh;
    ProgramPool m_pool;
    Time m_started = now();
    QList<HostOutcome> m_outcomes;
    /// The places of the hosts that the next round asks again.
    QList<qsizetype> m_dropped;
    size_t m_retries = 0;
    qsizetype m_done = 0;
};

} // namespace

QString HostOutcome::text() const
{
    if (!receipt)
        return host + u' ' + receipt.error();
    return (faults.isEmpty() ? receipt->text() : brokenText(*this))
        + (remarks.isEmpty() ? QString() : " (" + remarks.join("; ") + u')');
}

QList<HostOutcome> collect(Database& database, const CollectOptions& options, const CollectWatcher& watcher)
{
    return Collection(database, options, watcher).run();
}

QStringList failuresIn(const QList<HostOutcome>& outcomes)
{
    QStringList failures;
    for (const HostOutcome& outcome : outcomes) {
        if (!outcome.receipt)
            failures << outcome.text();
    }
    return failures;
}

QStringList brokenHostsIn(const QList<HostOutcome>& outcomes)
{
    QStringList broken;
    for (const HostOutcome& outcome : outcomes) {
        if (!outcome.faults.isEmpty())
            broken << brokenText(outcome);
    }
    return broken;
}

std::expected<QStringList, QString> hostsIn(const QString& text)
{
    static const QRegularExpression comment("#.*");
    return hostsInList(QString(text).remove(comment));
}

} // namespace dieshot::inventory
