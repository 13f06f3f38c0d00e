#include "core/health/doctor.h"
#include "core/model/snapshot_format.h"
#include "core/model/stored_causes.h"
#include "core/present/badges.h"
#include "core/report/report_scope.h"
#include "tests/core/health_rule_cases.h"
#include "tests/support/lab_scans.h"
#include "tests/support/testing.h"

using namespace dieshot;
using namespace dieshot::health;
using namespace dieshot::test;

/// Every rule of `doctor`, on the machines of health_rule_cases.cpp.
class HealthRulesTest : public QObject
{
    Q_OBJECT

    const QList<RuleCase> m_cases = healthRuleCases();

private Q_SLOTS:
    void judges_data()
    {
        QTest::addColumn<qsizetype>("index");
        for (qsizetype i = 0; i < m_cases.size(); ++i)
            QTest::addRow("%lld: %s, line %u", i, qPrintable(m_cases[i].rule), m_cases[i].line) << i;
    }

    void judges()
    {
        QFETCH(qsizetype, index);
        const RuleCase& expected = m_cases[index];
        const Findings findings = expected.machine.examine();
        const auto finding = std::ranges::find(findings, expected.rule, &Finding::rule);
        const bool hasRun = finding != findings.end();
        QCOMPARE(hasRun, expected.severity.has_value());
        if (!hasRun)
            return;
        const QString said = finding->message + ". " + finding->advice;
        QVERIFY2(finding->severity == expected.severity, qPrintable(nameOf(finding->severity) + ": " + said));
        VERIFY_CONTAINS(said, expected.words);
        QVERIFY(!finding->message.isEmpty() && (!finding->isAlarm() || !finding->advice.isEmpty()));
    }

    void everyRuleIsTrippedMissedAndDocumented()
    {
        const QString manual = QString::fromUtf8(readFile(sourcePath("docs/doctor.md")));
        for (const QString& rule : ruleIds()) {
            const auto hasCase = [&](const auto& isWanted) {
                return std::ranges::any_of(
                    m_cases, [&](const RuleCase& each) { return each.rule == rule && isWanted(each.severity); });
            };
            QVERIFY2(hasCase([](std::optional<Severity> severity) { return severity == Severity::Ok; }),
                     qPrintable(rule));
            QVERIFY2(hasCase([](std::optional<Severity> severity) { return severity >= Severity::Info; }),
                     qPrintable(rule));
            QVERIFY2(manual.contains("| `" + rule + "` |"), qPrintable(rule));
        }
    }

    void onlyAnAlarmIsTitledWithItsProblem()
    {
        for (const Severity calm : {Severity::Ok, Severity::Skipped, Severity::Info})
            QCOMPARE(ruleTitle({"setup.bus", calm}), "PCI bus connection");
        QCOMPARE(ruleTitle({"setup.bus", Severity::Failure}), "The card is not responding");
        QCOMPARE(ruleTitle({"machine.vanished", Severity::Warning}), "A card is missing");
        QCOMPARE(ruleTitle({.rule = "power.limit", .severity = Severity::Info, .acknowledgement = {{"16 A"}}}),
                 "The power limit is below the default");
        QCOMPARE(ruleTitle({"setup.runtime", Severity::Failure}), "Compute runtime"); // Its failures differ too much.
    }

    void theFirstReleasesSentencesGiveTheirCauses_data()
    {
        QTest::addColumn<QString>("sentence");
        const auto add
            = [](Cause::Kind cause, const QString& sentence) { QTest::newRow(qPrintable(nameOf(cause))) << sentence; };
        add(Cause::Unspecified, "nvmlInit_v2: NVML_ERROR_DRIVER_NOT_LOADED (the kernel module is not loaded)");
        add(Cause::NotInstalled, "libcuda.so.1 is not installed");
        add(Cause::DoesNotLoad, "libcuda.so.1 does not load: file too short");
        add(Cause::StubLibrary, "/x/libcuda.so is the CUDA Toolkit's stub, not the driver's library");
        add(Cause::DriverMismatch, "Driver and library mismatch. nvmlInit_v2: NVML_ERROR_LIB_RM_VERSION_MISMATCH");
        add(Cause::CompatUnsupported, "cuInit: CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE");
        add(Cause::FabricNotReady, "cuInit: CUDA_ERROR_SYSTEM_NOT_READY");
        add(Cause::UnknownCudaError, "cuInit: CUDA_ERROR_UNKNOWN (the driver gives no cause)");
        add(Cause::InsufficientPower, "nvmlDeviceGetHandleByIndex_v2: NVML_ERROR_INSUFFICIENT_POWER");
        add(Cause::NoPermission, "nvmlInit_v2: NVML_ERROR_NO_PERMISSION");
        add(Cause::Withheld,
            "The driver does not list this card; a container or a job scheduler may be withholding it");
        add(Cause::HiddenByVariable, "hidden from CUDA by CUDA_VISIBLE_DEVICES=");
        add(Cause::NotListed, "hidden from HIP: it does not list this device");
        add(Cause::InUse, "In use by python (pid 42); force the run (--force) to go ahead anyway");
        add(Cause::OutOfMemory, "cuMemAlloc_v2: CUDA_ERROR_OUT_OF_MEMORY (too little memory is free)");
    }

    void theFirstReleasesSentencesGiveTheirCauses()
    {
        QFETCH(QString, sentence);
        Snapshot stored = TestMachine()
                              .status(DeviceStatus::Unreachable, sentence)
                              .cardLacks("cuda.index"_key, sentence)
                              .measured("memory.read", 1)
                              .brokeDown("memory.write")
                              .snapshot();
        stored.backends.first().detail = sentence;
        stored.benchmarks.first().warnings << "Measured while in use by python (pid 42)";
        stored.benchmarks.last().outcome.error().detail = sentence;

        const Snapshot read = parseSnapshot(writeSnapshot(stored)).value();
        const Device& card = read.devices.first();
        for (const Cause cause :
             {read.backends.first().cause, card.whySilent().cause, card.properties.find("cuda.index"_key)->cause(),
              read.benchmarks.last().outcome.error().cause})
            QCOMPARE(nameOf(cause.kind), QString::fromLatin1(QTest::currentDataTag()));
        QVERIFY(read.benchmarks.first().wasInUse);
    }

    void aStoredCauseWinsOverItsSentence()
    {
        const Cause cause(Cause::NoPermission, 4);
        const Snapshot stored
            = TestMachine().status(DeviceStatus::Unreachable, "It is not installed", cause).snapshot();
        QVERIFY(parseSnapshot(writeSnapshot(stored)).value().devices.first().whySilent().cause == cause);
    }

    void aBadgeIsColouredOnlyWhereDoctorRaisesAnAlarm()
    {
        const auto concernOver = [](const TestMachine& machine) {
            return badgesOf(machine.snapshot().devices.first(), machine.examine()).last().concern;
        };
        QCOMPARE(concernOver(TestMachine().card("ecc.uncorrected"_key, 0).card("ecc.corrected"_key, 3)), Concern::None);
        QCOMPARE(concernOver(TestMachine().card("remapped_rows.pending"_key, true)), Concern::Notable);
        QCOMPARE(concernOver(TestMachine().card("ecc.uncorrected"_key, 1)), Concern::Serious);
        QCOMPARE(concernOver(TestMachine().card("throttle.reasons"_key, QStringList{"power cap"})), Concern::None);
        QCOMPARE(concernOver(TestMachine().card("throttle.reasons"_key, QStringList{"power brake"})), Concern::Serious);
    }

    void whatIsNotKnownNeverPasses()
    {
        for (const QString& maker : QStringList{"NVIDIA", "AMD", "Intel"}) {
            Snapshot snapshot;
            snapshot.devices << Device{.id = "a"} << Device{.id = "b"};
            for (Device& device : snapshot.devices)
                Recorder(device.properties, "tool").value("vendor"_key, maker);
            for (const Finding& finding : examine({snapshot}).value(0))
                QVERIFY2(finding.severity == Severity::Skipped || finding.rule == "machine.cards",
                         qPrintable(finding.rule));
        }
    }

    void maskingDoesNotMakeACardItsOwnTwin()
    {
        const QList<Snapshot> twice(2,
                                    scanOf("ws07", 1, {nvidiaCard(0, 1, {{"vbios.version"_key, QString("95.01")}})}));
        const Findings findings = inventory::checkupsOf({.snapshots = twice, .isMasked = true}, {}).first().findings;
        QCOMPARE(std::ranges::find(findings, QString("twins.vbios"), &Finding::rule)->severity, Severity::Skipped);
    }

    void acrossALabOnlySpeedIsAWarning()
    {
        QList<Snapshot> lab;
        for (int host = 0; host < 3; ++host) {
            lab << scanOf(QString("ws%1").arg(host), 1,
                          {nvidiaCard(host, 1, {{"vbios.version"_key, QString(host == 0 ? "95.01" : "95.02")}})});
            for (const QString& id : QStringList{"memory.read", "transfer.to_host"})
                lab.last().benchmarks << BenchmarkResult{
                    .device = lab.last().devices[0].id,
                    .id = id,
                    .via = "cuda",
                    .outcome = Measurement{.value = host == 0 ? 50.0 : 100.0, .verified = true}};
        }
        QStringList found;
        for (const Finding& finding : examine(lab).value(0)) {
            if (finding.severity >= Severity::Info)
                found << finding.rule + u' ' + nameOf(finding.severity)
                        + (finding.message.contains(u"Transfer") ? QString("!") : QString());
        }
        QCOMPARE(found.join(", "), "twins.vbios info, twins.speed warning");
    }
};

DIESHOT_TEST(HealthRulesTest)
#include "health_rules_test.moc"
