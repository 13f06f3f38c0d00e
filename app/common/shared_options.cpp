#include "app/common/shared_options.h"

#include "app/common/exit_status.h"
#include "core/text/decoding.h"
#include "core/text/spelling.h"

#include <QFileInfo>

namespace dieshot {
namespace {

const QString probeHeading = QStringLiteral("How to read the hardware");

} // namespace

void addDatabaseOption(Options& options, QString& database)
{
    options.text("--db", database, "DB",
                 "The inventory database: an SQLite file or a postgresql:// URL (default: the variable DIESHOT_DB, or "
                 "else your personal inventory)");
}

void addEncodingOption(Options& options, QString& encoding)
{
    options.add(
        {"--encoding", "NAME",
         "The text encoding of input files, such as windows-1252 (default: UTF-8, unless the file has a byte-order "
         "mark)",
         Option::Values::One, [&encoding](const QString& name) {
             if (!isKnownEncoding(name))
                 reject(QString("--encoding: \"%1\" is not a known encoding, such as UTF-8, windows-1252 or Shift_JIS")
                            .arg(name));
             encoding = name;
         }});
}

void addProbeOptions(Options& options, ProbeOptions& probe)
{
    options.group(probeHeading, [&] {
        options.flag(
            "--deep", probe.deep,
            "Also take the slow readings, wake sleeping cards, and create a GPU context where a reading needs one");
        options.text("--sysfs", probe.sysfs, "DIR",
                     "Read DIR instead of /sys. No vendor library is loaded unless --backends names it");
        options.choices("--backends", probe.backends, backendNames(), "Use only these sources of data");
        options.seconds(
            "--timeout", [&probe](double seconds) { probe.workers.timeout = millisecondsIn(seconds); },
            "Give up on a driver or library that has not answered for this long (default: 30)");
    });
}

void addActivityOption(Options& options, ProbeOptions& probe)
{
    using protocol::CounterUse;
    const QStringList names{nameOf(CounterUse::UnlessInUse), nameOf(CounterUse::Always), nameOf(CounterUse::Never)};
    options
        .add({"--activity", "WHEN",
              "When to sample NVIDIA's SM and Tensor Core activity: auto, always or never. The default, auto, leaves "
              "the counters alone while DCGM or Nsight runs",
              Option::Values::One,
              [&probe, names](const QString& name) {
                  const auto use = enumNamed<CounterUse>(name);
                  if (!use)
                      reject("--activity: " + notOneOf(name, names));
                  probe.counterUse = *use;
              },
              names})
        .heading
        = probeHeading;
}

void checkProbeOptions(const ProbeOptions& probe)
{
    if (!probe.sysfs.isEmpty() && !QFileInfo(probe.sysfs).isDir())
        reject(QString("--sysfs: %1 is not a folder").arg(probe.sysfs));
}

void addBenchmarkOptions(Options& options, BenchmarkOptions& benchmarks)
{
    options.group("Benchmarks", [&] {
        options.choices("--only", benchmarks.ids, benchmarkIds(), "Run only these tests");
        options.flag("--full", benchmarks.isFull,
                     "Also measure transfers and memory latency over a range of sizes, which takes longer");
        options.choice("--via", benchmarks.via, computeBackends(), "The compute API to measure with");
        options.seconds(
            "--duration", [&benchmarks](double seconds) { benchmarks.burnInSeconds = seconds; },
            "Run a burn-in: load all the devices at once for this long, and check their output");
        options.flag("--force", benchmarks.force, "Measure a card even if a job is running on it");
    });
}

void checkBenchmarkOptions(const BenchmarkOptions& benchmarks, const ProbeOptions& probe)
{
    if (!benchmarks.via.isEmpty() && !probe.backends.isEmpty() && !probe.backends.contains(benchmarks.via))
        reject(QString("--via %1 needs %1 among --backends").arg(benchmarks.via));
    if (!benchmarks.hasOneLoad() || (benchmarks.burnInSeconds > 0 && benchmarks.isFull))
        reject("--duration runs a single test, so it cannot go with --full, and --only must name one memory, cache, "
               "compute or matrix test");
}

std::chrono::milliseconds millisecondsIn(double seconds)
{
    return std::chrono::milliseconds(std::llround(seconds * 1000));
}

} // namespace dieshot
