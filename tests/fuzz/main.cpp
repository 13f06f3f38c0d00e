// Usage: fuzzer TARGET FOLDER [libFuzzer's options]. The folder gets the seeds, and keeps what the run learns.
#include "tests/fuzz/targets.h"
#include "tests/support/testing.h"

#include <QCoreApplication>

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*test)(const uint8_t* bytes,
                                               size_t size)); // NOLINT(readability-identifier-naming)

int main(int argc, char** argv)
{
    using namespace dieshot::test;
    int onlyTheName = 1;
    const QCoreApplication application(onlyTheName, argv);
    if (argc < 3 || !fuzzTargets().contains(QString::fromUtf8(argv[1])))
        qFatal("Usage: fuzzer TARGET FOLDER|FILE [OPTION…], with one of: %s",
               qPrintable(fuzzTargets().keys().join(u' ')));
    static const FuzzTarget target = fuzzTargets()[QString::fromUtf8(argv[1])];
    const QString folder = QString::fromUtf8(argv[2]);
    const QByteArrayList seeds = QFileInfo(folder).isFile() ? QByteArrayList() : target.seeds();
    for (qsizetype i = 0; i < seeds.size(); ++i)
        writeFile(folder + "/seed" + QString::number(i), seeds[i]);

    argv[1] = argv[0];
    --argc;
    ++argv;
    return LLVMFuzzerRunDriver(&argc, &argv, [](const uint8_t* bytes, size_t size) {
        target.run(QByteArray(reinterpret_cast<const char*>(bytes), static_cast<qsizetype>(size)));
        return 0;
    });
}
