#include "core/inventory/slurm.h"

#include "core/inventory/records.h"
#include "core/inventory/remote_scan.h"

#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

using platform::ProgramPool;

QStringList linesFrom(const QString& program, const QStringList& arguments, std::chrono::milliseconds deadline)
{
    ProgramPool pool;
    ProgramPool::Outcome outcome;
    pool.add({.program = program, .arguments = arguments, .input = "\n"},
             [&](const ProgramPool::Outcome& ended) { outcome = ended; });
    pool.run(deadline, [] {});
    if (!outcome)
        throw Error(Error::Blame::Store,
                    QString("Slurm's %1 %2 %3").arg(program, outcome.error().how, outcome.error().output).simplified());
    return outcome->split(u'\n', Qt::SkipEmptyParts);
}

/// From the likes of `gpu:a100:4(S:0-1),gpu:t4:1`.
int gpusIn(const QString& gres)
{
    static const QRegularExpression entry(R"((?:^|,)gpu(?::[^:,(]+)*?:(\d+)(?=$|[,(]))");
    int count = 0;
    for (const auto& match : entry.globalMatch(gres))
        count += match.captured(1).toInt();
    return count;
}

} // namespace

QList<SlurmNode> slurmNodes(const QStringList& names, std::chrono::milliseconds deadline)
{
    static const QRegularExpression cannotRun(R"(^(down|drain|fail|maint|unk|futr|future|inval)|[*~]$)");
    QList<SlurmNode> nodes;
    for (const QString& line : linesFrom("sinfo", {"--Node", "--noheader", "--format=%N|%P|%G|%T|%m"}, deadline)) {
        const QStringList cells = line.split(u'|');
        const QString state = cells.value(3).trimmed();
        const SlurmNode node{cells.first().trimmed(), cells.value(1).remove(u'*'), gpusIn(cells.value(2)),
                             cells.value(4).toInt(),
                             state.contains(cannotRun) ? "is " + state + " in Slurm" : QString()};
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

    QStringList wanted;
    for (const QString& name : names)
        wanted << (name.contains(u'[') && !name.startsWith(u'-')
                       ? linesFrom("scontrol", {"show", "hostnames", name}, deadline)
                       : QStringList{name});
    wanted.removeDuplicates();
    QList<SlurmNode> chosen;
    for (const QString& name : std::as_const(wanted)) {
        const auto known = std::ranges::find(nodes, name, &SlurmNode::name);
        chosen << (known == nodes.end() ? SlurmNode{.name = name, .whyDown = "is no node of this cluster"} : *known);
    }
    return chosen;
}

ProgramPool::Command slurmScan(const SlurmNode& node, bool asksForGpus, int seconds)
{
    QStringList arguments{"--job-name=dieshot",
                          "--nodes=1",
                          "--ntasks=1",
                          "--nodelist=" + node.name,
                          "--chdir=/",
                          "--quiet",
                          QString("--immediate=%1").arg(std::clamp(seconds / 4, 2, 15)),
                          QString("--time=%1").arg(seconds / 60 + 1)};
    if (qEnvironmentVariableIsEmpty("SLURM_PARTITION"))
        arguments << "--partition=" + node.partition;
    // Left alone, a job may ask for all of the node's memory, and so could not run beside any other.
    if (constexpr int enoughMiB = 2048; node.memoryMiB > enoughMiB)
        arguments << QString("--mem=%1M").arg(enoughMiB);
    if (asksForGpus)
        arguments << QString("--gres=gpu:%1").arg(node.gpus);
    return {.program = "srun", .arguments = arguments << "sh" << "-s", .input = scanScript(seconds, asksForGpus)};
}

} // namespace dieshot::inventory
