#include "core/cards/bottleneck.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

using namespace dieshot;
using namespace dieshot::test;

class BottleneckTest : public QObject
{
    Q_OBJECT

    /// The shares are in percent: load, SMs, occupancy, tensor cores and memory. The traffic is in MiB/s.
    static SampleValues counted(const QList<double>& shares, double traffic = 0, const SampleValues& more = {})
    {
        SampleValues readings{{"pcie.received"_key, traffic * units::mebi}, {"pcie.peak_bandwidth"_key, 63e9}};
        const QList<Key> keys{"load.core"_key, "activity.units"_key, "activity.occupancy"_key, "activity.matrix"_key,
                              "activity.memory"_key};
        for (qsizetype i = 0; i < shares.size(); ++i)
            readings.insert(keys[i], shares[i] / 100);
        readings.insert(more);
        return readings;
    }

    static SampleValues uncounted(double load, double memoryLoad, double watts, double traffic = 0)
    {
        return counted({load}, traffic,
                       {{"load.memory"_key, memoryLoad / 100}, {"power.draw"_key, watts}, {"power.limit"_key, 450}});
    }

    /// The card after each of these samples, which are a second apart.
    static QList<Device> watched(const QList<Snapshot>& samples)
    {
        BottleneckWatch watch;
        QList<Device> cards;
        for (Snapshot sample : samples) {
            watch.take(sample, static_cast<double>(cards.size()));
            watch.addTo(sample);
            cards << sample.devices.first();
        }
        return cards;
    }

    static Snapshot running(const SampleValues& readings)
    {
        return sampleOf(readings, {jobOf(7, "train.py", "alice")});
    }

    static QString verdictsOn(const QList<Snapshot>& samples)
    {
        QStringList verdicts;
        for (const Device& card : watched(samples))
            verdicts << card.properties.text("activity.limit"_key).value_or("-");
        return verdicts.join(u' ');
    }

private Q_SLOTS:
    /// These are measured on an H100.
    void sixMeasuredJobsGetTheirLines()
    {
        const auto line = [](const SampleValues& readings) {
            const Device card = watched({running(readings)}).first();
            return QString(shown(card, "activity.limit"_key) + ": " + detailOf(card, "activity.limit"_key));
        };
        QCOMPARE(line(counted({0, 0, 0, 0, 0})), "idle: Idle: no program is giving it work.");
        QCOMPARE(line(counted({100, 96.6, 14.3, 93.8, 22.9})),
                 "compute: Limited by compute: the Tensor Cores are active 94% of the time.");
        QCOMPARE(line(counted({100, 99.7, 84.8, 0, 90.2})),
                 "memory: Limited by memory bandwidth: 90% of it is in use.");
        QCOMPARE(line(counted({100, 0.8, 0, 0, 0})),
                 "parallelism: Too little parallel work: only 0.8% of the SMs are active.");
        QCOMPARE(line(counted({100, 0, 0, 0, 1.6}, 55349)),
                 "transfer: Limited by transfers: PCIe carries 58.04 GB/s, which is 92% of its bandwidth.");
        QCOMPARE(line(counted({11, 9.3, 1.4, 9.0, 3.2})),
                 "host: Waiting for the host: the card has work only 11% of the time.");
    }

    void otherJobsGetTheirLimitOrNone()
    {
        const auto on = [](const SampleValues& readings) { return verdictsOn({running(readings)}); };
        QCOMPARE(on(counted({100, 98, 25, 0, 8}, 0, {{"activity.fp32"_key, 0.8}})), "compute");
        QCOMPARE(on(counted({45, 0, 0, 0, 0.3}, 11'000)), "transfer"); // Copies from pageable memory.
        QCOMPARE(on(counted({100, 90, 14, 85, 22}, 45'000)), "compute"); // Copies that overlap its work.
        QCOMPARE(on(counted({100, 18, 5, 0, 20}, 0,
                            {{"nvlink.sent"_key, 380e9},
                             {"nvlink.speed"_key, 25e9},
                             {"nvlink.peers"_key, QStringList(18, "switch")}})),
                 "transfer");
        QCOMPARE(on(counted({100, 95, 6, 0, 4})), "parallelism");
        QCOMPARE(on(counted({100, 99, 90, 0, 4})), "-");
        QCOMPARE(on({{"activity.engine"_key, 1}, {"activity.units"_key, 0.9}, {"activity.matrix"_key, 0.8}}),
                 "compute"); // A MIG slice.
        // The load is that of the last second, and the counters are means since the last sample.
        QCOMPARE(on(counted({100, 28, 5, 25, 6}, 0, {{"activity.engine"_key, 0.3}})), "host");
        QCOMPARE(on(counted({100, 0, 0, 0, 1.6}, 55349, {{"activity.engine"_key, 0}})), "transfer");
        QCOMPARE(on(counted({100, 0, 0, 0, 0}, 0, {{"activity.engine"_key, 0}})), "-");
        QCOMPARE(on(counted({1, 1, 0, 1, 0}, 0, {{"activity.engine"_key, 0.015}})), "host");
        QCOMPARE(on({}), "-");
    }

    void withoutCountersItSaysOnlyWhatTheReadingsSupport()
    {
        const auto on = [](const SampleValues& readings) { return verdictsOn({running(readings)}); };
        QCOMPARE(on(uncounted(0, 0, 20)), "idle");
        QCOMPARE(on(uncounted(25, 10, 120)), "host");
        QCOMPARE(on(uncounted(100, 98, 330)), "memory");
        QCOMPARE(on(uncounted(100, 30, 445)), "compute");
        QCOMPARE(on(uncounted(100, 3, 90, 50'000)), "transfer");
        QCOMPARE(on(uncounted(100, 0, 90)), "-");
        QCOMPARE(on(uncounted(100, 60, 400)), "-");
        QCOMPARE(on(counted({100})), "-");
    }

    void aDesktopIsNotWaitingForTheHost()
    {
        const Process desktop = jobOf(5, "Xorg", "root", {{"process.kind"_key, QString("graphics")}});
        QCOMPARE(verdictsOn({sampleOf(uncounted(12, 4, 30), {desktop})}), "-");
    }

    void aJobInBurstsKeepsOneLineAndAnEndedJobLeavesNone()
    {
        const Snapshot none = sampleOf(counted({0, 0, 0, 0, 0}));
        const Snapshot waits = running(counted({0, 0, 0, 0, 0}));
        const Snapshot works = running(counted({100, 96, 14, 93, 22}));
        QCOMPARE(verdictsOn({none, waits, waits, works, works, none}), "idle idle idle compute compute idle");
        QCOMPARE(verdictsOn({works, waits, waits, works, waits, waits, works, waits}),
                 "compute host host host host host host host");
        QVERIFY(verdictsOn(QList{works} + QList<Snapshot>(10, waits)).endsWith("host idle"));
        const QList<Snapshot> round = QList<Snapshot>(4, works) + QList<Snapshot>(8, waits);
        QVERIFY(verdictsOn(round + round + round).endsWith(QString(" host").repeated(24)));
    }
};

DIESHOT_TEST(BottleneckTest)
#include "bottleneck_test.moc"
