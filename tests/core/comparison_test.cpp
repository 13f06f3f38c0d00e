#include "core/cards/condition.h"
#include "core/health/doctor.h"
#include "core/importers/examples.h"
#include "core/model/redact.h"
#include "core/monitor/opening.h"
#include "core/present/badges.h"
#include "core/present/comparison_formats.h"
#include "core/report/report_scope.h"
#include "tests/support/fake_machine.h"
#include "tests/support/other_vendors.h"
#include "tests/support/testing.h"

#include <QJsonDocument>

using namespace dieshot;
using namespace dieshot::test;

class ComparisonTest : public QObject
{
    Q_OBJECT

    static ComparedItem example(const QString& name)
    {
        const Snapshot snapshot = snapshotIn("example:" + name);
        return comparedItem(snapshot, snapshot.devices.first().id, name);
    }

    static Recorder recorderOf(ComparedItem& card, const QString& source = "nvml")
    {
        return {card.snapshot.devices.first().properties, source};
    }

    static QStringList keysOf(const Comparison& comparison)
    {
        QStringList keys;
        for (const ComparisonRow& row : comparison.rows)
            keys << row.info.key;
        return keys;
    }

    /// The last column's.
    static QString cellOf(const Comparison& comparison, const Key& key)
    {
        const ComparisonRow row = comparison.rows.at(keysOf(comparison).indexOf(key));
        return (valueText(row, row.cells.last()) + u' ' + standingText(row.cells.last())).trimmed();
    }

private Q_SLOTS:
    void theExamplesAreRedactedMarkedAndMeasured()
    {
        QCOMPARE(examplePaths(), QStringList({"example:h100", "example:h200"}));
        for (const QString& path : examplePaths()) {
            const Snapshot snapshot = snapshotIn(path);
            QVERIFY(snapshot.isExample() && redacted(snapshot) == snapshot);
            QCOMPARE(std::ranges::count_if(snapshot.benchmarks, &BenchmarkResult::isTrustworthy),
                     benchmarkIds().size() - 1); // No peer.
        }
        VERIFY_CONTAINS(openFile("example:a100").error(), "there are example:h100, example:h200");
    }

    void numbersGetRatiosAndADirection()
    {
        const Comparison all = compare({example("h100"), example("h200")}).value();
        QCOMPARE(cellOf(all, "memory.total"_key), "140.40 GiB ▲ 1.76×");
        QVERIFY(cellOf(all, "benchmark.memory.read").endsWith(u"▲ 1.44×"));
        QVERIFY(cellOf(all, "benchmark.latency.ladder").endsWith(u"▲ 1.03× lower"));
        QCOMPARE(cellOf(all, "compute.units"_key), "132");
        QVERIFY(!keysOf(all.differences()).contains("benchmark.compute.fp32")); // Within its noise.
        QVERIFY(std::ranges::none_of(all.rows, &ComparisonRow::leads));
        QCOMPARE(cellOf(compare({example("h200"), example("h100")}).value(), "memory.total"_key), "79.65 GiB ▼ 0.57×");
        QCOMPARE(cellOf(compare({example("h100"), example("h200")}, 1).value(), "memory.total"_key), "140.40 GiB");
    }

    void liveReadingsAndOtherSourcesAreNoDifference()
    {
        ComparedItem twin = example("h100");
        recorderOf(twin).value("temperature.core"_key, 70);
        recorderOf(twin).value("power.energy"_key, 5);
        recorderOf(twin).value("pcie.generation"_key, 1); // While idle.
        recorderOf(twin).value("throttle.reasons"_key, QStringList{"idle"});
        recorderOf(twin).missing("memory.total"_key, {Absence::Denied, "as in a container"}); // CUDA still tells it.
        recorderOf(twin).missing("fan.speed"_key, {Absence::Failed, "another reason"});
        QCOMPARE(keysOf(compare({example("h100"), twin})->differences()), QStringList());
    }

    void twinsLeadWithWhatMayExplainTheirSpeed()
    {
        ComparedItem slow = example("h100");
        recorderOf(slow).value("part_number"_key, QString("other"));
        recorderOf(slow).value("power.limit"_key, 350);
        recorderOf(slow).value("pcie.width"_key, 8);
        recorderOf(slow).value("vbios.version"_key, QString("96.00.00"));
        recorderOf(slow).value("throttle.reasons"_key, QStringList{"hardware thermal slowdown"});
        slow.snapshot.benchmarks[0].outcome->value /= 2;
        slow.snapshot.benchmarks[1].outcome->verified = false;
        Recorder(slow.snapshot.benchmarks[0].outcome->conditions, "nvml")
            .value("throttle.reasons"_key, QStringList{"power cap"});
        const Comparison shown = compare({example("h100"), slow})->differences();
        QCOMPARE(keysOf(shown),
                 QStringList({"benchmark.throttled", "vbios.version", "throttle.reasons", "power.limit", "pcie.width",
                              "benchmark.memory.read", "benchmark.memory.write", "part_number"}));
        QVERIFY(shown.rows[4].leads && !shown.rows[4].differs && !shown.rows[5].leads);
        QCOMPARE(cellOf(shown, "benchmark.memory.write"), "failed");
        QCOMPARE(keysOf(shown.matching("THERMAL")), QStringList{"throttle.reasons"});
        QCOMPARE(shown.matching("zzz").differences().whyEmpty, "No row matches \"zzz\".");
    }

    void vendorsOwnUnitsGetNoRatio()
    {
        FakeMachine machine;
        addRadeon(machine);
        const Snapshot snapshot = machine.snapshot({"--backends", "pci,nvml,cuda,amdgpu"});
        const Comparison all
            = compare({comparedItem(snapshot, "0000:01:00.0", "a"), comparedItem(snapshot, radeon, "a")}).value();
        QCOMPARE(all.columns[1].origin, "GPU 1 of a");
        QCOMPARE(cellOf(all, "compute.units"_key), "96");
        QCOMPARE(cellOf(all, "compute.capability"_key), "not available");
        VERIFY_CONTAINS(QString::fromUtf8(comparisonAsText(all)), ") No available backend reports this");
    }

    void takesTwoToSixteenOfOneKind()
    {
        ComparedItem host = example("h100");
        host.deviceId.clear();
        VERIFY_CONTAINS(compare({host}).error(), "from 2 to 16");
        VERIFY_CONTAINS(compare(QList<ComparedItem>(17, host)).error(), "not 17");
        VERIFY_CONTAINS(compare({host, example("h100")}).error(), "not both");
        QVERIFY(compare(QList<ComparedItem>(16, host)));

        ComparedItem other = host;
        other.snapshot.environment.insert("CUDA_VISIBLE_DEVICES", "1");
        std::ranges::find(other.snapshot.stack, QString("cuBLAS"), &Software::name)->copies.clear();
        recorderOf(other).value("driver.version"_key, QString("550.54"));
        const Comparison shown = compare({host, other})->differences();
        QCOMPARE(keysOf(shown),
                 QStringList({"gpus.driver.version", "stack.cuBLAS", "environment.CUDA_VISIBLE_DEVICES"}));
        QCOMPARE(cellOf(shown, "stack.cuBLAS"), "not installed");
    }

    void textStaysTextInEveryForm()
    {
        ComparedItem hostile = example("h200");
        recorderOf(hostile).value("name"_key, QString("=cmd|<img src=x>,\x1b[2J"));
        const Comparison shown = compare({example("h100"), hostile})->differences();
        QVERIFY(!comparisonAsText(shown).contains('\x1b'));
        VERIFY_CONTAINS(QString::fromUtf8(comparisonAsMarkdown(shown)), "=cmd\\|\\<img src=x\\>");
        const QString csv = QString::fromUtf8(comparisonAsCsv(shown));
        VERIFY_CONTAINS(csv, "NVIDIA H100 80GB HBM3,\"'=cmd|");
        VERIFY_CONTAINS(csv, "Key specifications,memory.total,Total memory,B,true,85520809984,150754820096\n");
        const QByteArray html = htmlReport(
            {.machines = checkupsOf(inventory::ReportScope::of(shown.columns, false), {}), .comparison = shown});
        QVERIFY(!html.contains("<img") && html.contains("&lt;img src=x&gt;") && html.contains("class=\"meter\""));
        const Outcome tidy = runProgram(
            "tidy", {"-quiet", "-errors", "-utf8"},
            runCli({"compare", "--from", "example:h100", "--from", "example:h200", "--format", "html"}).bytes);
        QVERIFY2(tidy.status == 0, qPrintable(tidy.err));
    }

    void theCommandGivesTheSameRows()
    {
        const QJsonDocument json = QJsonDocument::fromJson(
            runCli({"compare", "--from", "example:h100", "--from", "example:h200", "--json"}).bytes);
        QStringList keys;
        for (const auto& row : json["rows"].toArray())
            keys << row[u"key"].toString();
        QCOMPARE(keys, keysOf(compare({example("h100"), example("h200")})->differences()));
        QCOMPARE(json["columns"][1]["name"].toString(), "NVIDIA H200");
        QCOMPARE(json["rows"][keys.indexOf("memory.total")]["readings"][1]["value"].toInteger(), 150754820096);

        const FakeMachine machine;
        const Outcome alone = machine.cli({"compare"});
        QCOMPARE(alone.status, 2);
        VERIFY_CONTAINS(alone.err, "--live --from FILE");
        const QString text = machine
                                 .cli({"compare", "1", "0", "--live", "--from", "example:h100", "--all", "--filter",
                                       "constant memory"})
                                 .out.simplified();
        VERIFY_CONTAINS(
            text, "NVIDIA H100 80GB HBM3 NVIDIA H200 example:h100 this machine Memory Constant memory 64 KiB 64 KiB");
        VERIFY_CONTAINS(
            machine.cli({"compare", "--hosts", "--live", "--from", "example:h100", "--format", "markdown"}).out,
            "| Name | NVIDIA H200 | NVIDIA H100 80GB HBM3 |");
    }

    void badgesTellUseThrottlingAndErrors()
    {
        ComparedItem card = example("h100");
        const auto badges = [&] {
            QStringList texts;
            for (const Badge& badge : badgesOf(*card.device(), health::examine({card.snapshot}).first()))
                texts << badge.text + (badge.concern == Concern::Serious ? QString("!") : QString());
            return texts.join(" | ");
        };
        recorderOf(card).value("load.core"_key, 0);
        recorderOf(card).value("pcie.replays"_key, 0);
        QCOMPARE(badges(), "Idle | No new errors");
        card.snapshot.devices.first().processes = {{7, {}}, {8, {}}};
        Recorder(card.snapshot.devices.first().processes[1].properties, "nvml").value("process.memory"_key, 5);
        recorderOf(card).value("load.core"_key, 0.9);
        recorderOf(card).value("throttle.reasons"_key, QStringList{"application clocks", "power cap"});
        recorderOf(card).value("ecc.corrected"_key, 3);
        QCOMPARE(badges(), "Busy: pid 8 +1 | At its limit: power cap | Corrected ECC errors: 3");
        recorderOf(card).value("throttle.reasons"_key, QStringList{"power brake"});
        recorderOf(card).value("ecc.uncorrected"_key, 1);
        recordStatus(recorderOf(card), DeviceStatus::Lost);
        QCOMPARE(badges(), "Lost! | Busy: pid 8 +1 | Throttled: power brake! | Uncorrected ECC errors: 1 +1!");
    }
};

DIESHOT_TEST(ComparisonTest)
#include "comparison_test.moc"
