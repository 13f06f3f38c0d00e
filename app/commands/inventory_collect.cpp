#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/common/host_options.h"
#include "app/common/shared_options.h"
#include "app/terminal/inventory_command.h"
#include "core/inventory/collect/collection.h"
#include "core/platform/interrupt.h"
#include "core/text/decoding.h"
#include "core/text/plain_text.h"

#include <QJsonArray>

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryCollectCommand : public ChangingCommand
{
public:
    InventoryCollectCommand()
        : ChangingCommand("collect", "Scan other hosts over ssh, or a cluster's nodes through Slurm",
                          "collect ws07 ws08")
    {
        constexpr int mostAtOnce = 128;
        options().list("HOST", m_hostLists, {},
                       "An ssh destination, a Slurm node, or a range such as 'ws[01-12]' (default: every host in the "
                       "inventory that is not retired)");
        options().list("--hosts", m_hostFiles, "FILE", "Read host names from FILE. `-` is standard input");
        addEncodingOption(options(), m_encoding);
        options().flag("--slurm", m_collection.usesSlurm,
                       "Scan with a short Slurm job instead of ssh. Without a HOST, scan every node that has GPUs");
        addSshConfigOption(options(), m_collection.sshConfig).excludes = "--slurm";
        options().count(
            "--jobs", mostAtOnce, [this](int jobs) { m_collection.atOnce = jobs; },
            "Scan this many hosts at once (default: 16)");
        options().seconds(
            "--timeout", [this](double seconds) { m_collection.deadline = millisecondsIn(seconds); },
            "The timeout per host (default: 90)");
    }

private:
    QStringList inputFiles() const override { return m_hostFiles + QStringList{m_collection.sshConfig}; }

    /// All lists are read as one, so that the limit on their length holds for the sum.
    QStringList namedHosts() const
    {
        QStringList lists = m_hostLists;
        for (const QString& path : m_hostFiles)
            lists << cleanedText(readArgumentFile(path), m_encoding);
        const auto hosts = hostsIn(lists.join(u'\n'));
        if (!hosts)
            reject("the list of hosts: " + hosts.error());
        if (hosts->isEmpty() && !lists.isEmpty())
            reject("there is no host to collect from, since the list of hosts is empty");
        return *hosts;
    }

    ExitStatus run() override
    {
        output().checkWritable();
        m_collection.hosts = namedHosts();
        const bool asksKnownHosts = m_collection.hosts.isEmpty() && !m_collection.usesSlurm;
        const auto database = asksKnownHosts ? store().openExisting(Access::Write) : store().open(Access::Write);

        const platform::InterruptWatch interrupts([] {}); // Ctrl-C must leave time to end the jobs on other hosts.
        const auto progress = [](const HostOutcome& outcome, qsizetype done, qsizetype total) {
            tell(QString("[%1/%2] ").arg(done).arg(total) + outcome.text());
        };
        const QList<HostOutcome> outcomes = collect(*database, m_collection, {progress, platform::wasInterrupted});
        if (output().isJson)
            output().deliver(asJson(outcomes));
        else
            output().deliver(asText(outcomes));
        const bool hasFailed = failuresIn(outcomes).size() == outcomes.size() || platform::wasInterrupted();
        return hasFailed ? ExitStatus::WorkFailed : ExitStatus::Done;
    }

    static QJsonObject asJson(const QList<HostOutcome>& outcomes)
    {
        QJsonArray hosts;
        for (const HostOutcome& outcome : outcomes) {
            QJsonObject entry = outcome.receipt
                ? receiptAsJson(*outcome.receipt)
                : QJsonObject{{"host", outcome.host}, {"error", outcome.receipt.error()}};
            entry.insert("asked_as", outcome.host);
            entry.insert("remarks", QJsonArray::fromStringList(outcome.remarks));
            entry.insert("faults", QJsonArray::fromStringList(outcome.faults));
            if (outcome.cause)
                entry.insert("cause", nameOf(*outcome.cause));
            hosts << entry;
        }
        return {{"hosts", hosts}};
    }

    static QByteArray asText(const QList<HostOutcome>& outcomes)
    {
        const QStringList failures = failuresIn(outcomes);
        const QStringList broken = brokenHostsIn(outcomes);
        TextOutput text;
        text.line(
            QString("%1 of %2 collected").arg(outcomes.size() - failures.size()).arg(counted(outcomes.size(), "host"))
            + (broken.isEmpty() ? QString() : QString(", %1 of them broken").arg(broken.size())));
        for (const QString& line : broken + failures)
            text.line("  " + line);
        return text.bytes();
    }

    CollectOptions m_collection;
    QStringList m_hostLists;
    QStringList m_hostFiles;
    QString m_encoding;
};

} // namespace

std::unique_ptr<Command> makeInventoryCollectCommand()
{
    return std::make_unique<InventoryCollectCommand>();
}

} // namespace dieshot::cli
