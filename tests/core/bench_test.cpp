#include "core/bench/benchmark_run.h"
#include "core/bench/kernels/pattern.h"
#include "core/bench/memory_benchmarks.h"
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

#include <QSignalSpy>

#include <bit>

using namespace dieshot;
using namespace dieshot::test;

/// The stand-in driver runs the real kernels on the CPU, and says that each launch took 25 ms.
class BenchTest : public QObject
{
    Q_OBJECT

    static QStringList verdicts(const Snapshot& snapshot)
    {
        QStringList all;
        for (const BenchmarkResult& result : snapshot.benchmarks) {
            if (result.outcome)
                all << (result.outcome->verified ? QString("right") : QString("wrong"));
            else
                all << nameOf(result.outcome.error().reason);
        }
        return all;
    }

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
        QCOMPARE(stopRule(QList<double>(20, 1e-3)), Stop::NotYet);
        QCOMPARE(stopRule(QList<double>(21, 1e-3)), Stop::LowNoise);
        QCOMPARE(stopRule(QList<double>(20, 1e-3) << 2e-3), Stop::NotYet);
        QCOMPARE(stopRule(QList<double>(209, 1e-3) << 9e-3), Stop::OutOfTime);
        QCOMPARE(stopRule({1, 1.5}), Stop::OutOfTime);
    }

    void buffersFollowTheCacheAndTheFreeMemory()
    {
        constexpr size_t mebi = units::mebi;
        QCOMPARE(bufferBytes({80000 * mebi, 50 * mebi, 1024, false}, 3), 8000 * mebi);
        QCOMPARE(bufferBytes({6000 * mebi, 50 * mebi, 1024, false}, 3), 1000 * mebi);
        QCOMPARE(bufferBytes({6000 * mebi, 50 * mebi, 1024, true}, 3), 500 * mebi);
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
        const Outcome run = machine.cli({"bench", "--json"});
        const Snapshot snapshot = run.snapshot();
        QCOMPARE(run.status, 0);
        QCOMPARE(verdicts(snapshot), QStringList(4, "right"));
        for (const BenchmarkResult& result : snapshot.benchmarks) {
            QCOMPARE(result.outcome->value, 6.0 * units::mebi / 0.025);
            QCOMPARE(result.outcome->samples.size(), 21);
            QCOMPARE(result.peak, 4814.304e9);
            QCOMPARE(result.via, "cuda");
        }
        QCOMPARE(snapshot.benchmarks[2].outcome->series.value(0).value, 6.0 * units::mebi / 0.025);
        QCOMPARE(machine.calls().count("cuMemAlloc_v2"), machine.calls().count("cuMemFree_v2"));
    }

    void aWrongOutputFailsItsCheck_data()
    {
        QTest::addColumn<QString>("test");
        QTest::addColumn<int>("outputArgument");
        QTest::newRow("write") << "write" << 0;
        QTest::newRow("read") << "read" << 1;
        QTest::newRow("copy") << "copy" << 1;
        QTest::newRow("triad") << "triad" << 2;
    }

    void aWrongOutputFailsItsCheck()
    {
        QFETCH(QString, test);
        QFETCH(int, outputArgument);
        FakeMachine machine;
        machine.makeSmall(0);
        machine.set("cards/0/cuda/wrong_output/memory_" + test, outputArgument);
        const Outcome run = machine.cli({"bench", "--json", "--only", "memory." + test});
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
        const Outcome run = machine.cli({"bench", "--json"});
        QCOMPARE(verdicts(run.snapshot()), QStringList({"failed", "right", "failed", "right"}));
        QCOMPARE(run.status, 3);
    }

    void tooLittleMemoryIsAReason()
    {
        FakeMachine machine;
        machine.set("cards/0/cuda/free_total_with_context/0", 100 * units::mebi);
        VERIFY_CONTAINS(machine.cli({"bench"}).out, "Too little memory is free: 100 MiB");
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
        BenchmarkRun run({planBenchmarks(machine.snapshot().devices[0], benchmarkIds(), false)}, {});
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
        QCOMPARE(verdicts(machine.cli({"bench", "--json"}).snapshot()), QStringList(4, "denied"));
    }

    void wakesOnlyACardThatItIsToMeasure()
    {
        FakeMachine machine;
        machine.makeSmall(0);
        machine.writePciFile("0000:01:00.0", "power/runtime_status", "suspended");
        QCOMPARE(machine.cli({"bench", "cpu"}).status, 3);
        QCOMPARE(machine.calls(), QStringList());
        QCOMPARE(machine.cli({"bench", "--json", "--only", "memory.write"}).snapshot().benchmarks.value(0).peak,
                 4814.304e9);
    }
};

DIESHOT_TEST(BenchTest)
#include "bench_test.moc"
