#include "app/commands/commands.h"
#include "app/terminal/machine_command.h"
#include "app/terminal/probing.h"
#include "core/model/json.h"
#include "core/present/limit_section.h"
#include "core/present/renderers.h"
#include "core/probe/limits_run.h"

#include <QEventLoop>

namespace dieshot::cli {
namespace {

class LimitsCommand : public MachineCommand
{
public:
    LimitsCommand()
        : MachineCommand("limits", "Show a GPU context's stack, heap and printf limits, or try new ones",
                         "limits 0 --stack 16K --heap 1G")
    {
        options().argument("DEVICE", m_selector, deviceHelp);
        addLimit("--stack", ContextLimit::Stack,
                 "Try this stack size per thread. Limits are tried in a temporary context, so no setting changes");
        addLimit("--heap", ContextLimit::Heap, "Try this heap size for malloc in kernels");
        addLimit("--printf", ContextLimit::PrintfBuffer, "Try this buffer size for printf in kernels");
        options().flag("--force", m_force, "Try the limits even if a job is running on the card");
        refuseRecords("limits needs a context on the card itself");
    }

private:
    void addLimit(const QString& name, ContextLimit limit, const QString& help)
    {
        options().size(name, [this, limit](qint64 bytes) { m_requests.insert(limit, bytes); }, help);
    }

    ExitStatus run() override
    {
        if (readsSeveralHosts())
            reject("limits needs a context on the card itself, so --on takes one host");
        std::optional<OtherHosts> hosts;
        if (readsOtherHosts())
            hosts.emplace(waysToHosts(), probeOptions(), OtherHosts::Use::Work);
        const Snapshot machine = hosts ? hosts->answers().first() : probeMachine(probeOptions());
        const Device& device = *machine.device(chooseDeviceIds(machine, {m_selector}).first());
        const LimitFindings findings
            = hosts ? tryLimitsOn(*hosts->answering().first()->machine, device) : tryLimits(device);
        if (!findings) {
            const QString hint
                = findings.error().cause == Cause::InUse ? QString("; --force tries the limits anyway") : QString();
            throw Fatal(ExitStatus::WorkFailed, device.title() + ": " + findings.error().detail + hint);
        }

        const QString via = routeToLimits(device).value_or(Route()).backend;
        if (output().isJson) {
            output().deliver(QJsonObject{{"number", device.number},
                                         {"name", device.displayName()},
                                         {"via", via},
                                         {"limits", toJsonArray(*findings)}});
        } else {
            Section section = limitSection(*findings);
            section.title = device.title() + ", through " + via;
            output().deliver(renderText({section}));
        }
        return ExitStatus::Done;
    }

    LimitFindings tryLimits(const Device& device) const
    {
        LimitsRun trial(device, m_requests, m_force, probeOptions().workers);
        LimitFindings findings;
        QEventLoop loop;
        QObject::connect(&trial, &LimitsRun::finished, [&](const LimitFindings& found) {
            findings = found;
            loop.quit();
        });
        loop.exec();
        return findings;
    }

    LimitFindings tryLimitsOn(Machine& host, const Device& device) const
    {
        LimitFindings findings;
        QEventLoop loop;
        QObject::connect(&host, &Machine::limitsTried, &loop,
                         [&](const QString& /*deviceId*/, const LimitFindings& found) {
                             findings = found;
                             loop.quit();
                         });
        host.tryLimits(device, m_requests, m_force);
        if (host.isTryingLimits())
            loop.exec();
        return findings;
    }

    QString m_selector;
    LimitRequests m_requests;
    bool m_force = false;
};

} // namespace

std::unique_ptr<Command> makeLimitsCommand()
{
    return std::make_unique<LimitsCommand>();
}

} // namespace dieshot::cli
