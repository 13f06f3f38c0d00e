#include "core/present/benchmark_bars.h"
#include "core/present/conclusions.h"
#include "core/present/summary.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

using namespace dieshot;
using namespace dieshot::test;

/// The sentences and bars that open the pages.
class ConclusionsTest : public QObject
{
    Q_OBJECT

    using Severity = health::Severity;

    static Device cardAt(int slot, double load, double degrees = 40)
    {
        Device card = sampledCard(slot, slot, {{"load.core"_key, load}, {"temperature.core"_key, degrees}});
        card.number = QString::number(slot - 1);
        return card;
    }

    static ComparedItem exampleCard(const QString& name)
    {
        const Snapshot snapshot = snapshotIn("example:" + name);
        return comparedItem(snapshot, snapshot.devices.first().id, name);
    }

    static BenchmarkResult measured(const QString& id, double value, std::optional<Verdict> verdict)
    {
        return {.device = "card",
                .id = id,
                .via = "cuda",
                .outcome = Measurement{.value = value, .verified = true},
                .peak = verdict ? std::optional(1e12) : std::nullopt,
                .workVerdict = verdict};
    }

private Q_SLOTS:
    void aMachineSaysWhatIsInUseAndWhichCardNeedsAttention()
    {
        const Snapshot machine = sampleOfCards({cardAt(1, 1), cardAt(2, 0), cardAt(3, 0)});
        health::Findings findings{{"heat.temperature", Severity::Ok, machine.devices[0].id}};
        const Conclusion well = machineConclusion({machine, findings});
        QCOMPARE(well.text, "1 of 3 GPUs is in use. The health checks found no problem.");
        QCOMPARE(well.concern, Concern::None);

        findings << health::Finding{"heat.temperature", Severity::Warning, machine.devices[2].id};
        QCOMPARE(healthConclusion({{machine, findings}}).text, "GPU 2 needs attention: 1 warning.");
        QCOMPARE(healthConclusion({{machine, findings}}).concern, Concern::Notable);
        findings << health::Finding{"memory.ecc", Severity::Failure, machine.devices[0].id};
        QCOMPARE(healthConclusion({{machine, findings}}).text, "GPUs 0, 2 need attention: 1 failure and 1 warning.");
        QCOMPARE(healthConclusion({{machine, findings}}).concern, Concern::Serious);
    }

    void whatIsNotKnownIsNotCalledWellOrFree()
    {
        const health::Findings skipped{{"heat.temperature", Severity::Skipped}};
        QCOMPARE(machineConclusion({sampleOfCards({Device{.id = "0000:01:00.0"}}), skipped}).text,
                 "1 GPU was found. Little could be checked, so a fault may not show.");
        QCOMPARE(machineConclusion({Snapshot(), {}}).text, "Looking for GPUs…");
        QCOMPARE(machineConclusion({Snapshot(), skipped}).text, "No GPU was found.");
    }

    void benchmarksLeadWithTheWorstNews()
    {
        QList<BenchmarkResult> results{measured("memory.copy", 5e11, {})};
        QCOMPARE(benchmarkConclusion(results, {}).text,
                 "The results have no verdict, because no reference is known for them.");
        results << measured("memory.read", 9e11, Verdict::Normal);
        VERIFY_CONTAINS(benchmarkConclusion(results, {}).text, "as fast as it should be in the one test");

        results << measured("memory.write", 3e11, Verdict::Low);
        const health::Findings slow{{"speed.peak", Severity::Warning, "card"}};
        QCOMPARE(benchmarkConclusion(results, slow).text,
                 "The device is slower than it should be in " + benchmarkLabel("memory.write") + u'.');
        QCOMPARE(benchmarkConclusion(results, slow).concern, Concern::Notable);

        results.first().outcome->verified = false;
        VERIFY_CONTAINS(benchmarkConclusion(results, slow).text, "computed wrong results");
        QCOMPARE(benchmarkConclusion(results, slow).concern, Concern::Serious);
    }

    void aBusyCardGetsOneMessage()
    {
        QList<BenchmarkResult> results;
        for (const QString& id : benchmarkIds())
            results << BenchmarkResult{
                .device = "card", .id = id, .via = "cuda", .outcome = unsupported("It is in use")};
        QCOMPARE(benchmarkConclusion(results, {}).text, "Nothing was measured. It is in use");
    }

    void theBarsAreGroupedAndStandAgainstTheirPeaks()
    {
        const BenchmarkBars real = benchmarkBars(resultSets({}, snapshotIn("example:h100").benchmarks));
        QStringList groups;
        for (const BenchmarkBars::Row& row : real.rows) {
            if (row.bars.isEmpty())
                groups << row.label;
        }
        QCOMPARE(groups, QStringList({"Memory", "Compute", "Tensor Cores", "Transfers", "Latency"}));

        const BenchmarkResult withoutPeak = measured("memory.copy", 5e11, {});
        const BenchmarkBars chart
            = benchmarkBars(resultSets({}, {measured("memory.read", 3e11, Verdict::Low), withoutPeak}));
        QVERIFY(chart.areSharesOfPeaks && chart.rows[1].bars.first().isLow);
        QCOMPARE(chart.rows[1].bars.first().length.value(), 0.3);
        QVERIFY(!chart.rows[2].bars.first().length);

        // A processor has no peaks, and must still get bars.
        const BenchmarkBars processor = benchmarkBars(resultSets({}, {measured("memory.read", 1e12, {}), withoutPeak}));
        QVERIFY(!processor.areSharesOfPeaks);
        QCOMPARE(processor.rows[2].bars.first().length.value(), 0.5);
    }

    void aComparisonLeadsWithWhatABuyerCompares()
    {
        const Comparison cards = compare({exampleCard("h100"), exampleCard("h200")}).value();
        QCOMPARE(cards.rows.first().info.key, "memory.total"_key);
        VERIFY_CONTAINS(comparisonConclusion(cards).text, "the H200 has 1.76× the memory, 1.44× the memory bandwidth");
        VERIFY_CONTAINS(
            comparisonConclusion(compare({exampleCard("h100"), exampleCard("h200"), exampleCard("h100")}).value()).text,
            "The H200 has the most memory and memory bandwidth.");
    }

    void differencesKeepWhatOnlyOneCardHas()
    {
        const Snapshot plain = sampleOf({});
        const Comparison shown
            = compare({exampleCard("h100"), comparedItem(plain, plain.devices.first().id, "plain")})->differences();
        QVERIFY(std::ranges::any_of(shown.rows,
                                    [](const ComparisonRow& row) { return row.info.key == "matrix.peak_fp16"_key; }));
    }

    void aHotTwinIsADifferenceAndAWarmOneIsNot()
    {
        const auto twinsAt = [](double first, double second) {
            const Snapshot machine = sampleOfCards({cardAt(1, 1, first), cardAt(2, 0, second)});
            return compare({comparedItem(machine, machine.devices[0].id, "ws07"),
                            comparedItem(machine, machine.devices[1].id, "ws07")})
                .value();
        };
        QCOMPARE(twinsAt(90, 71).differences().rows.first().info.key, "temperature.core"_key);
        VERIFY_CONTAINS(comparisonConclusion(twinsAt(90, 71)).text, "the same model, but differ in");
        VERIFY_CONTAINS(comparisonConclusion(twinsAt(65, 35)).text, "no known difference");
    }

    void aRatioNeverContradictsItsTriangle()
    {
        const auto mark
            = [](double ratio, Standing standing) { return standingText({{ratio, derivedSource}, ratio, standing}); };
        QCOMPARE(mark(1.5, Standing::Better), "▲ 1.50×");
        QCOMPARE(mark(0.5, Standing::Worse), "▼ 0.50×");
        QCOMPARE(mark(0.04, Standing::Better), "▲ 25.00× lower");
        QCOMPARE(mark(2, Standing::Worse), "▼ 2.00× higher");
    }

    void aShortNameKeepsTheModel()
    {
        QCOMPARE(shortName("NVIDIA GeForce RTX 4090"), "RTX 4090");
        QCOMPARE(shortName("AMD Radeon RX 7900 XTX"), "RX 7900 XTX");
        QCOMPARE(shortName("Intel(R) Arc(TM) A770 Graphics"), "Arc A770 Graphics");
        QCOMPARE(shortName("AD102 [GeForce RTX 4090]"), "RTX 4090");
        QCOMPARE(shortName("NVIDIA Graphics Device"), "NVIDIA Graphics Device");
    }
};

DIESHOT_TEST(ConclusionsTest)
#include "conclusions_test.moc"
