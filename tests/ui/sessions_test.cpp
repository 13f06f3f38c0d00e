#include "tests/support/lab_scans.h"
#include "tests/ui/session.h"
#include "ui/shell/detail_pane.h"

using namespace dieshot;
using namespace dieshot::test;

namespace {

/// A live machine that is not this one. Its one card has the same id as this machine's first.
class OtherMachine : public Machine
{
public:
    void refresh(bool /*deep*/) override
    {
        m_snapshot = scanOf("ws07", 1, {nvidiaCard(7, 1, {{"cuda.index"_key, 0}})});
        Q_EMIT changed();
        Q_EMIT probed();
    }
    bool isProbing() const override { return false; }
    const Snapshot& snapshot() const override { return m_snapshot; }

    void setSampleInterval(std::chrono::milliseconds /*interval*/) override {}
    void sampleNow() override
    {
        Q_EMIT sampled(1000);
        Q_EMIT changed();
    }
    void setWantedReadings(WantedReadings wanted) override { wantsExpensiveReadings = wanted.expensive; }

    std::expected<void, QString> startBenchmarks(const QStringList& deviceIds,
                                                 const BenchmarkOptions& /*options*/) override
    {
        const Measurement measurement{.value = 123e9, .samples = {123e9}, .verified = true};
        Q_EMIT measured({.device = deviceIds.first(), .id = "memory.read", .via = "cuda", .outcome = measurement});
        return {};
    }
    void cancelBenchmarks() override {}
    bool isBenchmarking() const override { return false; }

    void tryLimits(const Device& device, const LimitRequests& /*requests*/, bool /*force*/) override
    {
        Q_EMIT limitsTried(device.id, QList{LimitFinding{ContextLimit::Stack, 7 * units::kibi}});
    }
    bool isTryingLimits() const override { return false; }

    bool wantsExpensiveReadings = false;

private:
    Snapshot m_snapshot;
};

} // namespace

/// With a second live machine open, each page acts on the machine that is selected.
class SessionsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void pagesTakeTheSessionOfTheSelection()
    {
        const FakeMachine machine;
        Session session(machine);
        QVERIFY(session.becomesReady());
        auto owned = std::make_unique<OtherMachine>();
        OtherMachine* other = owned.get();
        const Selection otherCard{session.workspace().add("ws07", std::move(owned)), firstCard.deviceId};
        other->refresh(false);

        session.window().select(otherCard);
        QVERIFY(session.window().details().showPage("benchmarks"));
        session.click("Run benchmarks");
        QTRY_COMPARE(session.rows("Benchmark results").value(0), "Memory read 123 GB/s");
        QVERIFY(session.window().details().showPage("limits"));
        session.click("Query limits");
        QTRY_COMPARE(session.rows("Context limits").value(0), "Stack per thread 7 KiB");
        QVERIFY(session.window().details().showPage("monitor"));
        QVERIFY(other->wantsExpensiveReadings);
        QTRY_COMPARE(session.workspace().document(otherCard.document)->session->monitoring().history().latest(),
                     1000.0);

        session.window().select(firstCard);
        QVERIFY(!other->wantsExpensiveReadings);
        MachineSession& thisMachine = session.workspace().thisMachine();
        QVERIFY(thisMachine.snapshot().benchmarks.isEmpty() && thisMachine.limitsOf(firstCard.deviceId)->isEmpty());
        QCOMPARE(machine.calls().filter("Ctx"), QStringList());
    }
};

DIESHOT_TEST(SessionsTest)
#include "sessions_test.moc"
