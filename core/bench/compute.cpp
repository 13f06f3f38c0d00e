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

QByteArray kernelSource(const QString& module)
{
    const auto expand = [](const auto& self, const QString& fileName) -> QByteArray {
        QByteArray text;
        for (const QByteArray& line : embeddedKernels(fileName).split('\n'))
            text += line.startsWith("#include") ? self(self, QString::fromLatin1(line.split('"').value(1)))
                                                : line + '\n';
        return text;
    };
    return "#define FROM_SOURCE\n" + expand(expand, module + ".cl");
}

} // namespace dieshot
