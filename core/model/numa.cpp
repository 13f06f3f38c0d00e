#include "core/model/numa.h"

#include <QStringList>

namespace dieshot {

std::optional<CpuList> parseCpuList(const QString& text)
{
    constexpr int mostCpus = 16384; // Twice what the kernel can be built for.
    CpuList cpus;
    for (const QString& range : text.split(u',', Qt::SkipEmptyParts)) {
        bool hasFirst = false;
        bool hasLast = false;
        const int first = range.section(u'-', 0, 0).toInt(&hasFirst);
        const int last = range.section(u'-', -1).toInt(&hasLast);
        if (!hasFirst || !hasLast || first > last || last >= mostCpus || cpus.size() > mostCpus)
            return std::nullopt;
        for (int cpu = first; cpu <= last; ++cpu)
            cpus << cpu;
    }
    return cpus;
}

QString formatCpuList(CpuList cpus)
{
    std::ranges::sort(cpus);
    QStringList ranges;
    for (qsizetype first = 0, last = 0; first < cpus.size(); first = ++last) {
        while (last + 1 < cpus.size() && cpus[last + 1] <= cpus[last] + 1)
            ++last;
        ranges << (cpus[first] == cpus[last] ? QString::number(cpus[first])
                                             : QString("%1-%2").arg(cpus[first]).arg(cpus[last]));
    }
    return ranges.join(u',');
}

CpuList NumaNode::cpus() const
{
    CpuList all;
    for (const CpuList& core : cores)
        all << core;
    return all;
}

} // namespace dieshot
