#include "core/bench/benchmark_run.h"
#include "core/bench/kernels/pattern.h"
#include "core/bench/suite/chains.h"
#include "core/bench/suite/ladder.h"
#include "core/bench/suite/random_buffers.h"
#include "core/bench/suite/sampler.h"
#include "core/model/snapshot_format.h"
#include "tests/support/fake_machine.h"
#include "tests/support/results.h"
#include "tests/support/testing.h"

#include <QProcess>
#include <QSignalSpy>

#include <bit>
#include <csignal>

using namespace dieshot;
using namespace dieshot::test;

/// The stand-in driver runs the real kernels on the CPU, and says that each launch took 25 ms.
class BenchTest : public QObject
{
    Q_OBJECT

    static QStringList verdicts(const Snapshot& snapshot) { return checksOf(snapshot.benchmarks); }
    static QString memoryTests() { return "memory.read,memory.write,memory.copy,memory.triad"; }

private Q_SLOTS:
    void statisticsOfMadeUpSamples()
    {
        QCOMPARE(median({9, 1, 5}), 5.0);
        QCOMPARE(median({4, 1, 2, 100}), 3.0);
        QCOMPARE(spread({9, 10, 11}).value(), 0.1);
        QVERIFY(!spread({9}));
        QCOMPARE(best({1, 3, 2}, Unit::BytesPerSecond), 3);
        QCOMPARE(best({1, 3, 2}, Unit::Seconds), 1);
    }

    void samplingStopsOnLowNoiseOrAtItsLimit()
    {
        QCOMPARE(stopRule(QList<double>(20, 1e-3), 2), Stop::NotYet);
        QCOMPARE(stopRule(QList<double>(21, 1e-3), 2), Stop::LowNoise);
        QCOMPARE(stopRule(QList<double>(20, 1e-3) << 2e-3, 2), Stop::NotYet);
        QCOMPARE(stopRule(QList<double>(209, 1e-3) << 9e-3, 2), Stop::OutOfTime);
        QCOMPARE(stopRule({1, 1.5}, 2), Stop::NotYet);
        QCOMPARE(stopRule({1, 1, 1, 1, 1.5}, 2), Stop::OutOfTime);
    }

    void aLaunchsCyclesAreThoseOfItsSlowestUnit()
    {
        // Each group has its start, its end and its unit. Unit 7 runs two groups, and its counter wraps between them.
        const std::vector<quint32> stamps{500, 1400, 3, 100, 900, 7, 0xffffff00, 100, 7};
        QCOMPARE(cyclesOfLaunch(stamps), 900 + 0x100);
        QCOMPARE(cyclesOfLaunch(std::vector<quint32>(9)), 0);
    }

    void theLimitIsAtTheClockThatTheKernelCounted()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.set("cards/0/cuda/cycles_per_launch", 40'000'000); // That is 1.6 GHz, and the sensor says otherwise.
        const Snapshot snapshot
            = machine.cli({"bench", "--json", "--only", "compute.fp32,matrix.int8,memory.write"}).snapshot();
        const double units = snapshot.devices[0].properties.number("compute.units"_key).value();
        QCOMPARE(snapshot.benchmarks[0].clock.value(), 1.6e9);
        QCOMPARE(snapshot.benchmarks[0].peak.value(), units * 256 * 1.6e9);
        QCOMPARE(snapshot.benchmarks[1].peak.value(), units * 8192 * 1.6e9);
        QVERIFY(!snapshot.benchmarks[2].clock);
    }

    void thePowerIsTheDriversNewestSample()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.reply(
            0, "nvmlDeviceGetSamples",
            value(QJsonArray{QJsonArray{20'000, 300'000}, QJsonArray{40'000, 650'000}, QJsonArray{0, 90'000}}));
        const Properties seen
            = measured(machine.cli({"bench", "--json", "--only", "memory.write"}).snapshot().benchmarks, "memory.write")
                  .conditions;
        QCOMPARE(seen.number("power.draw"_key).value(), 650);
        QCOMPARE(seen.number("power.reading_interval"_key).value(), 0.02);
    }

    void aCardOlderThanOurKernelsIsNoFailure()
    {
        FakeMachine machine;
        machine.setAttribute(0, 75, 3);
        machine.setAttribute(0, 76, 5);
        machine.reply(0, "cuModuleLoadData", error(218));
        const Snapshot snapshot = machine.cli({"bench", "--json", "--only", "memory.write"}).snapshot();
        QCOMPARE(verdicts(snapshot), QStringList{"unsupported"}); // That is what lets OpenCL take over.
        VERIFY_CONTAINS(snapshot.benchmarks[0].outcome.error().detail, "compute capability 5.0");
    }

    void theChaseVisitsEveryLineOnce()
    {
        for (const unsigned lines : {32U, 38U, 1000U, 65537U}) {
            QSet<unsigned> visited;
            for (unsigned step = 0; step < lines; ++step)
                visited << lineAt(step, lines, std::bit_width(lines - 1));
            QCOMPARE(visited.size(), lines);
            QCOMPARE(*std::max_element(visited.cbegin(), visited.cend()), lines - 1);
        }
    }

    void levelsAreThePlateausOfTheLadder()
    {
        QList<BenchmarkCase> ladder;
        for (const double cycles :
             {32, 32, 33, 32, 75, 200, 284, 285, 284, 291, 420, 528, 530, 532, 620, 689, 690, 691, 692, 693})
            ladder << BenchmarkCase{"ladder", cycles, 1 << ladder.size()};
        QVERIFY(findLevels(ladder, {"L1", "L2"})
                == QList<BenchmarkCase>(
                    {{"L1", 32, 1 << 3}, {"L2", 284.5, 1 << 9}, {"level 3", 530, 1 << 13}, {"DRAM", 693}}));
    }

    void theChainsStayBoundedAndKeepChanging()
    {
        for (const Precision precision : {Precision::Half, Precision::Single, Precision::Double}) {
            std::vector<double> chains = randomStarts(200);
            runChains(chains, 10000, precision);
            std::vector<double> later = chains;
            runChains(later, chainSteps, precision);
            QVERIFY(std::ranges::all_of(chains, [](double x) { return std::abs(x) < 2; }));
            QVERIFY(std::inner_product(chains.begin(), chains.end(), later.begin(), 0, std::plus(), std::not_equal_to())
                    > 100);
        }
    }

    void buffersFollowTheCacheAndTheFreeMemory()
    {
        constexpr size_t mebi = units::mebi;
        QCOMPARE(bufferBytes({80000 * mebi, 50 * mebi, 1024, false}, 3), 8000 * mebi);
        QCOMPARE(bufferBytes({6000 * mebi, 50 * mebi, 1024, false}, 3), 1000 * mebi);
        QCOMPARE(bufferBytes({6000 * mebi, 50 * mebi, 1024, true}, 3), 500 * mebi);
        QCOMPARE(bufferBytes({80000 * mebi, 50 * mebi, 1024, false, 2000 * mebi}, 3), 2000 * mebi);
        QVERIFY_THROWS_EXCEPTION(ComputeError, bufferBytes({1000 * mebi, 50 * mebi, 1024, false}, 3));
    }

    void theDataIsBoundedAndEachFreeBitIsRandom()
    {
        constexpr unsigned words = 1U << 16U;
        std::array<unsigned, 32> ones{};
        for (unsigned i = 0; i < words; ++i) {
            const unsigned word = patternWord(i / 4, i % 4, 12345);
            const float magnitude = std::abs(std::bit_cast<float>(word));
            QVERIFY(magnitude >= 1 && magnitude < 2);
            for (unsigned bit = 0; bit < 32; ++bit)
                ones.at(bit) += (word >> bit) & 1U;
        }
        for (const unsigned bit : {0U, 1U, 7U, 15U, 22U, 31U})
            QVERIFY(std::abs(static_cast<double>(ones.at(bit)) / words - 0.5) < 0.02);
    }

    void countsBytesReadPlusBytesWritten()
    {
        FakeMachine machine;
        machine.makeSmall(0); // Half of 12 MiB, divided among the buffers.
        const Outcome run = machine.cli({"bench", "--json", "--only", memoryTests()});
        const Snapshot snapshot = run.snapshot();
        QCOMPARE(run.status, 0);
        QCOMPARE(verdicts(snapshot), QStringList(4, "right"));
        for (const BenchmarkResult& result : snapshot.benchmarks) {
            QCOMPARE(result.outcome->value, 6.0 * units::mebi / 0.025);
            QCOMPARE(result.peak, 4814.304e9);
            QCOMPARE(result.via, "cuda");
            QVERIFY(result.outcome->conditions.number("compute.clock"_key)
                    && result.outcome->conditions.number("power.draw"_key)
                    && result.outcome->conditions.texts("throttle.reasons"_key));
        }
        QCOMPARE(snapshot.benchmarks[2].outcome->series.value(0).value, 6.0 * units::mebi / 0.025);
        QCOMPARE(machine.calls().count("cuMemAlloc_v2"), machine.calls().count("cuMemFree_v2"));
    }

    void eachTestCountsItsWork()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        const Snapshot snapshot = machine.cli({"bench", "--json"}).snapshot();
        QCOMPARE(troubleOf(snapshot.benchmarks),
                 "transfer.peer matrix.fp16 matrix.bf16 matrix.tf32 matrix.fp8 matrix.fp64");
        const auto perLaunch
            = [&](const QString& id) { return std::round(measured(snapshot.benchmarks, id).value * 0.025); };
        QCOMPARE(perLaunch("cache.l2"), 64 * 1024);
        QCOMPARE(perLaunch("cache.shared"), 256 * 16 * 16);
        QCOMPARE(perLaunch("transfer.to_device"), 2 * units::mebi);
        QCOMPARE(perLaunch("transfer.duplex"), units::mebi); // The stand-in copies one after the other.
        QCOMPARE(perLaunch("compute.fp32"), 2 * 256 * 12 * 128);
        QCOMPARE(perLaunch("compute.fp16"), 2 * perLaunch("compute.int32"));
        QCOMPARE(perLaunch("matrix.int8"), 2.0 * 2 * (64 * 256 * 32) * 256);
        QCOMPARE(measured(snapshot.benchmarks, "matrix.int8").instruction, "wgmma m64n256k32");
        QCOMPARE(std::round(measured(snapshot.benchmarks, "latency.ladder").value * 1e9), 500);
        QCOMPARE(measured(snapshot.benchmarks, "launch.blocking").series.value(0).name, "CPU time");
        QCOMPARE(measured(snapshot.benchmarks, "launch.blocking").series.value(2).name, "CPU time with a 1 ms kernel");
        QCOMPARE(parseSnapshot(writeSnapshot(snapshot)), snapshot);
    }

    void aFullRunAddsTheSweeps()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        const Snapshot snapshot
            = machine.cli({"bench", "--json", "--full", "--only", "transfer.to_host,latency.ladder"}).snapshot();
        QCOMPARE(troubleOf(snapshot.benchmarks), "");
        const QList<BenchmarkCase> sweep = measured(snapshot.benchmarks, "transfer.to_host").series;
        QVERIFY(sweep.size() == 20 && sweep.first() == BenchmarkCase("pinned", 4096 / 0.025, 4096)
                && sweep.last().name == "pageable");
        QCOMPARE(measured(snapshot.benchmarks, "latency.ladder").series.size(), 44);
    }

    void copiesToEachIdlePeer()
    {
        FakeMachine machine(4);
        for (const int card : {0, 1, 2})
            machine.makeSmall(card);
        machine.set("cards/0/cuda/peers", QJsonArray{1});
        machine.reply(3, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(4242, 1024));
        const Measurement peers = measured(
            machine.cli({"bench", "0", "--json", "--only", "transfer.peer"}).snapshot().benchmarks, "transfer.peer");
        QVERIFY(peers.verified && peers.series.size() == 2 && peers.series[1].name == "to GPU 2");
        QCOMPARE(peers.remarks, QStringList{"to GPU 2: through the host, since there is no peer access"});
        QCOMPARE(machine.calls(3).filter("Ctx"), QStringList());
    }

    void aBrokenPairFailsThePeerTestAndABusyCardIsNoPeer()
    {
        FakeMachine machine(4);
        for (const int card : {0, 1, 2})
            machine.makeSmall(card);
        machine.reply(2, "cuMemAlloc_v2", error(214));
        machine.reply(3, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(4242, 1024));
        const Outcome run = machine.cli({"bench", "0", "--force", "--only", "transfer.peer"});
        QCOMPARE(run.status, 3);
        QVERIFY2(
            run.out.contains(QRegularExpression("failed: .*to GPU 2: .*ECC_UNCORRECTABLE.*to GPU 1: [\\d.]+ MB/s")),
            qPrintable(run.out));
        QCOMPARE(machine.calls(3).filter("Ctx"), QStringList());
    }

    void aPeerThatHasBecomeBusyIsDropped()
    {
        FakeMachine machine(3);
        const Snapshot idle = machine.snapshot();
        BenchmarkJob job = planBenchmarks(idle, idle.devices[0], {});
        QCOMPARE(job.peers.size(), 2);
        machine.reply(1, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(4242, 1024));
        job.refuseIfInUse(machine.snapshot());
        QCOMPARE(job.peers.keys(), QStringList{"GPU 2"});
    }

    void aCardIsLookedAtAgainWhenItsTurnComes()
    {
        FakeMachine machine(2);
        machine.makeSmall(0);
        const Snapshot idle = machine.snapshot();
        const BenchmarkOptions options{.ids = {"compute.fp32"}};
        BenchmarkRun run(
            {planBenchmarks(idle, idle.devices[0], options), planBenchmarks(idle, idle.devices[1], options)},
            machine.options());
        machine.reply(1, "nvmlDeviceGetUtilizationRates", value(QJsonObject{{"gpu", 100}, {"memory", 0}}));
        machine.reply(1, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(1)); // And its list of processes is empty.
        QList<BenchmarkResult> results;
        connect(&run, &BenchmarkRun::measured, [&](const BenchmarkResult& result) { results << result; });
        run.start();
        QTRY_COMPARE_WITH_TIMEOUT(checksOf(results), QStringList({"right", "denied"}), 30000);
    }

    void aLimitFollowsTheProductAndTheClockThatWasSeen()
    {
        FakeMachine machine;
        machine.reply(0, "nvmlDeviceGetName", value("NVIDIA H20-3e"));
        const Snapshot snapshot = machine.snapshot();
        const BenchmarkJob job = planBenchmarks(snapshot, snapshot.devices[0], {});
        Measurement boosted{1e12, {1e12}, true};
        Recorder(boosted.conditions, "nvml").value("compute.clock"_key, 1.5 * 1980e6);
        QCOMPARE(job.result("compute.fp32", "cuda", boosted).peak.value(), 1.5 * 66908.16e9);
        QCOMPARE(job.result("memory.read", "cuda", boosted).peak.value(), 4814.304e9);
        QVERIFY(!job.result("matrix.fp16", "cuda", boosted).peak && !job.result("compute.fp64", "cuda", boosted).peak);
    }

    void anOutputThatCannotBeWrittenIsFoundBeforeTheRun()
    {
        const FakeMachine machine;
        VERIFY_CONTAINS(machine.cli({"bench", "--duration", "3600", "--output", machine.path("no/such")}).err,
                        "its folder does not exist");
        QCOMPARE(machine.calls(), QStringList());
    }

    void aWrongOutputFailsItsCheck_data()
    {
        QTest::addColumn<QString>("test");
        QTest::addColumn<int>("outputArgument");
        QTest::newRow("memory_write") << "memory.write" << 0;
        QTest::newRow("memory_read") << "memory.read" << 1;
        QTest::newRow("memory_copy") << "memory.copy" << 1;
        QTest::newRow("memory_triad") << "memory.triad" << 2;
        QTest::newRow("cache_l2") << "cache.l2" << 1;
        QTest::newRow("cache_shared") << "cache.shared" << 0;
        QTest::newRow("launch_mark") << "launch.spin" << 0;
        QTest::newRow("compute_fp16") << "compute.fp16" << 1;
        QTest::newRow("compute_fp32") << "compute.fp32" << 1;
        QTest::newRow("compute_fp64") << "compute.fp64" << 1;
        QTest::newRow("compute_int32") << "compute.int32" << 1;
        QTest::newRow("matrix_int8") << "matrix.int8" << 1;
        QTest::newRow("cuMemcpyHtoDAsync_v2") << "transfer.to_device" << 0;
    }

    void aWrongOutputFailsItsCheck()
    {
        QFETCH(QString, test);
        QFETCH(int, outputArgument);
        FakeMachine machine;
        machine.makeSmall(0);
        machine.set("cards/0/cuda/wrong_output/" + QString::fromLatin1(QTest::currentDataTag()), outputArgument);
        const Outcome run = machine.cli({"bench", "--json", "--only", test});
        QCOMPARE(verdicts(run.snapshot()), QStringList{"wrong"});
        QCOMPARE(run.status, 3);
    }

    void aResultAboveTheLimitIsFlagged()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.reply(0, "nvmlDeviceGetMaxClockInfo(2)", value(1));
        machine.reply(0, "nvmlDeviceGetMemoryBusWidth", value(32));
        VERIFY_CONTAINS(machine.cli({"bench", "--only", "memory.write"}).out, "Above the theoretical limit");
    }

    void oneBrokenTestLeavesTheOthers()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.reply(0, "cuLaunchKernel(memory_read)", act("crash"));
        machine.reply(0, "cuLaunchKernel(memory_copy)", error(700));
        const Outcome run = machine.cli({"bench", "--json", "--only", memoryTests()});
        QCOMPARE(verdicts(run.snapshot()), QStringList({"failed", "right", "failed", "right"}));
        QCOMPARE(run.status, 3);
    }

    void tooLittleMemoryIsAReason()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.set("cards/0/cuda/free_total_with_context/0", units::mebi);
        const QString text = machine.cli({"bench", "--only", "memory.read,transfer.duplex,compute.fp32"}).out;
        QCOMPARE(text.count("Too little memory is free: 1 MiB"), 2);
        VERIFY_CONTAINS(text, "passed");
    }

    void aProhibitedCardGivesEachTestTheReasonAndItsNeighbourRuns()
    {
        FakeMachine machine(2);
        machine.makeSmall(1);
        machine.reply(0, "cuDevicePrimaryCtxRetain", error(46));
        const Snapshot snapshot = machine.cli({"bench", "--json", "--only", "memory.read,compute.fp32"}).snapshot();
        QCOMPARE(verdicts(snapshot), QStringList({"denied", "denied", "right", "right"}));
        VERIFY_CONTAINS(snapshot.benchmarks[1].outcome.error().detail, "the compute mode prohibits it");
    }

    void aBurnInHoldsAllCardsAtOnce()
    {
        FakeMachine machine(2);
        machine.makeSmall(0);
        machine.makeSmall(1);
        machine.reply(1, "nvmlDeviceGetCurrentClocksEventReasons", value(0x44));
        const Outcome run = machine.cli({"bench", "--json", "--duration", "1.5", "--only", "compute.fp32"});
        const QList<BenchmarkResult> results = run.snapshot().benchmarks;
        QCOMPARE(run.status, 0);
        QCOMPARE(checksOf(results), QStringList(2, "right"));
        for (const BenchmarkResult& result : results) {
            QCOMPARE(result.id, "burn_in.compute.fp32");
            QVERIFY(result.timeline.last().seconds >= 1.5 && result.timeline.last().clock
                    && result.timeline.last().power && result.timeline.last().temperature);
            QCOMPARE(result.warnings,
                     result.device == "0000:02:00.0" ? QStringList{"Throttled by hardware thermal slowdown"}
                                                     : QStringList());
        }
        const QString log = QString::fromUtf8(readFile(machine.path("calls.log")));
        QVERIFY(log.indexOf(" 1 cuLaunchKernel") < log.lastIndexOf(" 0 cuLaunchKernel")
                && log.indexOf(" 0 cuLaunchKernel") < log.lastIndexOf(" 1 cuLaunchKernel"));
    }

    void aBurnInNoticesASingleWrongLaunch()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.set("cards/0/cuda/wrong_launch", 13);
        const Outcome run = machine.cli({"bench", "--duration", "20", "--only", "compute.int32"});
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.out, "the output was wrong after");
        QCOMPARE(machine.cli({"bench", "--duration", "1", "--only", "launch.spin"}).status, 2);
    }

    void ctrlCKeepsWhatHasRunAndEndsTheWorker()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        QProcess cli;
        machine.reply(0, "cuLaunchKernel(compute_fp32)", act("hang"));
        cli.start(cliPath(), machine.pointedHere({"bench", "--json", "--only", "memory.write,compute.fp32"}));
        QTRY_VERIFY_WITH_TIMEOUT(machine.calls().contains("cuLaunchKernel(compute_fp32)"), 30000);
        ::kill(static_cast<pid_t>(cli.processId()), SIGINT);
        QVERIFY(cli.waitForFinished());
        QCOMPARE(cli.exitCode(), 3);
        QCOMPARE(verdicts(parseSnapshot(cli.readAllStandardOutput()).value()), QStringList{"right"});
        QVERIFY(std::ranges::none_of(machine.callers(), isAlive));
    }

    void measuresTheChosenCardWhateverCudaCallsIt()
    {
        FakeMachine machine(2);
        machine.makeSmall(1);
        machine.setVariable("CUDA_VISIBLE_DEVICES", "1,0");
        QCOMPARE(machine.cli({"bench", "1", "--only", "memory.write"}).status, 0);
        QCOMPARE(machine.calls(0).filter("Launch"), QStringList());
        QVERIFY(!machine.calls(1).filter("Launch").isEmpty());
    }

    void leavesACardInUseAloneUnlessForced()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", oneProcess(4242, 1024));
        QCOMPARE(verdicts(machine.cli({"bench", "--json", "--only", "memory.write"}).snapshot()),
                 QStringList{"denied"});
        QCOMPARE(machine.cli({"bench", "--only", "memory.read,memory.write"}).err.count("--force"), 1);
        QCOMPARE(machine.calls().filter("Ctx"), QStringList());
        const Outcome forced = machine.cli({"bench", "--force", "--only", "memory.write"});
        QCOMPARE(forced.status, 0);
        VERIFY_CONTAINS(forced.out, "Measured while in use by");
    }

    void cancellingKillsAWorkerInMidKernel()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.reply(0, "cuEventSynchronize", act("hang"));
        const Snapshot snapshot = machine.snapshot();
        BenchmarkRun run({planBenchmarks(snapshot, snapshot.devices[0], {})}, machine.options());
        const QSignalSpy measured(&run, &BenchmarkRun::measured);
        const QSignalSpy finished(&run, &BenchmarkRun::finished);
        run.start();
        QTRY_VERIFY(machine.calls().contains("cuEventSynchronize"));
        run.cancel();
        QTRY_COMPARE(finished.size(), 1);
        QCOMPARE(measured.size(), 0);
        QVERIFY(std::ranges::none_of(machine.callers(), isAlive));
    }

    void aBusyCardWithUnseenProcessesIsInUse()
    {
        FakeMachine machine;
        machine.reply(0, "nvmlDeviceGetComputeRunningProcesses_v2", error(4));
        machine.reply(0, "nvmlDeviceGetUtilizationRates", value(QJsonObject{{"gpu", 100}}));
        QCOMPARE(verdicts(machine.cli({"bench", "--json"}).snapshot()), QStringList(benchmarkIds().size(), "denied"));
    }

    void wakesOnlyACardThatItIsToMeasure()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.writePciFile("0000:01:00.0", "power/runtime_status", "suspended");
        QCOMPARE(machine.cli({"bench", "cpu", "--only", "launch.spin"}).status, 3);
        QCOMPARE(machine.calls(), QStringList());
        QCOMPARE(machine.cli({"bench", "--json", "--only", "memory.write"}).snapshot().benchmarks.value(0).peak,
                 4814.304e9);
    }
};

DIESHOT_TEST(BenchTest)
#include "bench_test.moc"
#include "core/bench/suite/cycle_counts.h"
