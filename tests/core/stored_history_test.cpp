#include "core/history/keeper.h"
#include "core/history/reading.h"
#include "core/history/results_and_alerts.h"
#include "core/history/row_format.h"
#include "core/present/usage_sections.h"
#include "tests/support/samples.h"
#include "tests/support/simulated_lab.h"
#include "tests/support/testing.h"

#include <QSignalSpy>

using namespace dieshot;
using namespace dieshot::test;

class StoredHistoryTest : public QObject
{
    Q_OBJECT

    using HistoryFile = history::HistoryFile;
    using Batch = history::SampleBatch;

    /// It is a multiple of every row's length.
    static constexpr qint64 start = 1'790'002'800 - 1'790'002'800 % 43200;
    static constexpr qint64 day = history::day;

    std::unique_ptr<QTemporaryDir> m_folder;

    QString path() const { return m_folder->filePath("history.sqlite"); }

    void store(Batch& batch) const
    {
        HistoryFile file(path(), HistoryFile::Access::Write);
        batch.take().writeTo(file);
        file.commit();
    }

    /// A sample in each second from `from` to before `to`.
    static void feed(Batch& batch, qint64 from, qint64 to, const Snapshot& sample, double offset = 0.25)
    {
        for (qint64 second = from; second < to; ++second)
            batch.add(sample, static_cast<double>(start + second) + offset);
    }

    static Snapshot busy(const QList<Process>& jobs = {jobOf(7, "train.py", "alice")}, const SampleValues& more = {})
    {
        SampleValues readings{{"load.core"_key, 1}, {"power.draw"_key, 500}};
        readings.insert(more);
        return sampleOf(readings, jobs);
    }

    history::Usage usage(qint64 from, qint64 to) const
    {
        HistoryFile file(path(), HistoryFile::Access::Read);
        return usageIn(file, start + from, start + to);
    }

    static QString textOf(const history::Usage& usage, UsageBy by = UsageBy::User)
    {
        QStringList lines;
        for (const Section::Row& row : usageSection(usage, by).rows) {
            lines << row.cells[0].text;
            for (const Section::Cell& cell : row.cells.mid(1, 3))
                lines.last() += u' ' + (cell.value ? formatValue(*cell.value, Unit::Count) : QString("-"));
        }
        return lines.join("; ");
    }

    /// The chart of a window that starts at `now` and looks back to `from`.
    TimePlot chartOf(const Snapshot& machine, qint64 from, qint64 now) const
    {
        const History::View view{static_cast<double>(start + from), static_cast<double>(start + now),
                                 static_cast<double>(now - from) / 200};
        History shown;
        shown.record(machine, view.to);
        HistoryFile file(path(), HistoryFile::Access::Read);
        shown.setPast(pastOf(file, machine, view));
        return timePlot(shown, {machine.devices.first().id}, view, -1);
    }

    static QString rowOf(const TimePlot& plot, const QString& name)
    {
        const Section section = statisticsSection(plot);
        const auto row = std::ranges::find(section.rows, name, &Section::Row::id);
        return row == section.rows.end() ? QString("no such row") : row->texts().mid(2).join(" | ");
    }

private Q_SLOTS:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void usageAgreesWithASimulation()
    {
        SimulatedLab lab(2, 17);
        Batch batch;
        constexpr qint64 since = 1237 * 60;
        for (qint64 second = 0; second <= 2 * day; second += 60) {
            batch.add(lab.next(60), static_cast<double>(start + second));
            if (second == since)
                lab.startCounting();
            if (second % 7200 == 0)
                store(batch);
        }
        const history::Usage told = usage(since + 1, 2 * day + 1);
        QVERIFY2(lab.errorOf(told) < 0.005, qPrintable(QString::number(lab.errorOf(told))));
        QCOMPARE(told.observed, 1);
        QCOMPARE(std::round(100 * usage(-2 * day, 2 * day).observed), 50);
    }

    void twoWritersCountEachSecondOnce()
    {
        Batch service;
        Batch window;
        feed(service, 0, 100, busy());
        feed(window, 35, 77, busy({jobOf(7, "train.py", "alice")}, {{"activity.units"_key, 0.5}}), 0.9);
        store(window); // The later one writes first.
        store(service);
        feed(window, 77, 130, busy({jobOf(7, "train.py", "alice")}, {{"activity.units"_key, 0.5}}), 0.9);
        store(window);
        QCOMPARE(textOf(usage(0, day)), "alice 130 0 65000");
        QCOMPARE(textOf(usage(20, 90)), "alice 70 0 35000");
        QCOMPARE(rowOf(chartOf(busy(), 0, 200), "Activity: SMs"), "50% | 50% | 50%");
    }

    void aSuspendAClockSetBackAndFastSamplesAddNoTime()
    {
        Batch batch;
        feed(batch, 0, 20, busy());
        feed(batch, 5000, 5010, busy()); // The first of these stands for six seconds at most.
        store(batch);
        feed(batch, 10, 20, busy());
        for (int tenth = 0; tenth < 100; ++tenth)
            batch.add(busy({jobOf(7, "train.py", "alice")}, {{"memory.used"_key, tenth == 55 ? 9 * units::gibi : 0}}),
                      start + 20 + tenth / 10.0);
        store(batch);
        QCOMPARE(textOf(usage(0, day)), "alice 45 0 22500");
        QVERIFY(rowOf(chartOf(busy(), 0, 6000), "Memory: used").endsWith("| 9 GiB"));
    }

    void slowSamplesCountEverySecondAndLeaveNoGap()
    {
        Batch batch;
        feed(batch, 0, 10, busy());
        for (qint64 second = 11; second < 30; second += 2)
            feed(batch, second, second + 1, busy());
        store(batch);
        for (qint64 second = 34; second < 100; second += 5)
            feed(batch, second, second + 1, busy(), second % 2 == 0 ? 0.25 : 0.75);
        store(batch);
        QCOMPARE(textOf(usage(0, day)), "alice 100 0 50000");

        HistoryFile file(path(), HistoryFile::Access::Read);
        const History::View view{static_cast<double>(start), static_cast<double>(start + 100), 1};
        const History::Past past = pastOf(file, busy(), view);
        QCOMPARE(past.size(), 1);
        QVERIFY(std::ranges::none_of(past.first(), [](const HistoryRow& row) { return row.readings.empty(); }));
    }

    void aSharedCardIsDividedAndWhatIsUnknownIsNotCounted()
    {
        const auto with = [](qint64 pid, const QString& user, double load, qint64 gibibytes) {
            return jobOf(pid, "a.py", user,
                         {{"process.load"_key, load}, {"process.memory"_key, gibibytes * units::gibi}});
        };
        const Process desktop = jobOf(2, "Xorg", "root", {{"process.kind"_key, QString("graphics")}});
        Batch batch;
        feed(batch, 0, 100, busy({desktop, with(7, "alice", 0.6, 1), with(8, "bob", 0.2, 3)}));
        feed(batch, 100, 200,
             busy({desktop, with(7, "alice", 0, 1), with(8, "bob", 0, 3)},
                  {{"load.core"_key, 0}, {"power.draw"_key, 100}}));
        feed(batch, 200, 300, sampleOf({{"load.core"_key, 0}, {"power.draw"_key, 10}}, {desktop}));
        feed(batch, 300, 310, sampleOf({{"load.core"_key, 1}}));
        feed(batch, 310, 400, sampleOf({}, {with(9, "carol", 0, 1)})); // Under MIG the load is not known.
        store(batch);
        QCOMPARE(textOf(usage(0, 400)), "alice 75 25 40000; bob 25 75 20000; (unknown) 10 0 -; (free) 0 0 1000");
        QCOMPARE(textOf(usage(0, 400), UsageBy::Card), "GPU 0: NVIDIA H100 110 100 61000");
        QCOMPARE(usage(0, 400).observed, 0.775);
        QCOMPARE(textOf(usage(0, 200).masked()), "redacted-1 75 25 40000; redacted-2 25 75 20000");
    }

    void anIdleNotebookIsNotChargedWithTheWorkOfOthers()
    {
        const Process simulator = jobOf(
            8, "rl.py", "bob", {{"process.kind"_key, QString("compute and graphics")}, {"process.load"_key, 0.99}});
        Batch batch;
        feed(batch, 0, 100, busy({jobOf(7, "notebook", "alice", {{"process.load"_key, 0}}), simulator}));
        feed(batch, 100, 200, busy({jobOf(7, "notebook", "alice")}, {{"memory.used"_key, 50 * units::gibi}}));
        store(batch);
        QCOMPARE(textOf(usage(0, 200)), "bob 100 0 50000; (unknown) 98 0 49000; alice 2 0 1000");
    }

    void aWriterThatCannotReadTheCardOrHasAWrongClockTakesNothingAway()
    {
        Snapshot unread = sampleOf({});
        for (const Key& key : {"processes.count"_key, "memory.used"_key})
            Recorder(unread.devices[0].properties, "nvml").missing(key, {Absence::Failed, "mismatch"});
        Batch blind;
        feed(blind, 0, 100, unread);
        store(blind);
        Batch service;
        feed(service, 0, 100, busy());
        store(service);
        Batch ahead;
        feed(ahead, 365 * day, 365 * day + 600, busy());
        store(ahead);
        feed(ahead, 365 * day + 600, 365 * day + 700, busy());
        store(ahead);
        QCOMPARE(textOf(usage(0, day)), "alice 100 0 50000");
    }

    void aPeakAndItsHolderOutlastTheFineRows()
    {
        const Snapshot idle = sampleOf({{"load.core"_key, 0}});
        const auto holding = [](qint64 pid, const QString& name, qint64 gibibytes) {
            return busy({jobOf(pid, name, "alice", {{"process.memory"_key, gibibytes * units::gibi}})},
                        {{"memory.used"_key, gibibytes * units::gibi},
                         {"throttle.reasons"_key, QStringList{"hardware thermal slowdown"}}});
        };
        Batch batch;
        feed(batch, 0, 100, idle);
        feed(batch, 100, 102, holding(7, "train.py", 70));
        feed(batch, 102, 110, holding(8, "eval.py", 20));
        feed(batch, 110, 299, idle);
        store(batch);
        // Rows are dropped for their age only by a clock that has been right for an hour.
        const auto runUntil = [&](qint64 time) {
            for (const qint64 from : {std::max<qint64>(time - 4000, 299), time - 1}) {
                feed(batch, from, time, sampleOf({{"temperature.core"_key, 40}}));
                store(batch);
            }
        };
        for (const qint64 days : {0, 2, 10, 89}) {
            runUntil(days * day + 300);
            for (const qint64 from : {qint64{0}, (days - 90) * day}) {
                const TimePlot plot = chartOf(idle, from, days * day + 400);
                QCOMPARE(rowOf(plot, "Memory: train.py (alice, pid 7)"), "- | - | 70 GiB");
                QCOMPARE(rowOf(plot, "Memory: eval.py (alice, pid 8)"), "- | - | 20 GiB");
                QCOMPARE(rowOf(plot, "Load: core"), "0% | 3% | 100%");
                QVERIFY(plot.throttling.size() == 1 && plot.throttling.first().isAlarm);
            }
        }
        runUntil(91 * day);
        QCOMPARE(textOf(usage(-day, day)), QString());
    }

    void timeWithoutAWriterIsAGap()
    {
        Batch yesterday;
        feed(yesterday, 0, 600, busy());
        store(yesterday);
        const TimePlot plot = chartOf(busy(), 0, 1200);
        const std::vector<History::Point>& load = plot.panels[1].curves.first().points;
        QVERIFY(pointAt(load, start + 300, 6) && !pointAt(load, start + 900, 6) && pointAt(load, start + 1200, 6));
    }

    void aCardIsFollowedByItsIdentity()
    {
        const SampleValues works{{"load.core"_key, 1}};
        Device asleep = sampledCard(1, 0, {});
        asleep.properties.remove("uuid"_key);
        Batch batch;
        feed(batch, 0, 10, sampleOfCards({asleep}));
        store(batch);
        feed(batch, 10, 20, sampleOfCards({sampledCard(1, 0, works)}));
        store(batch);
        feed(batch, 20, 30, sampleOfCards({asleep}));
        store(batch);
        feed(batch, 30, 35, sampleOfCards({sampledCard(2, 0, works), sampledCard(1, 1, works)}));
        store(batch);
        QCOMPARE(textOf(usage(0, 40), UsageBy::Card), "GPU 0: NVIDIA H100 5 0 -; GPU 1: NVIDIA H100 15 0 -");
    }

    void overItsSizeItGivesUpDetailAndKeepsTheTotals()
    {
        constexpr qint64 limit = 400'000;
        SimulatedLab lab(4, 3);
        Batch batch;
        for (qint64 second = 0; second <= day / 2; second += 60) {
            batch.add(lab.next(second == 0 ? 1 : 60), static_cast<double>(start + second));
            if (second % 600 != 0)
                continue;
            HistoryFile file(path(), HistoryFile::Access::Write);
            batch.take().writeTo(file);
            file.trim(start + second, limit);
            file.commit();
        }
        QVERIFY2(QFileInfo(path()).size() < limit * 3 / 2, qPrintable(QString::number(QFileInfo(path()).size())));
        QVERIFY(lab.errorOf(usage(0, day)) < 0.001);
        const std::vector<History::Point> memory
            = chartOf(lab.next(0), 0, day / 2).panels.first().curves.first().points;
        QVERIFY(memory.front().time < start + 1800 && std::ranges::all_of(memory, &Statistic::isKnown));
    }

    void anySpanIsCoveredExactlyOnce()
    {
        Batch batch;
        feed(batch, 100 * day, 100 * day + 1, busy());
        store(batch);
        const HistoryFile file(path(), HistoryFile::Access::Read);
        std::minstd_rand random(5); // NOLINT(cert-msc32-c, cert-msc51-cpp): the test must be repeatable.
        const auto anyLength
            = [&] { return static_cast<qint64>(std::exp(std::uniform_real_distribution(0.0, 16.0)(random))); };
        for (int trial = 0; trial < 2000; ++trial) {
            const qint64 to = start + 100 * day - anyLength();
            const qint64 from = to - anyLength();
            const QList<history::Stretch> stretches
                = stretchesCovering(file, from, to, static_cast<double>(anyLength()));
            QVERIFY(stretches.first().from <= from && from - stretches.first().from < stretches.first().rowSeconds);
            qint64 covered = stretches.first().from;
            for (const history::Stretch& stretch : stretches) {
                QVERIFY(stretch.from == covered && stretch.from % stretch.rowSeconds == 0 && stretch.to > stretch.from);
                QVERIFY(stretch.to % stretch.rowSeconds == 0 || stretch.to == to);
                covered = stretch.to;
            }
            QCOMPARE(covered, to);
        }
    }

    void aDamagedRowIsReadOrRefused()
    {
        const Snapshot sample = SimulatedLab(1, 1).next(1);
        const Device& card = sample.devices.first();
        const QByteArray whole = history::encode(HistoryRow::of(card.properties, card.processes, start), start);
        int refused = 0;
        for (qsizetype place = 0; place < whole.size(); ++place) {
            QVERIFY_THROWS_EXCEPTION(sql::Error, history::decodeReadings(whole.first(place), start));
            QByteArray changed = whole;
            changed[place] = '\x7f';
            try {
                QVERIFY(!history::decodeReadings(changed, start).isEmpty());
            } catch (const sql::Error&) {
                ++refused;
            }
        }
        QVERIFY(refused > 0);
    }

    void theKeeperWritesWithinAMinuteAndNothingWhileItIsOff()
    {
        history::Keeper keeper(path());
        const auto storedSeconds = [&] {
            return keeper
                .ask([](HistoryFile& file) { return usageIn(file, start, start + day).users.value(0).busySeconds; })
                .result();
        };
        for (int second = 0; second < 200; ++second) {
            keeper.add(busy(), start + second);
            QVERIFY(second % 9 != 0 || storedSeconds() > second - 46);
        }
        keeper.setOn(false);
        keeper.add(busy(), start + 300);
        keeper.finish();
        QCOMPARE(storedSeconds(), 200);
    }

    void aLaterReleasesFileIsLeftAlone()
    {
        Batch batch;
        feed(batch, 0, 10, busy());
        store(batch);
        sql::Connection(path(), std::chrono::seconds(1)).run("PRAGMA user_version = 2");
        const QByteArray before = readFile(path());
        history::Keeper keeper(path());
        QSignalSpy failures(&keeper, &history::Keeper::failed);
        for (int second = 0; second < 200; ++second)
            keeper.add(busy(), start + second);
        keeper.finish();
        QCOMPARE(failures.size(), 1);
        VERIFY_CONTAINS(failures.first().first().toString(), "a later release");
        QCOMPARE(readFile(path()), before);
    }

    void aFileOfVersionOneOpensWhole()
    {
        writeFile(path(), readFile(sourcePath("tests/data/history-v1.sqlite")));
        QCOMPARE(textOf(usage(0, day)), "alice 60 0 30000; bob 0 30 3000");
        const TimePlot plot = chartOf(sampleOf({}), 0, 100);
        QCOMPARE(rowOf(plot, "Memory: eval.py (bob, pid 8)"), "- | - | 1 GiB");
        QCOMPARE(rowOf(plot, "Power: draw"), "100 W | 366.7 W | 500 W");
        QCOMPARE(rowOf(plot, "Fan: duty"), "15% | 15% | 15%");
        QCOMPARE(rowOf(plot, "NVLink: from it"), "0.21 B/s | 0.21 B/s | 0.21 B/s");
        QCOMPARE(plot.throttling.value(0).reasons, QStringList{"hardware thermal slowdown"});
        HistoryFile file(path(), HistoryFile::Access::Read);
        QCOMPARE(resultsOf(file, busy()).value("0000:01:00.0").results.value(0).outcome.value().value, 3.2e12);
        QCOMPARE(alertsOf(file, "ws07"),
                 QList({Alert{Alert::Kind::JobEnded, start + 60, "train.py of alice has ended"}}));
    }
};

DIESHOT_TEST(StoredHistoryTest)
#include "stored_history_test.moc"
