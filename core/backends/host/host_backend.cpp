#include "core/backends/host/host_backend.h"

#include "core/backends/common/gpu_variables.h"
#include "core/backends/host/cpu_layout.h"
#include "core/backends/host/numa_layout.h"
#include "core/model/host_ids.h"

#include <QRegularExpression>
#include <QSysInfo>

namespace dieshot {
namespace {

const QString source = QStringLiteral("host");

SysFolder procFolder()
{
    return SysFolder("/proc");
}

Maybe<QString> firmwareText(const SysFolder& sysfs, const QStringList& files)
{
    QStringList parts;
    for (const QString& file : files) {
        Maybe<QString> part = (sysfs / "class/dmi/id").text(file);
        if (!part)
            return part;
        const bool isPlaceholder
            = part->isEmpty() || part->contains("O.E.M.") || *part == "Default string" || part->startsWith(u"System ");
        if (!isPlaceholder)
            parts << *part;
    }
    return parts.isEmpty() ? Maybe<QString>(unsupported("The firmware leaves it blank")) : parts.join(u' ');
}

void readHostIds(const Recorder& host, const SysFolder& sysfs)
{
    const SysFolder root = rootOf(sysfs);
    recordHostIds(host, std::ranges::any_of(marksOfBorrowedIds(), [&](const QString& mark) { return root.has(mark); }),
                  [&](const QString& file) { return (file == machineIdFile ? root : sysfs).text(file); });
}

Maybe<QStringList> instructionSets()
{
    const auto fields = procFolder().fields("cpuinfo", u':');
    const QString flags = fields.value("flags", fields.value("Features"));
    if (flags.isEmpty())
        return unsupported("/proc/cpuinfo lists no features");
    static const QRegularExpression forComputing("^(s?sse|avx|amx|fma|f16c|asimd|sve|sme$|sme2|bf16|i8mm|neon)");
    QStringList sets = flags.split(u' ').filter(forComputing);
    if (fields.contains("flags"))
        sets.removeAll("sme"); // On x86 that is memory encryption.
    return sets;
}

/// The fastest core's, since the cores of one chip may differ.
Maybe<double> maximumClock(const SysFolder& sysfs)
{
    qint64 kilohertz = 0;
    for (const SysFolder& policy : (sysfs / "devices/system/cpu/cpufreq").numbered("policy"))
        kilohertz = std::max(kilohertz, policy.integer("cpuinfo_max_freq").value_or(0));
    if (kilohertz == 0)
        return unsupported("The kernel has no frequency driver, as is usual in a virtual machine");
    return units::fromKilo(static_cast<double>(kilohertz));
}

void readMemory(const Recorder& cpu, const Recorder& host)
{
    const Maybe<double> total = meminfoBytes(procFolder(), "MemTotal");
    const Maybe<double> available = meminfoBytes(procFolder(), "MemAvailable");
    host.put("host.memory"_key, total);
    cpu.put("memory.total"_key, total);
    cpu.put("memory.free"_key, available);
    if (total)
        cpu.put("memory.used"_key, available, [&](double free) { return *total - free; });
}

class HostBackend : public Backend
{
public:
    explicit HostBackend(const BackendOptions& options) : m_sysfs(options.sysfs) {}

    std::expected<CardCount, Unavailable> open() override { return CardCount{1}; }

    void read(const protocol::Read& /*request*/, const Send& send) override
    {
        Report report{{Device{.id = protocol::cardId, .kind = DeviceKind::Cpu}}};
        const Recorder cpu(report.devices.first().properties, source);
        const Recorder host(report.host, source);
        if (!std::exchange(m_isDescribed, true)) {
            readFacts(cpu, host);
            report.environment = gpuVariables();
            report.numaNodes = readNumaNodes(m_sysfs);
        }
        recordStatus(cpu, DeviceStatus::Ok);
        // It would not fit the processors of another machine's tree.
        if (const QString allowed = procFolder().fields("self/status", u':').value("Cpus_allowed_list");
            !allowed.isEmpty() && m_sysfs.path() == protocol::realSysfs)
            host.value("host.allowed_cpus"_key, allowed);
        if (const double uptime = procFolder().text("uptime").value_or(QString()).section(u' ', 0, 0).toDouble();
            uptime > 0 && m_sysfs.path() == protocol::realSysfs)
            host.value("host.uptime"_key, std::round(uptime));
        if (const auto boot = (rootOf(m_sysfs) / "proc").text("sys/kernel/random/boot_id"))
            host.value("host.boot_id"_key, *boot);
        readMemory(cpu, host);
        readLoad(cpu);
        send(report);
    }

private:
    void readFacts(const Recorder& cpu, const Recorder& host) const
    {
        host.value("host.name"_key, QSysInfo::machineHostName());
        readHostIds(host, m_sysfs);
        host.value("host.os"_key, QSysInfo::prettyProductName());
        host.value("host.kernel"_key, "Linux " + QSysInfo::kernelVersion());
        host.value("host.architecture"_key, QSysInfo::currentCpuArchitecture());
        host.put("host.product"_key, firmwareText(m_sysfs, {"sys_vendor", "product_name"}));
        host.put("host.board"_key, firmwareText(m_sysfs, {"board_vendor", "board_name"}));
        host.put("host.firmware"_key, firmwareText(m_sysfs, {"bios_version"}));
        cpu.value("architecture"_key, QSysInfo::currentCpuArchitecture());
        cpu.put("cpu.instruction_sets"_key, instructionSets());
        cpu.put("compute.max_clock"_key, maximumClock(m_sysfs));
        readCpuLayout(cpu, host);
    }

    /// Load is a difference between two readings, so a single look has none.
    void readLoad(const Recorder& cpu)
    {
        // user, nice, system, idle, iowait, irq, softirq, steal
        const QStringList ticks = procFolder().fields("stat", u' ').value("cpu").split(u' ').mid(0, 8);
        Ticks now;
        for (qsizetype i = 0; i < ticks.size(); ++i)
            (i == 3 || i == 4 ? now.idle : now.busy) += ticks[i].toDouble();
        if (const auto before = std::exchange(m_ticks, now)) {
            const double busy = std::max(0.0, now.busy - before->busy);
            const double all = busy + std::max(0.0, now.idle - before->idle);
            cpu.put("load.core"_key,
                    all > 0 ? Maybe<double>(busy / all)
                            : unsupported("No clock tick has passed since the last reading"));
        }
    }

    struct Ticks
    {
        double busy = 0;
        double idle = 0;
    };

    SysFolder m_sysfs;
    bool m_isDescribed = false;
    std::optional<Ticks> m_ticks;
};

} // namespace

std::unique_ptr<Backend> makeHostBackend(const BackendOptions& options)
{
    return std::make_unique<HostBackend>(options);
}

} // namespace dieshot
