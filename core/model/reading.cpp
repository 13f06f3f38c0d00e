#include "core/model/reading.h"

namespace dieshot {

int sourceRank(const QString& source)
{
    static const QStringList precedence{"inventory", "nvml", "pci", "amdgpu",    "intelgpu",
                                        "host",      "cuda", "hip", "levelzero", "opencl"};
    const qsizetype rank = precedence.indexOf(QStringView(source).left(source.indexOf(u'#')));
    return static_cast<int>(rank < 0 ? precedence.size() : rank);
}

} // namespace dieshot
