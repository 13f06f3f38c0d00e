#pragma once

#include <QList>
#include <QString>

#include <optional>

namespace dieshot {

/// Logical processors by the kernel's numbers.
using CpuList = QList<int>;

/// Reads the kernel's form, "0-3,8". Unset for anything else.
std::optional<CpuList> parseCpuList(const QString& text);
QString formatCpuList(CpuList cpus);

struct NumaNode
{
    int index = 0;
    /// Unset where the node has no processor, or those of several sockets.
    std::optional<int> socket = {};
    std::optional<qint64> memoryBytes = {};
    /// The threads of each core.
    QList<CpuList> cores = {};

    CpuList cpus() const;

    bool operator==(const NumaNode&) const = default;
};

} // namespace dieshot
