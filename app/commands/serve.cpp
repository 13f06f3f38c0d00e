#include "app/commands/commands.h"
#include "app/common/shared_options.h"
#include "core/machine/local_machine.h"
#include "core/platform/input_lines.h"
#include "core/platform/interrupt.h"
#include "core/platform/journal.h"
#include "core/platform/process_table.h"
#include "core/remote/server.h"
#include "core/remote/wire.h"

#include <QEventLoop>

namespace dieshot::cli {
namespace {

class ServeCommand : public Command
{
public:
    ServeCommand() : Command("serve", "Answer another machine's --on, which starts this command over ssh", "serve")
    {
        options().count(
            "--protocol", std::numeric_limits<int>::max(), [this](int version) { m_protocol = version; },
            "Exit with status 2 unless this release speaks that protocol version");
        options().seconds(
            "--patience", [this](double seconds) { m_patience = millisecondsIn(seconds); },
            "Exit when the other machine has sent nothing for this long");
        options().flag("--only-live", m_probe.isOnlyLive, "Use only the backends that have live readings");
        options().flag("--no-software", m_skipsSoftware, "Leave out the software stack");
        addProbeOptions(options(), m_probe);
        addActivityOption(options(), m_probe);
    }

private:
    void checkArguments() override
    {
        if (m_protocol != remote::protocolVersion)
            reject(QString("this release speaks protocol %1").arg(remote::protocolVersion));
        checkProbeOptions(m_probe);
    }

    ExitStatus run() override
    {
        m_probe.listsSoftware = !m_skipsSoftware;
        LocalMachine machine(m_probe);
        const QString sysfs = m_probe.sysfsFolder();
        const bool isSlurmsNode
            = platform::isRunning("slurmd", sysfs + "/../proc") && !qEnvironmentVariableIsSet("SLURM_JOB_ID");
        remote::Server server(machine, isSlurmsNode, sysfs);
        QEventLoop loop;
        const auto end = [&] { QTimer::singleShot(0, &loop, &QEventLoop::quit); };
        const platform::InterruptWatch interrupts(end);
        // A link that is cut does not end the input.
        QTimer silence;
        silence.callOnTimeout(end);
        if (m_patience)
            silence.start(*m_patience);

        platform::Journal viewer({});
        QObject::connect(&server, &remote::Server::sent, &loop, [&](const QByteArray& line) {
            if (!viewer.append(line + '\n'))
                end();
        });
        QString complaint;
        const auto take = [&](const QByteArray& line) {
            if (m_patience)
                silence.start();
            try {
                server.take(line);
            } catch (const JsonShapeError& damage) {
                complaint = damage.message();
                end();
            }
        };
        const platform::InputLines input(take, end);
        server.start(m_probe.deep);
        loop.exec();
        if (!complaint.isEmpty()) // A status of 2 would tell the viewer that there is no `serve`.
            throw Fatal(ExitStatus::WorkFailed, "a request cannot be read: " + complaint);
        return ExitStatus::Done;
    }

    int m_protocol = remote::protocolVersion;
    std::optional<std::chrono::milliseconds> m_patience;
    bool m_skipsSoftware = false;
    ProbeOptions m_probe;
};

} // namespace

std::unique_ptr<Command> makeServeCommand()
{
    return std::make_unique<ServeCommand>();
}

} // namespace dieshot::cli
