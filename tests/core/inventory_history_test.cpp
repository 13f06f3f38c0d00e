// Which card is which, and what is said to have happened to it.
#include "core/inventory/edit/adding.h"
#include "core/inventory/edit/assets.h"
#include "core/inventory/edit/curation.h"
#include "core/inventory/edit/health_records.h"
#include "core/monitor/opening.h"
#include "core/present/inventory_sections.h"
#include "tests/support/lab_scans.h"
#include "tests/support/store_fixture.h"
#include "tests/support/testing.h"

#include <QDirIterator>

#include <random>

using namespace dieshot;
using namespace dieshot::inventory;
using namespace dieshot::test;

class InventoryHistoryTest : public StoreFixture
{
    Q_OBJECT

    QList<Card> cards() { return findCards(*m_store, {.includesRetired = true}); }

    /// Such as "8 ws1 Removed", with the day of the year.
    QString story(bool withArrivals = false)
    {
        QStringList lines;
        for (const Change& change : changesIn(*m_store, {})) {
            if (withArrivals || change.kind != ChangeKind::Added)
                lines << QString("%1 %2 %3")
                             .arg(QDateTime::fromSecsSinceEpoch(change.at, Qt::UTC).date().dayOfYear())
                             .arg(change.host, changeText(change));
        }
        return lines.join("; ");
    }

private Q_SLOTS:
    void aMovedCardKeepsItsHistoryAndAssets()
    {
        put(scanOf("ws1", 1, {nvidiaCard(1, 1), nvidiaCard(2, 2)}));
        setAssets(*m_store, theCard(*m_store, uuidOf(2)), {{"owner", "Ada"}});
        put(scanOf("ws1", 8, {nvidiaCard(1, 4)}));
        QCOMPARE(loadCard(*m_store, 2).state, CardState::Removed);
        QCOMPARE(loadCard(*m_store, 2).host(), QString());
        put(scanOf("ws2", 8, {nvidiaCard(2, 9, {{"driver.version"_key, QString("570.1")}})}));

        QCOMPARE(cards().size(), 2);
        QCOMPARE(story(),
                 "8 ws1 Moved: 0000:01:00.0 → 0000:04:00.0; 8 ws2 Moved: ws1 → ws2; 8 ws2 Driver version: 550.54.15 → "
                 "570.1");
        const Card moved = loadCard(*m_store, theCard(*m_store, serialOf(2)));
        QCOMPARE(moved.host() + u' ' + moved.assets["owner"], "ws2 Ada");
        QCOMPARE(historyOf(*m_store, theCardOrHost(*m_store, "WS1")).changes.last().key, "host");
    }

    void anotherCardInTheSlotIsAnotherCard()
    {
        put(scanOf("ws1", 1, {nvidiaCard(1, 1)}));
        put(scanOf("ws1", 2, {nvidiaCard(2, 1)}));
        put(scanOf("ws1", 9, {nvidiaCard(1, 1)}));
        QCOMPARE(story(true), "1 ws1 Added; 2 ws1 Removed; 2 ws1 Added; 9 ws1 Added; 9 ws1 Removed");
        QCOMPARE(cards().size(), 2);
    }

    void thirtyIdenticalArcsAreThirtyCards()
    {
        for (const int week : {0, 1}) {
            for (int host = 1; host <= 30; ++host)
                put(scanOf(QString("ws%1").arg(host), host + 40 * week,
                           {arcCard(3, week == 0 ? QString("intelgpu") : QString("clinfo"))}));
        }
        QCOMPARE(cards().size(), 30);
        QCOMPARE(cards()[9].host(), "ws10");
        QCOMPARE(story(), "");
        VERIFY_CONTAINS(refusalOf([&] { theCard(*m_store, "8680a056-0800"); }), "fits several cards");
    }

    void madeUpMarksIdentifyNothing()
    {
        const QList<std::pair<QString, QString>> marks{
            {"GPU-00000000-0000-0000-0000-000000000000", "0000000000000"},
            {"GPU-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", "16549XXXXXXXX"},
            {"GPU-12345678-1234-1234-1234-123456789abc", "123456789"},
            {"00000000-0100-0000-0000-000000000000", "To Be Filled By O.E.M."},
            {"redacted", "redacted"}};
        int day = 0;
        for (const auto& [uuid, serial] : marks) {
            for (int twin = 0; twin < 2; ++twin, ++day)
                put(scanOf(QString("ws%1").arg(day), day + 1,
                           {nvidiaCard(1, 1, {{"uuid"_key, uuid}, {"serial"_key, serial}})}));
        }
        QCOMPARE(cards().size(), 10);
        QCOMPARE(story(), "");
    }

    void repeatedMarksIdentifyNothing()
    {
        const Readings boardSerial{{"serial"_key, serialOf(99)}};
        for (const int day : {1, 2}) {
            put(scanOf("k80", day, {nvidiaCard(1, 1, boardSerial), nvidiaCard(2, 2, boardSerial)}));
            put(scanOf("masked", day, {nvidiaCard(3, 1), nvidiaCard(3, 2)}));
            put(scanOf("clone1", day, {nvidiaCard(4, 1)}));
            put(scanOf("clone2", day, {nvidiaCard(4, 1)}));
        }
        put(scanOf("clone1", 3, {nvidiaCard(4, 1)}));
        put(scanOf("other", 4, {nvidiaCard(5, 1, {{"serial"_key, serialOf(4)}})}));
        QCOMPARE(cards().size(), 7);
        QCOMPARE(story(), "");
    }

    void alternatingToolsRecordNoChange()
    {
        const Readings clinfo{{"vendor"_key, QString("NVIDIA")},
                              {"name"_key, QString("GeForce RTX 4090")},
                              {"driver.version"_key, QString("3.0")},
                              {"memory.total"_key, 24111 * units::mebi}};
        Device slotless = cardWith("deviceQuery", 1, clinfo);
        slotless.properties.remove("pci.address"_key);
        for (const int day : {1, 11}) {
            put(scanOf("ws1", day, {slotless}));
            put(scanOf("ws1", day + 1, {nvidiaCard(1, 1), arcCard(3)}));
            add(*m_store, {.snapshot = readNewScans(smiCsv({1}), dayOf(day + 2)).first().snapshot, .host = "ws1"});
            put(scanOf("ws1", day + 3, {cardWith("clinfo", 1, clinfo), arcCard(3, "clinfo")}));
        }
        QCOMPARE(cards().size(), 2);
        QCOMPARE(story(), "");
        QCOMPARE(cards().first().properties.text("driver.version"_key), "550.54.15");
        QCOMPARE(cards().first().properties.text("uuid"_key), uuidOf(1));

        add(*m_store, {.snapshot = readNewScans(smiCsv({1}, "570.1"), dayOf(20)).first().snapshot, .host = "ws1"});
        put(scanOf("ws1", 21, {nvidiaCard(1, 1, {{"driver.version"_key, QString("570.1")}}), arcCard(3)}));
        QCOMPARE(story(), "20 ws1 Driver version: 550.54.15 → 570.1");
    }

    void onlyACompleteScanRemovesACard()
    {
        put(scanOf("ws1", 1, {nvidiaCard(1, 1), nvidiaCard(2, 2)}));
        Snapshot failed = scanOf("ws1", 2, {nvidiaCard(1, 1)});
        failed.backends = {{"pci"}, {"nvml", BackendState::Timeout}};
        put(failed);
        put(scanOf("ws1", 3, {arcCard(3)}));
        Snapshot job = scanOf("ws1", 4, {nvidiaCard(1, 1)});
        job.environment.insert("CUDA_VISIBLE_DEVICES", "0");
        put(job);
        add(*m_store, {.snapshot = scanOf("ws1", 5, {nvidiaCard(1, 1)}), .isPartial = true});
        Snapshot runtime = scanOf("ws1", 6, {nvidiaCard(1, 1)});
        runtime.backends = {{"cuda"}, {"nvml", BackendState::Absent}};
        put(runtime);
        const QByteArray cut = smiCsv({1, 2});
        add(*m_store,
            {.snapshot = readNewScans(cut.left(cut.lastIndexOf("GPU-") + 9), dayOf(7)).first().snapshot,
             .host = "ws1"});
        QCOMPARE(story(), "");

        put(scanOf("ws1", 8, {nvidiaCard(1, 1)}));
        QCOMPARE(story(), "8 ws1 Removed");
        QCOMPARE(loadCard(*m_store, 3).state, CardState::Present);
    }

    void aCardWithoutItsDriverIsMissedOnlyByTheBus()
    {
        const Device onTheBus
            = cardWith("pci", 2, {{"vendor"_key, QString("NVIDIA")}, {"pci.device_id"_key, QString("2684")}});
        put(scanOf("ws1", 1, {nvidiaCard(2, 2)}));
        put(scanOf("ws1", 2, {onTheBus, cardWith("pci", 9, {{"vendor"_key, QString("ASPEED")}})}));
        put(scanOf("ws1", 3, {}));
        QCOMPARE(story(), "");
        QCOMPARE(cards().size(), 1);
        QCOMPARE(cards().first().properties.text("serial"_key), serialOf(2));

        Snapshot empty = scanOf("ws1", 4, {});
        empty.backends = {{"pci"}, {"nvml", BackendState::Absent}};
        put(empty);
        QCOMPARE(story(), "4 ws1 Removed");
    }

    void theOrderOfAddingDoesNotMatter()
    {
        const Readings newer{{"driver.version"_key, QString("570.1")}};
        QList<Snapshot> scans{scanOf("ws1", 1, {nvidiaCard(1, 1), arcCard(3)}),
                              scanOf("ws1", 5, {nvidiaCard(1, 1, newer), arcCard(3)}), scanOf("ws1", 10, {}),
                              scanOf("ws2", 20, {nvidiaCard(1, 2, newer)}), scanOf("ws2", 30, {})};
        for (int seed = 1; seed <= 6; ++seed) {
            init();
            std::ranges::shuffle(scans, std::minstd_rand(seed));
            for (const Snapshot& scan : std::as_const(scans))
                put(scan);
            QCOMPARE(story(true),
                     "1 ws1 Added; 1 ws1 Added; 5 ws1 Driver version: 550.54.15 → 570.1; 10 ws1 Removed; "
                     "20 ws2 Moved: ws1 → ws2; 30 ws2 Removed");
        }
    }

    void everySnapshotComesBackWhole()
    {
        Snapshot first = snapshotIn(sourcePath("tests/data/snapshot-v1.json"));
        first.otherMembers.insert("later", QString("a'b\\\"; DROP TABLE scans; --") + QChar());
        Recorder(first.host, "host").value("host.name"_key, QString("ws1"));
        Snapshot second = first;
        first.takenAt = second.takenAt.addDays(-7);
        Recorder(second.host, "host").value("host.kernel"_key, QString("9.9"));
        QVERIFY(put(second).isNew && put(first).isNew);
        QVERIFY(!put(first).isNew);

        const CardOrHost host = theCardOrHost(*m_store, first.hostName());
        QVERIFY(snapshotOf(*m_store, placeAt(*m_store, host, Span().last)) == second);
        QVERIFY(snapshotOf(*m_store, placeAt(*m_store, host, second.takenAt.toSecsSinceEpoch() - 1)) == first);
        VERIFY_CONTAINS(refusalOf([&] { placeAt(*m_store, host, 0); }), "first seen later");
        QCOMPARE(historyOf(*m_store, host).scans.size(), 2);
        VERIFY_CONTAINS(story(), "→ 9.9");
    }

    void aCopyOfAFileWithoutADateIsNoNewScan()
    {
        NewScan newScan = readNewScans(smiCsv({1}), dayOf(1)).first();
        VERIFY_CONTAINS(refusalOf([&] { add(*m_store, newScan); }), "--host");
        newScan.host = "ws1";
        QVERIFY(add(*m_store, newScan).isNew);
        newScan.snapshot.takenAt = dayOf(2);
        QVERIFY(!add(*m_store, newScan).isNew);
        newScan.isTimeGuessed = false;
        QVERIFY(add(*m_store, newScan).isNew);
    }

    void doctorSeesTheAssetDataOfTheRecordThatWasKept()
    {
        const Snapshot scan = scanOf("ws1", 1, {arcCard(3)});
        put(scan);
        put(scanOf("ws2", 5, {arcCard(3)}));
        setAssets(*m_store, 1, {{"owner", "Ada"}});
        setAssets(*m_store, 2, {{"owner", "Bob"}});
        merge(*m_store, 1, 2);
        const health::MachineRecord record = recordOf(*m_store, scan);
        QCOMPARE(record.cards.size(), 1);
        QCOMPARE(record.cards.first().assets.value("owner"), "Ada");
    }

    void aWrongMergeIsUndone()
    {
        put(scanOf("ws1", 1, {arcCard(3), arcCard(4)}));
        put(scanOf("ws2", 5, {arcCard(3)}));
        setAssets(*m_store, 1, {{"owner", "Ada"}});
        setAssets(*m_store, 3, {{"owner", "Bob"}, {"room", "B1"}});
        VERIFY_CONTAINS(refusalOf([&] { merge(*m_store, 1, 2); }), "shows both");

        merge(*m_store, 1, 3);
        put(scanOf("ws2", 6, {arcCard(3)}));
        QCOMPARE(cards().size(), 2);
        QCOMPARE(story(), "5 ws2 Moved: ws1 → ws2");
        QCOMPARE(loadCard(*m_store, theCard(*m_store, "3")).assets, (Assets{{"owner", "Ada"}, {"room", "B1"}}));

        unmerge(*m_store, "3");
        QCOMPARE(story(), "");
        QCOMPARE(loadCard(*m_store, 1).assets, (Assets{{"owner", "Ada"}}));
        QCOMPARE(loadCard(*m_store, 3).assets["owner"], "Bob");
        QCOMPARE(historyOf(*m_store, {false, 3}).scans.size(), 2);

        split(*m_store, 3, dayOf(6).toSecsSinceEpoch());
        put(scanOf("ws2", 7, {arcCard(3)}));
        QCOMPARE(story(), "6 ws2 Removed");
        QCOMPARE(historyOf(*m_store, {false, 4}).scans.size(), 2);
    }

    void retiringHidesAndDeletingErases()
    {
        put(scanOf("ws1", 1, {nvidiaCard(1, 1), nvidiaCard(2, 2)}));
        put(scanOf("ws2", 2, {nvidiaCard(2, 2), nvidiaCard(3, 3)}));
        setRetired(*m_store, theCardOrHost(*m_store, "ws2"), true);
        QCOMPARE(findCards(*m_store, {}).size(), 1);
        QCOMPARE(hostsAt(*m_store, Span().last).size(), 1);
        setRetired(*m_store, theCardOrHost(*m_store, "ws2"), false);
        setRetired(*m_store, {false, 3}, true);
        QCOMPARE(findCards(*m_store, {Filter({"state=retired"})}).value(0).id, 3);

        QCOMPARE(erase(*m_store, theCardOrHost(*m_store, "ws1")), "host ws1 is deleted, with 1 card seen only there");
        QCOMPARE(story(true), "2 ws2 Added; 2 ws2 Added");
        erase(*m_store, {false, 3});
        QCOMPARE(cards().size(), 1);
        QCOMPARE(snapshotOf(*m_store, hostsAt(*m_store, Span().last).first()).devices.size(), 2);
        put(scanOf("ws3", 3, {nvidiaCard(4, 1)}));
        QCOMPARE(cards().last().id, 4); // No id is used again.
    }

    void benchmarksMakeATrend()
    {
        for (const auto& [day, rate] : {std::pair{9, 8e11}, {1, 1e12}, {5, 0.0}}) {
            Snapshot scan = scanOf("ws1", day, {nvidiaCard(1, 1)});
            scan.benchmarks << BenchmarkResult{.device = "0000:01:00.0",
                                               .id = "memory.read",
                                               .via = "cuda",
                                               .outcome = Measurement{.value = rate, .verified = rate > 0}};
            put(scan);
        }
        QCOMPARE(trendSection(historyOf(*m_store, {false, 1}).trends).rows.value(0).texts().mid(3, 4).join(u'|'),
                 "2|1000 GB/s|800 GB/s|-20.0%");
    }

    void eachRealFileIsItsOwnCardsAndStaysSo()
    {
        if (sharedPath("corpus").isEmpty())
            QSKIP("There is no shared/corpus beside the checkout");
        int files = 0;
        for (QDirIterator each(sharedPath("corpus"), QDir::Files, QDirIterator::Subdirectories); each.hasNext();) {
            const QString path = each.next();
            OpenedMachines loaded = path.contains(u"/sysfs/") ? std::unexpected(QString()) : openFile(path);
            if (!loaded)
                continue;
            Snapshot* snapshot = &loaded->first().snapshot;
            for (const int day : {1, 2}) {
                snapshot->takenAt = dayOf(day);
                const Receipt receipt = add(*m_store, {.snapshot = *snapshot, .host = path.section(u'/', -2)});
                QVERIFY2(receipt.newCards == (day == 1 ? receipt.cards : 0), qPrintable(path));
            }
            ++files;
        }
        QVERIFY(files > 20);
        QCOMPARE(story(), "");
    }
};

DIESHOT_TEST(InventoryHistoryTest)
#include "inventory_history_test.moc"
