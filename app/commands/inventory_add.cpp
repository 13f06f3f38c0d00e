#include "app/commands/commands.h"
#include "app/common/console.h"
#include "app/common/shared_options.h"
#include "app/terminal/inventory_command.h"
#include "app/terminal/probing.h"
#include "core/importers/examples.h"
#include "core/importers/load.h"
#include "core/inventory/exchange/backup.h"
#include "core/model/redact.h"
#include "core/text/plain_text.h"

#include <QJsonArray>

namespace dieshot::cli {
namespace {

using namespace inventory;

class InventoryAddCommand : public ChangingCommand
{
public:
    InventoryAddCommand()
        : ChangingCommand("add", "Add a scan of this machine or from a file, or restore a backup",
                          "add smi.txt --host ws07")
    {
        options().list("FILE", m_files, {},
                       "A snapshot, the output of a tool such as nvidia-smi, or a backup. `-` is standard input "
                       "(default: scan this machine)");
        options().list("--from", m_files, "FILE", "The same as FILE");
        options().text("--host", m_host, "NAME", "Add the scan under this host name instead of its own");
        options().text("--at", m_at, "TIME",
                       "When the scan was taken (default: the time that it states, or else the file's time)");
        options().flag("--partial", m_isPartial, "The scan may leave out cards, so mark none as removed");
        options()
            .flag("--complete", m_isComplete, "The scan lists all of the host's cards, so mark any others as removed")
            .excludes
            = "--partial";
        options().flag("--salvage", m_salvages, "Restore the intact parts of a damaged backup");
        addEncodingOption(options(), m_encoding);
        addProbeOptions(options(), m_probe);
        m_probe.listsSoftware = true;
    }

private:
    QStringList inputFiles() const override { return m_files; }

    void checkArguments() override
    {
        checkProbeOptions(m_probe);
        if (!m_files.isEmpty() && (!m_probe.sysfs.isEmpty() || !m_probe.backends.isEmpty()))
            reject("--sysfs and --backends apply to this machine, so they cannot go with a FILE");
        if (!m_at.isEmpty())
            spanOf(m_at, "--at");
    }

    ExitStatus run() override
    {
        output().checkWritable();
        // All are read first, so that a bad file leaves the store as it was.
        QList<NewScan> scans;
        for (const QString& path : std::as_const(m_files)) {
            const auto example = readExample(path);
            const QByteArray bytes = example ? *example : readArgumentFile(path, isBackup);
            if (isBackup(bytes)) {
                restoreBackup(path, bytes);
                return ExitStatus::Done;
            }
            scans << namingErrors(inputName(path), [&] { return scansIn(bytes, path); });
        }
        if (m_files.isEmpty())
            scans << namingErrors("this machine's scan",
                                  [&] { return withOptions({withoutCommands(probeMachine(m_probe))}); });
        addScans(scans);
        return ExitStatus::Done;
    }

    QList<NewScan> scansIn(const QByteArray& bytes, const QString& path) const
    {
        QList<NewScan> scans = readNewScans(recodedInput(bytes, m_encoding), inputTime(path));
        if (scans.size() > 1 && !m_host.isEmpty())
            refuse(QString("it holds %1 machines, and --host names one").arg(scans.size()));
        for (NewScan& scan : scans) {
            scan = withOptions(scan);
            if (const QString why = whyCutShort(scan.snapshot); !why.isEmpty())
                tell(inputName(path) + ": " + why);
        }
        return scans;
    }

    NewScan withOptions(NewScan scan) const
    {
        scan.host = m_host;
        scan.isPartial = m_isPartial;
        scan.isComplete = m_isComplete;
        if (!m_at.isEmpty()) {
            scan.snapshot.takenAt = QDateTime::fromSecsSinceEpoch(spanOf(m_at, "--at").first, Qt::UTC);
            scan.isTimeGuessed = false;
            scan.isTimeGiven = true;
        }
        check(scan);
        return scan;
    }

    void restoreBackup(const QString& path, const QByteArray& bytes) const
    {
        if (m_files.size() > 1 || !m_host.isEmpty() || !m_at.isEmpty() || m_isPartial)
            reject(inputName(path) + " is a backup, which is restored alone, and without --host, --at or --partial");
        const auto database = store().open(Access::Write);
        const OnDamage onDamage = m_salvages ? OnDamage::Salvage : OnDamage::Refuse;
        output().deliverNews(namingErrors(inputName(path), [&] { return restore(*database, bytes, onDamage); }));
    }

    /// The scans that have been added are reported even if a later one fails.
    void addScans(const QList<NewScan>& scans) const
    {
        const auto database = store().open(Access::Write);
        TextOutput text;
        QJsonArray receipts;
        const auto deliver = [&] {
            if (output().isJson)
                output().deliver(QJsonObject{{"scans", receipts}});
            else
                output().deliver(text);
        };
        try {
            for (const NewScan& scan : scans) {
                const Receipt receipt = add(*database, scan);
                text.line(
                    receipt.text()
                    + (!receipt.isNew && scan.isTimeGuessed ? QString("; --at now makes it a new one") : QString()));
                receipts << receiptAsJson(receipt);
            }
        } catch (const Error&) {
            if (!receipts.isEmpty())
                deliver();
            throw;
        }
        deliver();
    }

    QStringList m_files;
    QString m_encoding;
    QString m_host;
    QString m_at;
    bool m_isPartial = false;
    bool m_isComplete = false;
    bool m_salvages = false;
    ProbeOptions m_probe;
};

} // namespace

std::unique_ptr<Command> makeInventoryAddCommand()
{
    return std::make_unique<InventoryAddCommand>();
}

} // namespace dieshot::cli
