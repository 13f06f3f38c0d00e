#include "core/remote/tool_loop.h"

#include "core/inventory/collect/remote_scan.h"
#include "core/model/catalog.h"
#include "core/model/vendors.h"
#include "core/text/job_names.h"

namespace dieshot::remote {
namespace {

const QString shellSource = QStringLiteral("shell");
const QString quickTool = QStringLiteral("nvidia-smi");

// sshd makes each session a process group of its own, so `kill 0` reaches nothing else. AMD's tools are not asked for
// their processes, since the kernel lists those.
constexpr const char* loopFunction = R"sh(
amd_processes() {
    [ ! -d /sys/class/kfd/kfd/proc ] || echo "@dieshot kfd"
    for node in /sys/class/kfd/kfd/topology/nodes/*; do
        { read -r id <$node/gpu_id; } 2>/dev/null || continue
        for file in /sys/class/kfd/kfd/proc/*/vram_$id; do
            { read -r bytes <$file; } 2>/dev/null || continue
            echo "@dieshot holds $file $bytes" $(grep '^domain ' $node/properties) $(grep '^location_id ' $node/properties)
        done
    done
}
names() {
    for pid in "$@"; do
        user=$(stat -c %U /proc/$pid 2>/dev/null) || continue
        printf '\n@dieshot process %s\t%s' $pid "$user"
        for file in comm cgroup cmdline; do
            printf '\t'
            head -c 4000 /proc/$pid/$file 2>/dev/null | tr '\n\t\0' '  \001'
        done
    done
}
loop() {
    printf '\n@dieshot loop\n'
    { cat; kill -KILL 0; } | while read -r request pids; do
        case $request in
        whole) describe; variables; amd_processes; tools ;;
        quick)
            printf '\n@dieshot host -\n'
            try nvidia-smi --format=csv --query-gpu=index,pci.bus_id,uuid,name,memory.total,memory.used,memory.free,\
utilization.gpu,utilization.memory,power.draw,temperature.gpu,clocks.sm,clocks.mem,fan.speed,pstate,\
pcie.link.gen.current,pcie.link.width.current,clocks_throttle_reasons.active ;;
        names) names $pids ;;
        esac </dev/null
        printf '\n@dieshot answered\n'
    done
}
)sh";

void addAmdProcesses(Snapshot& snapshot, const QString& answer)
{
    if (inventory::linesTagged(answer, "kfd").isEmpty())
        return;
    for (Device& card : snapshot.devices) {
        const auto address = card.pciAddress();
        if (!address || card.properties.text("vendor"_key) != vendor::amd)
            continue;
        // Each line is such as "/sys/class/kfd/kfd/proc/42/vram_7 4096 domain 0 location_id 768".
        QMap<qint64, qint64> bytesByPid;
        for (const QString& line : inventory::linesTagged(answer, "holds ")) {
            const QStringList words = line.split(u' ');
            const uint location = words.value(5).toUInt();
            if (words.value(3).toUInt() == address->domain && location >> 3U == (address->bus << 5U | address->device)
                && words.value(1).toLongLong() > 0)
                bytesByPid[words.first().section(u'/', -2, -2).toLongLong()]
                    += std::min(words[1].toLongLong(), qint64{1} << 48);
        }
        for (const auto& [pid, bytes] : bytesByPid.asKeyValueRange()) {
            const Recorder out(card.processes.emplace_back(Process{pid, {}}).properties, shellSource);
            out.value("process.kind"_key, QString("compute"));
            out.value("process.memory"_key, bytes);
        }
        Recorder(card.properties, shellSource)
            .value("processes.count"_key, bytesByPid.size(), "Only compute processes are listed");
    }
}

} // namespace

QByteArray ToolLoop::function()
{
    return "variables() {\n    for name in " + visibilityVariables().join(u' ').toLatin1()
        + "; do\n        value=$(printenv $name) && echo \"@dieshot variable $name=$value\"\n    done\n}"
        + loopFunction;
}

QByteArray ToolLoop::begin(std::chrono::milliseconds interval)
{
    m_betweenWholes = std::max<std::chrono::milliseconds>(std::chrono::seconds(10), 6 * interval);
    const bool hasOnlyThatTool = m_snapshot.backends.size() == 1 && m_snapshot.backends.first().name == quickTool
        && !m_snapshot.backends.first().isBroken();
    return ask(m_answersQuickly && hasOnlyThatTool && !m_nextWhole.hasExpired() ? Step::Quick : Step::Whole);
}

QByteArray ToolLoop::ask(Step step)
{
    m_step = step;
    if (step != Step::Names)
        return step == Step::Whole ? "whole" : "quick";
    QByteArray request = "names";
    for (const qint64 pid : unnamedProcesses()) {
        request += ' ' + QByteArray::number(pid);
        m_names.insert(pid, {});
    }
    return request;
}

std::expected<QByteArray, QString> ToolLoop::take(const QString& answer)
{
    if (m_step == Step::Quick)
        return takeQuick(answer) ? QByteArray() : ask(Step::Whole);
    if (m_step == Step::Names) {
        takeNames(answer);
    } else {
        const inventory::ScanOrNone scan = inventory::readScan(answer);
        if (!scan)
            return std::unexpected(scan.error().message);
        m_snapshot = scan->snapshot;
        if (scan->isPartial)
            Recorder(m_snapshot.host, shellSource).value("host.partial"_key, true);
        for (const QString& line : inventory::linesTagged(answer, "variable ")) {
            if (visibilityVariables().contains(line.section(u'=', 0, 0)))
                m_snapshot.environment.insert(line.section(u'=', 0, 0), line.section(u'=', 1));
        }
        addAmdProcesses(m_snapshot, answer);
        m_nextWhole.setRemainingTime(m_betweenWholes);
        if (!unnamedProcesses().isEmpty())
            return ask(Step::Names);
    }
    nameProcesses();
    return QByteArray();
}

bool ToolLoop::takeQuick(const QString& answer)
{
    const inventory::ScanOrNone scan = inventory::readScan(answer);
    const QList<const Device*> cards = scan ? scan->snapshot.devicesOf(DeviceKind::Gpu) : QList<const Device*>();
    m_answersQuickly = !cards.isEmpty(); // An old driver may not know one of the columns.
    if (cards.size() != m_snapshot.devicesOf(DeviceKind::Gpu).size() || cards.isEmpty())
        return false;
    for (const Device* fresh : cards) {
        const auto known = std::ranges::find(m_snapshot.devices, fresh->id, &Device::id);
        const auto usedOf = [](const Device& card) { return card.properties.number("memory.used"_key).value_or(0); };
        // A process that comes or goes shows in the memory.
        if (known == m_snapshot.devices.end() || known->status() != fresh->status()
            || std::abs(usedOf(*known) - usedOf(*fresh)) >= 16 * units::mebi)
            return false;
        // These change too quickly for the last whole report to stand for them.
        for (const Key& key : {"pcie.sent"_key, "pcie.received"_key, "load.encoder"_key, "load.decoder"_key})
            Recorder(known->properties, quickTool)
                .missing(key, {Absence::Unsupported, "It is read only every few samples"});
        for (const auto& [key, readings] : fresh->properties.all().asKeyValueRange()) {
            if (readings.first().source != derivedSource && describe(key).nature == Nature::Live)
                known->properties.set(key, readings.first());
        }
    }
    return true;
}

QList<qint64> ToolLoop::unnamedProcesses() const
{
    constexpr qsizetype mostAtOnce = 64;
    QList<qint64> pids;
    for (const Device& device : m_snapshot.devices) {
        for (const Process& process : device.processes) {
            if (process.pid > 0 && pids.size() < mostAtOnce && !m_names.contains(process.pid)
                && !pids.contains(process.pid))
                pids << process.pid;
        }
    }
    return pids;
}

void ToolLoop::takeNames(const QString& answer)
{
    for (const QString& line : inventory::linesTagged(answer, "process ")) {
        const QStringList parts = line.split(u'\t');
        const auto names = m_names.find(parts.first().toLongLong());
        if (names == m_names.end())
            continue;
        const QStringList commandLine = parts.value(4).split(u'\1');
        const QString script = scriptIn(commandLine);
        const Recorder out(*names, shellSource);
        out.value("process.user"_key, parts.value(1));
        out.value("process.name"_key, commandLine.value(0).section(" -", 0, 0).section(u'/', -1));
        out.value("process.job"_key, script.isEmpty() ? programIn(commandLine, parts.value(2).trimmed()) : script);
        if (const QString container = containerIn(parts.value(3)); !container.isEmpty())
            out.value("process.container"_key, container);
        if (const QString job = slurmJobIn(parts.value(3)); !job.isEmpty())
            out.value("process.slurm_job"_key, job);
    }
}

void ToolLoop::nameProcesses()
{
    const QMap<qint64, Properties> before = std::exchange(m_names, {});
    for (Device& device : m_snapshot.devices) {
        for (Process& process : device.processes) {
            if (!before.contains(process.pid))
                continue;
            Properties names = m_names[process.pid] = before[process.pid];
            // Inside a container, the driver's id may be that of another process.
            const auto toolsName = process.properties.text("process.name"_key);
            if (toolsName && toolsName != names.text("process.name"_key))
                continue;
            names.remove("process.name"_key); // A program may have put its arguments into that.
            process.properties.update(names);
        }
    }
}

} // namespace dieshot::remote
