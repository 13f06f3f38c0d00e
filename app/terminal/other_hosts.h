#pragma once

#include "core/remote/remote_machine.h"

namespace dieshot::cli {

/// Connections to all the hosts of a command at once. A host that fails is reported on standard error.
class OtherHosts
{
public:
    enum class Use {
        Look, ///< Each connection ends once its host has answered.
        Work,
        Watch, ///< A host that fails is tried again.
    };

    struct Host
    {
        std::unique_ptr<remote::RemoteMachine> machine;
        /// What messages and tables call it: its name, or under --redact such as "host-2".
        QString label;
        /// What it sent first; unset if it failed before that.
        std::optional<Snapshot> answer = {};
        bool isSkipped = false;

        /// Why it does not answer. Under --redact it leaves ssh's words out, which hold names and addresses.
        QString whySilent() const;
    };

    /// Waits until each has answered or failed. It throws Fatal if none has answered.
    OtherHosts(const QList<remote::Way>& ways, const ProbeOptions& options, Use use,
               std::chrono::milliseconds interval = std::chrono::seconds(5));

    const std::vector<Host>& all() const { return m_hosts; }
    /// These two are in the same order.
    QList<const Host*> answering() const;
    QList<Snapshot> answers() const;
    /// A busy node of Slurm's that was skipped has not failed.
    bool hasFailures() const;

private:
    std::vector<Host> m_hosts;
};

} // namespace dieshot::cli
