#include "core/inventory/collect/slurm.h"

#include "core/inventory/collect/remote_scan.h"
#include "core/inventory/store/records.h"

#include <QProcessEnvironment>
#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

using platform::ProgramPool;

constexpr int jobMemoryMiB = 2048;

/// Within a job, srun would make a step of that job, on its nodes alone. And any variable that asks for resources would
/// enlarge our job. So only those stay that say where the cluster is, and whose job it is.
QStringList foreignVariables()
{
    static const QRegularExpression foreign(
        "^(SRUN_|SLURMD_|SLURM_(?!(CONF|CONF_SERVER|JWT|CLUSTERS|PARTITION|ACCOUNT|QOS|RESERVATION|WCKEY)$))");
    return QProcessEnvironment::systemEnvironment().keys().filter(foreign);
}

QStringList linesFrom(const QString& program, const QStringList& arguments, std::chrono::milliseconds deadline)
{
    ProgramPool pool;
    ProgramPool::Outcome outcome;
    pool.add({.program = program, .arguments = arguments, .input = "\n"},
             [&](const ProgramPool::Outcome& ended) { outcome = ended; });
    pool.run(deadline, [] {});
    if (!outcome)
        throw Error(Error::Kind::Store,
                    QString("Slurm's %1 %2 %3").arg(program, outcome.error().how, outcome.error().output).simplified());
    return outcome->split(u'\n', Qt::SkipEmptyParts);
}

/// Counts the GPUs in the likes of `gpu:a100:4(S:0-1),gpu:t4:1`.
int gpusIn(const QString& gres)
{
    static const QRegularExpression entry(R"((?:^|,)gpu(?::[^:,(]+)*?:(\d+)(?=$|[,(]))");
    int count = 0;
    for (const auto& match : entry.globalMatch(gres))
        count += match.captured(1).toInt();
    return count;
}

const QString nodeColumns
    = QStringLiteral("NodeList:0|,Partition:0|,Gres:0|,StateLong:0|,Memory:0|,AllocMem:0|,CPUsState:0");

SlurmNode nodeFrom(const QStringList& cells)
{
    static const QRegularExpression cannotRun(R"(^(down|drain|fail|maint|unk|futr|future|inval)|[*~]$)");
    const QString state = cells.value(3).trimmed();
    const int allocatedMiB = cells.value(5).toInt();
    const QStringList cpus = cells.value(6).split(u'/'); // Allocated, idle, other and total.
    SlurmNode node{.name = cells.first().trimmed(),
                   .partition = cells.value(1).remove(u'*'),
                   .gpus = gpusIn(cells.value(2)),
                   .memoryMiB = cells.value(4).toInt(),
                   .isIdle = state.startsWith(u"idle") && cpus.first() == "0" && allocatedMiB == 0};
    if (state.contains(cannotRun))
        node.whySkipped = "is " + state + " in Slurm";
    else if (cpus.value(1).toInt() == 0)
        node.whySkipped = "was skipped: it has no spare core";
    else if (allocatedMiB > 0 && node.memoryMiB - allocatedMiB < jobMemoryMiB)
        node.whySkipped = "was skipped: it has no spare memory";
    return node;
}

QStringList requestFor(const SlurmNode& node, bool asksForGpus, int seconds)
{
    QStringList arguments{"--job-name=dieshot",      "--nodes=1", "--ntasks=1",
                          "--nodelist=" + node.name, "--chdir=/", QString("--time=%1").arg(seconds / 60 + 1)};
    if (qEnvironmentVariableIsEmpty("SLURM_PARTITION"))
        arguments << "--partition=" + node.partition;
    // Left alone, a job may ask for all of the node's memory, and so could not run beside any other.
    if (node.memoryMiB > jobMemoryMiB)
        arguments << QString("--mem=%1M").arg(jobMemoryMiB);
    if (asksForGpus)
        arguments << QString("--gres=gpu:%1").arg(node.gpus);
    return arguments;
}

} // namespace

QList<SlurmNode> slurmNodes(const QStringList& names, std::chrono::milliseconds deadline)
{
    QList<SlurmNode> nodes;
    for (const QString& line : linesFrom("sinfo", {"--Node", "--noheader", "--Format=" + nodeColumns}, deadline)) {
        const QStringList cells = line.split(u'|');
        const SlurmNode node = nodeFrom(cells);
        const auto known = std::ranges::find(nodes, node.name, &SlurmNode::name);
        if (known == nodes.end())
            nodes << node;
        else if (cells.value(1).endsWith(u'*')) // The default partition is the one that most users may enter.
            *known = node;
    }
    if (names.isEmpty()) {
        if (std::ranges::any_of(nodes, [](const SlurmNode& node) { return node.gpus > 0; }))
            nodes.removeIf([](const SlurmNode& node) { return node.gpus == 0; });
        return nodes;
    }

    QStringList wanted = names;
    wanted.removeDuplicates();
    QList<SlurmNode> chosen;
    for (const QString& name : std::as_const(wanted)) {
        const auto known = std::ranges::find(nodes, name, &SlurmNode::name);
        chosen << (known == nodes.end() ? SlurmNode{.name = name, .whySkipped = "is not a node of this cluster"}
                                        : *known);
    }
    return chosen;
}

ProgramPool::Command slurmScan(const SlurmNode& node, bool asksForGpus, int seconds)
{
    const QStringList rest{"--quiet", QString("--immediate=%1").arg(std::clamp(seconds / 4, 2, 15)), "sh", "-s"};
    return {.program = "srun",
            .arguments = requestFor(node, asksForGpus, seconds) + rest,
            .input = scanScript(seconds, asksForGpus),
            .unsetVariables = foreignVariables()};
}

ProgramPool::Command slurmDryRun(const SlurmNode& node, bool asksForGpus, int seconds)
{
    return {.program = "srun",
            .arguments = requestFor(node, asksForGpus, seconds) + QStringList{"--test-only", "true"},
            .unsetVariables = foreignVariables()};
}

ProgramPool::Command slurmSession(const SlurmNode& node, int seconds, const QByteArray& script)
{
    QStringList arguments = requestFor(node, node.gpus > 0, seconds);
    arguments.removeIf([](const QString& argument) { return argument.startsWith(u"--mem="); });
    arguments << "--exclusive" << "--mem=0" << "--cpu-bind=none";
    return {.program = "srun",
            .arguments = arguments
                + (script.isEmpty() ? QStringList{"--test-only", "true"}
                                    : QStringList{"--quiet", "--immediate=15", "sh", "-s"}),
            .input = script,
            .unsetVariables = foreignVariables()};
}

bool wouldPreempt(const QString& outputOfDryRun)
{
    return outputOfDryRun.contains(u"Preempts:"); // As in "srun:   Preempts: 4711".
}

} // namespace dieshot::inventory
