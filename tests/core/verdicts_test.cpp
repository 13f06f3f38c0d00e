#include "core/cards/derived.h"
#include "core/health/doctor.h"
#include "core/importers/examples.h"
#include "core/importers/import.h"
#include "core/model/snapshot_format.h"
#include "core/present/benchmark_plots.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

using namespace dieshot;
using namespace dieshot::test;

/// The examples' real results, changed as a sick card or another machine would change them.
class VerdictsTest : public QObject
{
    Q_OBJECT

    static Snapshot example(const QString& name = "h100")
    {
        return importSnapshot(readExample(examplePrefix + name).value()).value();
    }

    static BenchmarkResult& resultIn(Snapshot& snapshot, const QString& id)
    {
        return *std::ranges::find(snapshot.benchmarks, id, &BenchmarkResult::id);
    }

    static void replace(Properties& properties, const Key& key, const Value& value)
    {
        properties.remove(key);
        Recorder(properties, "nvml").value(key, value);
    }

    static void slowDown(Snapshot& snapshot, const QString& id, double factor)
    {
        Measurement& measurement = *resultIn(snapshot, id).outcome;
        measurement.value *= factor;
        for (double& sample : measurement.samples)
            sample *= factor;
    }

    /// Judges the snapshot anew, as reading it from a file does.
    static QStringList alarmsOf(Snapshot& snapshot)
    {
        snapshot = importSnapshot(writeSnapshot(snapshot)).value();
        QStringList rules;
        for (const health::Finding& finding : health::examineMachine(snapshot)) {
            if (finding.isAlarm())
                rules << finding.rule;
        }
        return rules;
    }

private Q_SLOTS:
    void theExamplesAreSoundAndNoShareExceedsItsLimit()
    {
        for (const QString& name : QStringList{"h100", "h200"}) {
            Snapshot snapshot = example(name);
            QCOMPARE(alarmsOf(snapshot), QStringList());
            QVERIFY(resultIn(snapshot, "matrix.fp64").verdict() == Verdict::Normal);
            for (const BenchmarkResult& result : std::as_const(snapshot.benchmarks))
                QVERIFY2(result.shareOfPeak().value_or(0) <= 1, qPrintable(result.id));
        }
    }

    void sevenPercentBelowTheExampleIsAWarningAndTwoIsNone()
    {
        for (const QString& id : QStringList{"memory.read", "memory.copy", "compute.fp32", "matrix.fp16"}) {
            for (const auto& [factor, alarms] : {std::pair(0.93, QStringList{"speed.peak"}), {0.98, QStringList()}}) {
                Snapshot snapshot = example();
                slowDown(snapshot, id, factor);
                QCOMPARE(alarmsOf(snapshot), alarms);
                QVERIFY(resultIn(snapshot, id).verdict() == (alarms.isEmpty() ? Verdict::Normal : Verdict::Low));
            }
        }
    }

    void aResultThatRepeatsLessWellIsStillHeldAgainstTheExample()
    {
        Snapshot snapshot = example();
        resultIn(snapshot, "memory.read").outcome->samples.first() /= 2;
        slowDown(snapshot, "memory.read", 0.9);
        QCOMPARE(alarmsOf(snapshot), QStringList());
        slowDown(snapshot, "memory.read", 0.9);
        QCOMPARE(alarmsOf(snapshot), QStringList{"speed.peak"});
    }

    void aLowerClockIsAFaultUnlessTheDefaultPowerLimitHoldsIt()
    {
        const auto atLowerClock = [](const QStringList& reasons) {
            Snapshot snapshot = example();
            slowDown(snapshot, "compute.fp32", 0.93);
            Measurement& measurement = *resultIn(snapshot, "compute.fp32").outcome;
            measurement.countedClock = 0.93 * measurement.countedClock.value();
            replace(measurement.conditions, "compute.clock"_key, *measurement.countedClock);
            replace(measurement.conditions, "power.draw"_key, reasons.isEmpty() ? 400 : 690);
            replace(measurement.conditions, "throttle.reasons"_key, reasons);
            return snapshot;
        };
        Snapshot locked = atLowerClock({});
        QCOMPARE(alarmsOf(locked), QStringList{"speed.clock"});
        QVERIFY(resultIn(locked, "compute.fp32").workVerdict == Verdict::Normal);
        QVERIFY(resultIn(locked, "compute.fp32").verdict() == Verdict::Low);

        Snapshot capped = atLowerClock({"power cap"});
        QCOMPARE(alarmsOf(capped), QStringList());
        replace(capped.devices[0].properties, "power.limit"_key, 400);
        QCOMPARE(alarmsOf(capped), QStringList{"power.limit"});
        QVERIFY(resultIn(capped, "compute.fp32").clockVerdict == Verdict::Low);
    }

    void anotherModelIsNotHeldAgainstTheExample()
    {
        for (const auto& [key, value] : {std::pair<Key, Value>{"power.default_limit"_key, 500},
                                         {"ecc.enabled"_key, false},
                                         {"memory.total"_key, 64.0 * units::gibi}}) {
            Snapshot snapshot = example();
            slowDown(snapshot, "memory.read", 0.9);
            replace(snapshot.devices[0].properties, key, value);
            QVERIFY2(!alarmsOf(snapshot).contains("speed.peak"), qPrintable(key));
        }
    }

    void aNarrowLinkGivesOneFinding()
    {
        Snapshot snapshot = example();
        replace(snapshot.devices[0].properties, "driver.virtualization"_key, QString("none"));
        for (const QString& id : QStringList{"transfer.to_device", "transfer.to_host", "transfer.duplex"}) {
            slowDown(snapshot, id, 0.25);
            replace(resultIn(snapshot, id).outcome->conditions, "pcie.width"_key, 4);
        }
        QCOMPARE(alarmsOf(snapshot), QStringList{"pcie.link"});
        QCOMPARE(resultIn(snapshot, "transfer.to_host").peak.value(), 4 * 32e9 / 8 * 128 / 130);
    }

    void aSensorThatContradictsTheRateGivesNoClock()
    {
        Snapshot snapshot = example();
        Measurement& measurement = *resultIn(snapshot, "compute.fp32").outcome;
        measurement.countedClock.reset();
        replace(measurement.conditions, "compute.clock"_key, 345e6);
        QCOMPARE(alarmsOf(snapshot), QStringList());
        const BenchmarkResult result = resultIn(snapshot, "compute.fp32");
        QVERIFY(!result.clock && result.verdict() != Verdict::AboveLimit);
        slowDown(snapshot, "compute.fp32", 2);
        deriveAgain(snapshot);
        QVERIFY(resultIn(snapshot, "compute.fp32").verdict() == Verdict::AboveLimit);
    }

    void aCountThatCannotBeRightGivesWayToTheSensor()
    {
        for (const double counted : {100e6, 60e9}) {
            Snapshot snapshot = example();
            resultIn(snapshot, "compute.fp32").outcome->countedClock = counted;
            QCOMPARE(alarmsOf(snapshot), QStringList());
            QCOMPARE(resultIn(snapshot, "compute.fp32").clock.value(), 1980e6);
            QVERIFY(resultIn(snapshot, "compute.fp32").verdict() == Verdict::Normal);
        }
    }

    void aLegacyInstructionStaysOutOfVerdictsComparisonsAndTheRoofline()
    {
        Snapshot snapshot = example();
        replace(snapshot.devices[0].properties, "compute.capability"_key, QString("10.0"));
        snapshot.benchmarks.removeIf([](const BenchmarkResult& each) { return each.id == "matrix.fp64"; });
        resultIn(snapshot, "matrix.fp16").outcome->instruction = "mma.sync m16n8k16";
        slowDown(snapshot, "matrix.fp16", 0.5);
        deriveAgain(snapshot);
        const BenchmarkResult result = resultIn(snapshot, "matrix.fp16");
        QVERIFY(result.isLegacy && !result.peak && !result.verdict());
        VERIFY_CONTAINS(result.verdictNotes.join(u' '), "legacy instruction");

        for (const Curve& curve : rooflinePlot(resultSets({}, snapshot.benchmarks)).curves)
            QVERIFY(curve.name != "Tensor Core FP16");
        const QTemporaryDir folder;
        writeFile(folder.filePath("b200.json"), writeSnapshot(snapshot));
        const QString table
            = runCli({"compare", "0", "1", "--from", folder.filePath("b200.json"), "--from", "example:h100"}).out;
        QVERIFY2(table.contains(QRegularExpression("Tensor Core FP16 +not available")), qPrintable(table));
    }

    void aStoredSnapshotsPeaksAreDerivedAgain()
    {
        // As the first release wrote an RTX 4090, with its peak at NVML's maximum clock.
        const QByteArray stored = readFile(sourcePath("tests/data/snapshot-v1-rtx4090.json"));
        const Snapshot read = importSnapshot(stored).value();
        QCOMPARE(parseSnapshot(stored)->devices[0].properties.number("compute.peak_fp32"_key).value(), 101744.64e9);
        QCOMPARE(read.devices[0].properties.number("compute.peak_fp32"_key).value(), 82575.36e9);
        QCOMPARE(read.devices[0].properties.number("matrix.peak_fp16"_key).value(), 165150.72e9);
        QCOMPARE(read.benchmarks[0].peak.value(), 128 * 256 * 2730e6);
        QVERIFY(read.benchmarks[0].verdict() == Verdict::Normal);
        QCOMPARE(importSnapshot(writeSnapshot(read)).value(), read);
    }

    void whatALaterReleaseKnowsIsKept()
    {
        Snapshot later = example();
        replace(later.devices[0].properties, "compute.capability"_key, QString("19.0"));
        QCOMPARE(importSnapshot(writeSnapshot(later)).value(), later);
    }
};

DIESHOT_TEST(VerdictsTest)
#include "verdicts_test.moc"
