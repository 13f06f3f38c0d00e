// Usage: fuzzer TARGET FOLDER [libFuzzer's options]. The folder gets the seeds, and keeps what the run learns.
#include "tests/fuzz/targets.h"
#include "tests/support/testing.h"

#include <QCoreApplication>
#include <QRandomGenerator>
#include <QRegularExpression>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*test)(const uint8_t* bytes, size_t size));

/// libpci loses a handle when it looks a name up in udev's database.
extern "C" const char* __lsan_default_suppressions() // NOLINT(readability-identifier-naming)
{
    return "leak:udev_new";
}

extern "C" size_t LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t room); // NOLINT(readability-identifier-naming)

/// Changed bytes mostly break a text's syntax. So every other turn swaps a whole number or string, which gets further.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t room, unsigned seed)
{
    static const QRegularExpression token(R"("[\w .:+-]*"|-?\d[\d.]*)");
    static const QStringList extremes{
        "0", "-1", "1", "0.5", "2147483647", "2147483648", "9223372036854775807", "1e19", "1e308", "-1e308", "1e-308"};
    QRandomGenerator random(seed);
    QString text = QString::fromLatin1(reinterpret_cast<const char*>(bytes), static_cast<qsizetype>(size));
    const auto anyToken = [&] { return token.match(text, random.bounded(text.size() + 1)); };
    const auto old = anyToken();
    if (!old.hasMatch() || random.bounded(2) == 0)
        return LLVMFuzzerMutate(bytes, size, room);
    const bool isString = old.captured().startsWith(u'"');
    text.replace(old.capturedStart(), old.capturedLength(),
                 isString ? anyToken().captured() : extremes[random.bounded(extremes.size())]);
    const QByteArray changed = text.toLatin1().left(static_cast<qsizetype>(room));
    std::ranges::copy(changed, bytes);
    return static_cast<size_t>(changed.size());
}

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
