#include "core/backends/host/numa_layout.h"

#include "core/model/units.h"

#include <QRegularExpression>
#include <QSet>

namespace dieshot {
namespace {

CpuList cpusIn(const SysFolder& folder, const QString& file)
{
    return parseCpuList(folder.text(file).value_or(QString())).value_or(CpuList());
}

NumaNode describeNode(int index, CpuList cpus, const SysFolder& processors)
{
    NumaNode node{index};
    QSet<qint64> sockets;
    while (!cpus.isEmpty()) {
        const SysFolder topology = processors / QString("cpu%1/topology").arg(cpus.first());
        CpuList core{cpus.takeFirst()};
        for (const int sibling : cpusIn(topology, "thread_siblings_list")) {
            if (cpus.removeOne(sibling))
                core << sibling;
        }
        node.cores << core;
        sockets << topology.integer("physical_package_id").value_or(-1);
    }
    if (sockets.size() == 1 && *sockets.cbegin() >= 0)
        node.socket = static_cast<int>(*sockets.cbegin());
    return node;
}

} // namespace

QList<NumaNode> readNumaNodes(const SysFolder& sysfs)
{
    const SysFolder processors = sysfs / "devices/system/cpu";
    QList<NumaNode> nodes;
    for (const SysFolder& folder : (sysfs / "devices/system/node").numbered("node")) {
        nodes << describeNode(folder.name().mid(4).toInt(), cpusIn(folder, "cpulist"), processors);
        static const QRegularExpression total(R"(MemTotal:\s+(\d{1,15}) kB)");
        if (const auto match = total.match(folder.text("meminfo").value_or(QString())); match.hasMatch())
            nodes.last().memoryBytes = match.captured(1).toLongLong() * units::kibi;
    }
    if (const CpuList online = cpusIn(processors, "online"); nodes.isEmpty() && !online.isEmpty())
        nodes << describeNode(0, online, processors);
    return nodes;
}

} // namespace dieshot
