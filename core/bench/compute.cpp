#include "core/bench/compute.h"

#include <QFile>

namespace dieshot {

QByteArray embeddedKernels(const QString& fileName)
{
    QFile file(":/kernels/" + fileName);
    if (!file.open(QIODevice::ReadOnly))
        throw ComputeError({Absence::Unsupported, "This build has no kernels for the device: " + fileName});
    return file.readAll();
}

} // namespace dieshot
