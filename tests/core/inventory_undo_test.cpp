// The edit log, and taking edits back while scans keep coming.
#include "core/inventory/edit/adding.h"
#include "core/inventory/edit/assets.h"
#include "core/inventory/edit/curation.h"
#include "core/inventory/edit/hosts.h"
#include "core/inventory/edit/undo.h"
#include "core/inventory/exchange/backup.h"
#include "core/inventory/exchange/json.h"
#include "core/inventory/query/masking.h"
#include "core/inventory/store/edit_log.h"
#include "core/present/inventory_sections.h"
#include "tests/support/lab_scans.h"
#include "tests/support/store_fixture.h"
#include "tests/support/testing.h"

#include <random>

using namespace dieshot;
using namespace dieshot::inventory;
using namespace dieshot::test;

namespace {

/// All that a person can see of a store, without the ids, which a card that has returned need not share.
QStringList contentOf(Database& store)
{
    QStringList lines;
    for (const Card& card : findCards(store, {.includesRetired = true})) {
        const StoredHistory history = historyOf(store, {false, card.id});
        QStringList parts{card.properties.text("serial"_key), card.lastHost, nameOf(card.state),
                          card.assets.keys().join(u','), card.assets.values().join(u',')};
        for (const Place& place : history.scans)
            parts << place.host + isoText(place.at);
        for (const Change& change : history.changes)
            parts << change.host + isoText(change.at) + changeText(change);
        lines << parts.join(u' ');
    }
    for (const Host& host : allHosts(store)) {
        QStringList parts{host.name, hostStateText(host), host.aliases.join(u',')};
        for (const Place& place : historyOf(store, {true, host.id}).scans)
            parts << isoText(place.at) + QString::number(snapshotOf(store, place).devices.size());
        lines << parts.join(u' ');
    }
    lines.sort();
    return lines;
}

/// Three hosts among which six cards move, and get new drivers.
class RandomLab
{
public:
    explicit RandomLab(unsigned seed) : m_random(seed) {}

    int below(qsizetype limit) { return static_cast<int>(m_random() % limit); }

    Snapshot scan(int day)
    {
        if (below(3) == 0)
            m_hostOfCard[below(m_hostOfCard.size())] = below(4); // The fourth is a drawer.
        m_driver += below(6) == 0 ? 5 : 0;
        const int host = below(3);
        QList<Device> cards;
        for (int card = 0; card < m_hostOfCard.size(); ++card) {
            if (m_hostOfCard[card] == host)
                cards << nvidiaCard(card + 1, card + 1, {{"driver.version"_key, QString::number(m_driver)}});
        }
        return scanOf(QString("ws%1").arg(host), day, cards);
    }

    void edit(Database& store, int day)
    {
        const QList<Card> cards = findCards(store, {.includesRetired = true});
        const QList<Host> hosts = allHosts(store);
        if (cards.isEmpty())
            return;
        const CardId card = cards[below(cards.size())].id;
        const HostId host = hosts[below(hosts.size())].id;
        const CardOrHost subject = below(3) == 0 ? CardOrHost{true, host} : CardOrHost{false, card};
        const QList<std::function<void()>> edits{
            [&] { setAssets(store, card, {{"owner", QString::number(below(9))}, {"room", QString(below(2), u'B')}}); },
            [&] { setAssets(store, card, {{"tag", QString("T%1").arg(below(9))}}); },
            [&] { setRetired(store, subject, below(3) > 0); },
            [&] { erase(store, subject); },
            [&] { rename(store, host, QString("new%1").arg(day)); },
            [&] { merge(store, card, cards[below(cards.size())].id); },
            [&] { unmerge(store, QString::number(card)); },
            [&] { split(store, card, dayOf(1 + below(day)).toSecsSinceEpoch()); }};
        refusalOf(edits[below(edits.size())]);
    }

private:
    std::mt19937 m_random;
    QList<int> m_hostOfCard{0, 0, 1, 1, 2, 2};
    int m_driver = 550;
};

} // namespace

class InventoryUndoTest : public StoreFixture
{
    Q_OBJECT

private Q_SLOTS:
    void anEditShowsInHistoryWithItsUserAndOldValue()
    {
        put(scanOf("ws1", 1, {nvidiaCard(1, 1)}));
        setAssets(*m_store, 1, {{"owner", "Ada"}, {"secret project", "x"}});
        setAssets(*m_store, 1, {{"owner", "Bob"}});
        setAssets(*m_store, 1, {{"owner", "Bob"}}); // This changes nothing, and so is not a step to undo.
        const QString news = undo(*m_store);
        VERIFY_CONTAINS(news, "undid the edit by " + userName());
        QCOMPARE(loadCard(*m_store, 1).assets["owner"], "Ada");
        QCOMPARE(findCards(*m_store, {Filter({"owner=Ada"})}).size(), 1);

        StoredHistory history = historyOf(*m_store, {false, 1});
        const QStringList row = changeSection(history.changes, history.edits).rows.last().texts();
        QCOMPARE(row[3], "Undone: Owner: Ada → Bob");
        VERIFY_CONTAINS(row[4], QString("edit by %1, undone by %1").arg(userName()));
        QVERIFY(std::abs(history.edits.last().at - now()) < 60);
        mask(history);
        // The name is looked for as a value, since it may be that of a key, such as "user".
        const QRegularExpression unmasked("Ada|Bob|secret|: \"" + QRegularExpression::escape(userName()) + '"');
        QVERIFY(!QString::fromUtf8(historyAsJson(history)).contains(unmasked));

        undo(*m_store);
        VERIFY_CONTAINS(refusalOf([&] { undo(*m_store); }), "no edit to undo");
    }

    void aDeletedHostReturnsAndTakesInItsLaterScans()
    {
        put(scanOf("ws1", 1, {nvidiaCard(1, 1), arcCard(2)}));
        setAssets(*m_store, 2, {{"tag", "A-2"}});
        const QString news = erase(*m_store, {false, 1});
        VERIFY_CONTAINS(news, "card 1 (NVIDIA GeForce RTX 4090 in ws1, serial " + serialOf(1));
        erase(*m_store, {true, 1});
        put(scanOf("ws1", 2, {nvidiaCard(1, 1), arcCard(2)}));

        // The edit log is in the backup, and so can be undone after a restore.
        Database restored(Address::parse(m_stores.fresh()), Access::Write);
        restore(restored, backupOf(*m_store).bytes);
        undo(restored);
        undo(restored);
        QCOMPARE(allHosts(restored).size(), 1);
        QCOMPARE(findCards(restored, {}).size(), 2);
        QCOMPARE(historyOf(restored, theCardOrHost(restored, "A-2")).scans.size(), 2);
        QCOMPARE(historyOf(restored, {false, 1}).scans.size(), 2);
    }

    void cardsThatAScanShowsTogetherStayApart()
    {
        put(scanOf("ws1", 1, {nvidiaCard(1, 1)}));
        put(scanOf("ws1", 2, {nvidiaCard(2, 1)}));
        merge(*m_store, 1, 2);
        unmerge(*m_store, "2");
        put(scanOf("ws1", 3, {nvidiaCard(1, 1), nvidiaCard(2, 2)}));
        const QString news = undo(*m_store);
        VERIFY_CONTAINS(news, "they stay separate");
        undo(*m_store);
        QCOMPARE(findCards(*m_store, {}).size(), 2);
    }

    void twoRecordsOfOneHostAreJoinedAndPartedAgain()
    {
        put(scanOf("old", 1, {nvidiaCard(1, 1)}));
        put(scanOf("new", 2, {nvidiaCard(1, 1)}));
        put(scanOf("other", 2, {nvidiaCard(2, 1)}));
        const QStringList before = contentOf(*m_store);
        VERIFY_CONTAINS(refusalOf([&] { rename(*m_store, theHost(*m_store, "old"), "other"); }), "a different machine");
        rename(*m_store, theHost(*m_store, "old"), "new");
        QCOMPARE(allHosts(*m_store).first().aliases, QStringList{"old"});
        QCOMPARE(historyOf(*m_store, {false, 1}).changes.size(), 1); // It has arrived, and has never moved.
        undo(*m_store);
        QCOMPARE(contentOf(*m_store), before);
    }

    void undoingAllEditsLeavesWhatTheScansAloneWouldHave()
    {
        const unsigned seeds = Stores::isOnServer() ? 2 : qEnvironmentVariableIntValue("DIESHOT_SEEDS") + 12;
        for (unsigned seed = 0; seed < seeds; ++seed) {
            RandomLab lab(seed);
            Database edited(Address::parse(m_stores.fresh()), Access::Write);
            Database untouched(Address::parse(m_stores.freshFile()), Access::Write);
            // One transaction each spares hundreds of waits for the disk, and a refused edit has changed nothing.
            const Transaction first(edited, Access::Write);
            const Transaction second(untouched, Access::Write);
            for (int day = 1; day <= 16; ++day) {
                const Snapshot scan = lab.scan(day);
                add(edited, {scan});
                add(untouched, {scan});
                for (int count = lab.below(3); count > 0; --count)
                    lab.edit(edited, day);
            }
            while (refusalOf([&] { undo(edited); }).isEmpty()) {}
            QStringList edits{QString("seed %1").arg(seed)};
            for (const LoggedEdit& edit : editsIn(edited, {}))
                edits << edit.summary;
            QVERIFY2(contentOf(edited) == contentOf(untouched), qPrintable(edits.join(u'\n')));
        }
    }

    void historyIsTheSameInWhateverOrderScansCome()
    {
        for (unsigned seed = 0; seed < (Stores::isOnServer() ? 1U : 6U); ++seed) {
            RandomLab lab(seed);
            QList<Snapshot> scans;
            for (int day = 1; day <= 30; ++day)
                scans << lab.scan(day);
            QList<QStringList> contents;
            for (int order = 0; order < 2; ++order) {
                Database store(Address::parse(m_stores.fresh()), Access::Write);
                const Transaction transaction(store, Access::Write);
                for (const Snapshot& scan : std::as_const(scans))
                    add(store, {scan});
                contents << contentOf(store);
                std::ranges::shuffle(scans, std::mt19937(seed));
            }
            QCOMPARE(contents[1], contents[0]);
        }
    }

    void scansThatTellNothingNewAddNoWorkForTheNext()
    {
        for (int day = 1; day <= 20; ++day)
            put(scanOf("ws1", day, {nvidiaCard(1, 1, {{"power.limit"_key, day > 10 ? 300 : 450}})}));
        QCOMPARE(milestonesOf(*m_store, 1).size(), 4);
        QCOMPARE(historyOf(*m_store, {false, 1}).scans.size(), 20);
    }
};

DIESHOT_TEST(InventoryUndoTest)
#include "inventory_undo_test.moc"
