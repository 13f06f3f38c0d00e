#include "core/model/reading.h"

namespace dieshot {

int sourceRank(const QString& source)
{
    static const QStringList precedence{"nvml", "pci", "amdgpu", "intelgpu", "host", "cuda", "opencl"};
    const qsizetype rank = precedence.indexOf(source);
    return static_cast<int>(rank < 0 ? precedence.size() : rank);
}

} // namespace dieshot
