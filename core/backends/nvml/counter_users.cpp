#include "core/backends/nvml/counter_users.h"

#include "core/platform/files.h"

namespace dieshot::nvml {

std::optional<Missing> CounterUsers::hindrance()
{
    if (m_use == protocol::CounterUse::Always)
        return std::nullopt;
    if (m_use == protocol::CounterUse::Never)
        return Missing{Absence::Denied, "The activity counters are switched off (--activity never)"};
    if (m_nextLook.hasExpired()) {
        m_user = findUser();
        m_nextLook.setRemainingTime(std::chrono::seconds(5));
    }
    if (m_user.isEmpty())
        return std::nullopt;
    return Missing{
        Absence::Denied,
        QString(
            "The activity counters are left to %1 while it runs, unless dieshot is started with `--activity always`")
            .arg(m_user),
        Cause::InUse};
}

/// A server has thousands of processes, so a name is read only twice, since the first time may have been between a
/// fork and its exec. A shell's is read each time: a job script may end in `exec ncu`.
QString CounterUsers::findUser()
{
    static const QMap<QString, QString> users{
        {"nv-hostengine", "DCGM"}, {"dcgm-exporter", "DCGM"}, {"ncu", "Nsight Compute"}, {"nsys", "Nsight Systems"}};
    QString found;
    const QHash<QString, int> before = std::exchange(m_cleared, {});
    for (const QString& pid : platform::namesIn(m_proc.path())) {
        if (!pid.front().isDigit())
            continue;
        const int looks = before.value(pid);
        const QString name = looks < 2 ? (m_proc / pid).text("comm").value_or(QString()) : QString();
        const QString user = users.value(name);
        if (user.isEmpty())
            m_cleared.insert(pid, name.endsWith(u"sh") || name == u"slurm_script" ? 0 : std::min(looks + 1, 2));
        else
            found = user;
    }
    return found;
}

} // namespace dieshot::nvml
