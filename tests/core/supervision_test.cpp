#include "core/machine/local_machine.h"
#include "core/probe/merge.h"
#include "tests/support/fake_machine.h"
#include "tests/support/testing.h"

#include <QProcess>

#include <QSignalSpy>
#include <csignal>

using namespace dieshot;
using namespace dieshot::test;
using namespace std::chrono_literals;

/// Drivers that hang, crash or lose a card.
class SupervisionTest : public QObject
{
    Q_OBJECT

    static bool isWhole(const Device& card)
    {
        return shown(card, "status"_key) == "ok" && shown(card, "temperature.core"_key) == "35 °C"
            && shown(card, "cache.l2"_key) == "60 MiB";
    }

    static Device cardOf(const LocalMachine& live, int index) { return live.snapshot().devices.value(index); }

    static void awaitProbe(LocalMachine& live)
    {
        live.refresh(false);
        QTRY_VERIFY_WITH_TIMEOUT(!live.isProbing(), 20000);
    }

private Q_SLOTS:
    void aSickCardCostsOnlyItsOwnData_data()
    {
        QTest::addColumn<int>("sick");
        QTest::addColumn<QString>("call");
        QTest::addColumn<QJsonObject>("reply");
        QTest::addColumn<QString>("state");
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("cause");
        QTest::newRow("first hangs unnamed") << 0 << "nvmlDeviceGetHandle" << act("hang") << "timeout" << "unresponsive"
                                             << "nvmlDeviceGetHandleByIndex_v2 gave no answer for 1.5 s";
        QTest::newRow("middle hangs later") << 1 << "nvmlDeviceGetPowerUsage" << act("hang") << "timeout"
                                            << "unresponsive" << "nvmlDeviceGetPowerUsage gave no answer";
        QTest::newRow("first crashes") << 0 << "nvmlDeviceGetVbiosVersion" << act("crash") << "crashed"
                                       << "unresponsive" << "died of SIGSEGV in nvmlDeviceGetVbiosVersion";
        QTest::newRow("last aborts") << 2 << "nvmlDeviceGetHandle" << act("abort") << "crashed" << "unresponsive"
                                     << "SIGABRT in nvmlDeviceGetHandleByIndex_v2; its last output: assertion failed";
        QTest::newRow("first is lost") << 0 << "nvmlDeviceGetHandle" << error(15) << "ok" << "lost"
                                       << "NVML_ERROR_GPU_IS_LOST";
        QTest::newRow("first is lost, unknown error")
            << 0 << "nvmlDeviceGetHandle" << error(999) << "ok" << "lost" << "NVML_ERROR_UNKNOWN";
        QTest::newRow("lost after its handle")
            << 1 << "nvmlDeviceGetPowerUsage" << error(15) << "ok" << "lost" << "fallen off the bus";
    }

    void aSickCardCostsOnlyItsOwnData()
    {
        QFETCH(int, sick);
        QFETCH(QString, call);
        QFETCH(QJsonObject, reply);
        QFETCH(QString, state);
        QFETCH(QString, status);
        QFETCH(QString, cause);
        FakeMachine machine(3);
        machine.reply(sick, call, reply);
        machine.set(QString("cards/%1/cuda/unlisted").arg(sick), status == "lost");

        const Outcome run = machine.cli({"snapshot", "--timeout", "1.5"});
        const Snapshot snapshot = run.snapshot();
        QCOMPARE(run.status, 0);
        QCOMPARE(snapshot.devices.size(), 4);
        QCOMPARE(nameOf(snapshot.backend("nvml")->state), state);
        QCOMPARE(snapshot.backend("cuda")->state, BackendState::Ok);
        QCOMPARE(shown(snapshot.devices[sick], "status"_key), status);
        QCOMPARE(shown(snapshot.devices[sick], "power.draw"_key), "failed");
        VERIFY_CONTAINS(detailOf(snapshot.devices[sick], "status"_key), cause);
        for (int card = 0; card < 3; ++card)
            QCOMPARE(isWhole(snapshot.devices[card]), card != sick);
        QVERIFY(std::ranges::none_of(machine.callers(), isAlive));
    }

    void cudaCrashingOnTheFirstCardKeepsTheRest()
    {
        FakeMachine machine(2);
        machine.reply(0, "cuDeviceGetAttribute", act("crash"));
        const Snapshot snapshot = machine.snapshot();
        QCOMPARE(snapshot.backend("cuda")->state, BackendState::Crashed);
        QCOMPARE(snapshot.devices.size(), 3);
        QCOMPARE(shown(snapshot.devices[0], "temperature.core"_key), "35 °C");
        QCOMPARE(shown(snapshot.devices[0], "cache.l2"_key), "failed");
        QVERIFY(isWhole(snapshot.devices[1]));
    }

    void aLibraryThatAbortsAtTheStartLeavesSysfs()
    {
        FakeMachine machine;
        machine.set("nvml/calls/nvmlInit_v2", act("abort"));
        machine.set("cuda/calls/cuInit", act("hang"));
        const Snapshot snapshot = machine.snapshot({"--timeout", "1.5"});
        QCOMPARE(snapshot.backend("nvml")->state, BackendState::Crashed);
        QCOMPARE(snapshot.backend("cuda")->state, BackendState::Timeout);
        QCOMPARE(shown(snapshot.devices[0], "pci.device_id"_key), "2335");
        QCOMPARE(shown(snapshot.devices[0], "status"_key), "unreachable");
    }

    void lostCardsKeepTheirRows_data()
    {
        QTest::addColumn<int>("stillOnBus");
        QTest::newRow("both still on the bus") << 2;
        QTest::newRow("one gone from the bus") << 1;
        QTest::newRow("both gone from the bus") << 0;
    }

    void lostCardsKeepTheirRows()
    {
        QFETCH(int, stillOnBus);
        FakeMachine machine(3);
        for (int card = 0; card < 2; ++card) {
            machine.reply(card, "nvml*", error(15));
            machine.set(QString("cards/%1/cuda/unlisted").arg(card), true);
            if (card >= stillOnBus)
                machine.removeFromBus(QString("0000:0%1:00.0").arg(card + 1));
        }
        const Snapshot snapshot = machine.snapshot();
        QStringList statuses;
        for (const Device* gpu : snapshot.devicesOf(DeviceKind::Gpu))
            statuses << shown(*gpu, "status"_key);
        statuses.sort();
        QCOMPARE(statuses, QStringList({"lost", "lost", "ok"}));
        QVERIFY(isWhole(*snapshot.device("0000:03:00.0")));
    }

    void chatterCannotPassForAMessage()
    {
        FakeMachine machine;
        machine.set("cards/0/nvml/calls/nvmlDeviceGetName/act", "chatter");
        QVERIFY(isWhole(machine.snapshot().devices[0]));
    }

    void noWorkerOutlivesItsParent_data()
    {
        QTest::addColumn<int>("signal");
        QTest::newRow("SIGKILL") << SIGKILL;
        QTest::newRow("SIGTERM") << SIGTERM;
    }

    void noWorkerOutlivesItsParent()
    {
        QFETCH(int, signal);
        FakeMachine machine;
        machine.set("nvml/calls/nvmlInit_v2", act("hang"));
        machine.set("cuda/calls/cuInit", act("hang"));
        QProcess parent;
        parent.start(cliPath(), machine.pointedHere({"snapshot", "--timeout", "600"}));
        QTRY_COMPARE(machine.callers().size(), 2);
        QVERIFY(std::ranges::all_of(machine.callers(), isAlive));
        ::kill(static_cast<pid_t>(parent.processId()), signal);
        QVERIFY(parent.waitForFinished());
        QTRY_VERIFY(std::ranges::none_of(machine.callers(), isAlive));
    }

    void aMissingWorkerProgramIsData()
    {
        LocalMachine live({.backends = {"host"}, .workers = {.program = "/nonexistent/dieshot-cli"}});
        awaitProbe(live);
        QCOMPARE(live.snapshot().backends.value(0).state, BackendState::Failed);
        VERIFY_CONTAINS(live.snapshot().backends.value(0).detail, "/nonexistent/dieshot-cli could not start");
    }

    void refusesMessagesThatItCannotTrust()
    {
        VERIFY_CONTAINS(protocol::decodeAnswer(R"({"protocol": 99, "type": "done"})").error(), "different releases");
        VERIFY_CONTAINS(protocol::decodeAnswer("WARNING").error(), "not a JSON object");
        VERIFY_CONTAINS(protocol::decodeRequest(R"({"protocol": 2, "type": "read", "ordinal": -1})").error(),
                        "out of range");
    }

    void mergingIgnoresTheOrderOfAnswers()
    {
        const auto view = [](const QString& backend, const QMap<Key, QString>& texts) {
            Device device{.id = protocol::cardId};
            for (const auto& [key, text] : texts.asKeyValueRange())
                Recorder(device.properties, backend).value(key, text);
            return BackendFindings{{backend}, {{0, {{device}}}}};
        };
        QList<BackendFindings> findings{
            view("cuda", {{"uuid"_key, "GPU-1"}, {"name"_key, "from cuda"}}),
            view("nvml", {{"uuid"_key, "GPU-1"}, {"pci.address"_key, "0000:01:00.0"}, {"name"_key, "from nvml"}}),
            view("pci", {{"pci.address"_key, "0000:01:00.0"}})};
        const Snapshot first = mergeFindings(findings);
        QCOMPARE(first.devices.size(), 1);
        QCOMPARE(first.devices[0].displayName(), "from nvml");
        while (std::ranges::next_permutation(findings, {}, [](const BackendFindings& each) {
                   return each.status.name;
               }).found)
            QVERIFY(mergeFindings(findings) == first);
    }

    void aWedgedCardGoesStaleEarlyAndIsAskedOnlyOnce()
    {
        FakeMachine machine(2);
        ProbeOptions options = machine.options();
        options.workers = {.timeout = 600s, .patience = 500ms};
        {
            LocalMachine live(options, 100ms);
            awaitProbe(live);
            machine.reply(0, "nvmlDeviceGetMemoryInfo_v2", act("hang"));
            QTRY_COMPARE(shown(cardOf(live, 0), "status"_key), "unresponsive");
            QCOMPARE(shown(cardOf(live, 0), "temperature.core"_key), "failed");
            QCOMPARE(shown(cardOf(live, 0), "serial"_key), "1650000000200");

            const qsizetype callsWhenWedged = machine.calls(0).size();
            for (const int gibibytes : {10, 20}) {
                machine.reply(1, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(gibibytes));
                QTRY_COMPARE(shown(cardOf(live, 1), "memory.used"_key), QString("%1 GiB").arg(gibibytes));
            }
            QCOMPARE(machine.calls(0).size(), callsWhenWedged);
        }
        QTRY_VERIFY(std::ranges::none_of(machine.callers(), isAlive));
    }

    void aSlowAnswerIsWaitedFor()
    {
        FakeMachine machine;
        machine.set("cards/0/nvml/calls/nvmlDeviceGetSerial/sleep_ms", 600);
        ProbeOptions options = machine.options();
        options.workers.patience = 100ms;
        LocalMachine live(options);
        awaitProbe(live);
        QCOMPARE(live.snapshot().backend("nvml")->state, BackendState::Ok);
        QTRY_VERIFY(isWhole(cardOf(live, 0)));
    }

    void aCrashedBackendRestartsWithBackOff()
    {
        FakeMachine machine;
        LocalMachine live(machine.options(), 50ms);
        awaitProbe(live);
        machine.reply(0, "nvmlDeviceGetPowerUsage", act("crash"));
        QTRY_COMPARE(live.snapshot().backend("nvml")->state, BackendState::Crashed);
        QElapsedTimer sinceCrash;
        sinceCrash.start();
        QTest::qWait(500);
        QVERIFY(machine.calls().count("nvmlInit_v2") <= 2 + sinceCrash.elapsed() / 1000); // Not one per sample.

        machine.reply(0, "nvmlDeviceGetPowerUsage", value(100000));
        QTRY_VERIFY_WITH_TIMEOUT(isWhole(cardOf(live, 0)), 15000);
        QCOMPARE(live.snapshot().backend("nvml")->state, BackendState::Ok);
    }

    void cardsThatComeBackNamelessStayTheSameCards()
    {
        FakeMachine machine(2);
        ProbeOptions options = machine.options();
        options.backends = {"pci", "nvml"};
        LocalMachine live(options, 50ms);
        awaitProbe(live);
        const auto bothReply = [&](const QJsonObject& reply) {
            machine.reply(0, "nvml*", reply);
            machine.reply(1, "nvml*", reply);
        };
        const auto bothAre = [&](DeviceStatus status) {
            return cardOf(live, 0).status() == status && cardOf(live, 1).status() == status;
        };
        bothReply(act("crash"));
        QTRY_VERIFY_WITH_TIMEOUT(bothAre(DeviceStatus::Unresponsive), 15000);
        bothReply(act("nothing")); // They give a handle, and support no question.
        QTRY_VERIFY_WITH_TIMEOUT(bothAre(DeviceStatus::Ok), 15000);
        QCOMPARE(live.snapshot().devices.size(), 2);
        bothReply({});
        QTRY_COMPARE(shown(cardOf(live, 1), "serial"_key), "1650000000201");
    }

    void aCardThatFallsAsleepIsLeftAlone()
    {
        const FakeMachine machine;
        LocalMachine live(machine.options(), 50ms);
        awaitProbe(live);
        machine.writePciFile("0000:01:00.0", "power/runtime_status", "suspended");
        QTRY_COMPARE(shown(cardOf(live, 0), "temperature.core"_key), "asleep");
        const qsizetype callsWhenAsleep = machine.calls().size();
        QTest::qWait(300);
        QCOMPARE(machine.calls().size(), callsWhenAsleep);
        machine.writePciFile("0000:01:00.0", "power/runtime_status", "active");
        QTRY_VERIFY(isWhole(cardOf(live, 0)));
    }

    void aSlowCardBlanksNeitherItselfNorItsNeighbours()
    {
        FakeMachine machine(2);
        LocalMachine live(machine.options());
        awaitProbe(live);
        machine.set("cards/0/nvml/calls/nvmlDeviceGetPowerUsage/sleep_ms", 850); // Past each sample's deadline.
        for (const int gibibytes : {10, 20}) {
            for (const int card : {0, 1})
                machine.reply(card, "nvmlDeviceGetMemoryInfo_v2", memoryInUse(gibibytes));
            for (const int card : {0, 1})
                QTRY_COMPARE_WITH_TIMEOUT(shown(cardOf(live, card), "memory.used"_key),
                                          QString("%1 GiB").arg(gibibytes), 15000);
        }
    }

    void aStallAfterACardsReportDoesNotEraseIt()
    {
        FindingsLedger ledger("nvml");
        Device card{.id = protocol::cardId};
        recordStatus(Recorder(card.properties, "nvml"), DeviceStatus::Ok);
        Recorder(card.properties, "nvml").value("temperature.core"_key, 35);
        card.processes << Process{7, {}};
        Recorder(card.properties, "nvml").value("processes.count"_key, 1);
        ledger.add(0, {{card}});
        ledger.markUnresponsive(0, "NVIDIA", "a slice is slow");
        ledger.complete(0);
        QVERIFY(ledger.cards()[0].devices == QList{card});
    }

    void cardsAreCountedAnewWhenOneLeavesTheList()
    {
        FakeMachine machine(3);
        machine.reply(0, "cuDeviceGetAttribute", act("hang"));
        Prober prober({.backends = {"cuda"}, .sysfs = machine.sysfs(), .workers = {.timeout = 600s}},
                      Prober::Mode::Once);
        prober.start();
        QTRY_VERIFY(machine.calls(0).contains("cuDeviceGetAttribute"));
        machine.set("cards/0/cuda/unlisted", true);
        ::kill(static_cast<pid_t>(machine.callers().values().first()), SIGKILL);
        QTRY_VERIFY(prober.hasFinished());
        const Snapshot snapshot = prober.snapshot();
        QCOMPARE(snapshot.backend("cuda")->state, BackendState::Crashed);
        QStringList seen;
        for (const Device& card : snapshot.devices)
            seen << shown(card, "status"_key);
        QCOMPARE(seen, QStringList({"unresponsive", "ok", "ok"}));
    }

    void namelessCardsDoNotBorrowEachOthersCause()
    {
        FakeMachine machine(2);
        machine.reply(0, "nvmlDeviceGetHandle", error(15));
        machine.reply(1, "nvmlDeviceGetHandle", error(4));
        const Device card = machine.snapshot({"--backends", "pci,nvml"}).devices[1];
        QCOMPARE(shown(card, "status"_key), "unreachable");
        VERIFY_CONTAINS(detailOf(card, "status"_key), "GPU_IS_LOST");
        VERIFY_CONTAINS(detailOf(card, "status"_key), "NO_PERMISSION");
    }

    void aCardThatWakesUpIsReadWholeAndItsSettingsStayCurrent()
    {
        FakeMachine machine;
        machine.writePciFile("0000:01:00.0", "power/runtime_status", "suspended");
        LocalMachine live(machine.options(), 100ms);
        awaitProbe(live);
        machine.writePciFile("0000:01:00.0", "power/runtime_status", "active");
        QTRY_VERIFY(isWhole(cardOf(live, 0)));
        machine.reply(0, "nvmlDeviceGetEccMode", value(QJsonArray{1, 0}));
        QTRY_COMPARE(shown(cardOf(live, 0), "ecc.pending"_key), "no");
    }

    void aSleepingCardCausesNoRefresh()
    {
        FakeMachine machine(2);
        machine.writePciFile("0000:01:00.0", "power/runtime_status", "suspended");
        LocalMachine live({.backends = {"nvml", "cuda"}, .sysfs = machine.sysfs()}, 50ms);
        awaitProbe(live);
        const QSignalSpy probes(&live, &LocalMachine::probed);
        QTRY_VERIFY(machine.calls(1).count("nvmlDeviceGetPowerUsage") > 6);
        QVERIFY(probes.isEmpty() && !live.isProbing());
        QCOMPARE(shown(cardOf(live, 1), "cache.l2"_key), "asleep");
    }
};

DIESHOT_TEST(SupervisionTest)
#include "supervision_test.moc"
