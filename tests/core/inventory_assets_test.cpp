// Questions, asset data, and what goes out to other programs.
#include "core/importers/delimited.h"
#include "core/inventory/edit/adding.h"
#include "core/inventory/edit/assets.h"
#include "core/inventory/edit/curation.h"
#include "core/inventory/exchange/backup.h"
#include "core/inventory/exchange/json.h"
#include "core/inventory/exchange/spreadsheet.h"
#include "core/present/inventory_sections.h"
#include "core/report/inventory_exports.h"
#include "tests/support/lab_scans.h"
#include "tests/support/program.h"
#include "tests/support/stores.h"
#include "tests/support/testing.h"

#include <QStandardPaths>
#include <QStringEncoder>

using namespace dieshot;
using namespace dieshot::inventory;
using namespace dieshot::test;

class InventoryAssetsTest : public QObject
{
    Q_OBJECT

    Stores m_stores;
    std::unique_ptr<Database> m_store;

    QString idsOf(const QString& typed)
    {
        QStringList ids;
        for (const Card& card : findCards(*m_store, {Filter::typed(typed)}))
            ids << QString::number(card.id);
        return ids.join(u' ');
    }

    QList<Card> cards() { return findCards(*m_store, {.needsAllProperties = true}); }
    SheetOutcome take(const QByteArray& sheet, DateOrder order = DateOrder::Unknown)
    {
        return mergeSheet(*m_store, readSheet(sheet, {order}));
    }

    static QByteArray sheet(const QString& text)
    {
        return QString(text).replace("$1", serialOf(1)).replace("$2", serialOf(2)).toUtf8();
    }

private Q_SLOTS:
    void initTestCase_data() { Stores::addKinds(); }

    void init()
    {
        m_store.reset();
        const QString address = m_stores.fresh();
        SKIP_WITHOUT_STORE(address);
        m_store = std::make_unique<Database>(Address::parse(address), Access::Write);
        add(*m_store, {scanOf("ws1", 1, {nvidiaCard(1, 1), nvidiaCard(2, 2, {{"load.core"_key, 0.9}})})});
        add(*m_store,
            {scanOf("ws2", 2,
                    {nvidiaCard(3, 1,
                                {{"name"_key, QString("Tesla T4")},
                                 {"memory.total"_key, 15 * units::gibi},
                                 {"driver.version"_key, QString("535.104.05")},
                                 {"ecc.enabled"_key, true}}),
                     arcCard(3)})});
    }

    void filtersAnswerTheLabsQuestions()
    {
        setAssets(*m_store, 2,
                  {{"warranty_end", QString("31.12.%1").arg(QDate::currentDate().year())}, {"Owner", "Zoë 100%"}});
        setAssets(*m_store, 3, {{"warranty_end", "2099-01-01"}, {"price", "1.299,50 €"}, {"Cost centre", "47"}});
        for (const auto& [typed, ids] : QList<std::pair<QString, QString>>{{"use!=busy memory >= 24 GB", "1"},
                                                                           {"memory>=24GiB", ""},
                                                                           {"memory=16GB", "3"},
                                                                           {"vendor=nvidia driver<550", "3"},
                                                                           {"driver=550", "1 2"},
                                                                           {"driver>550 vendor=nvidia", ""},
                                                                           {"warranty=this-year", "2"},
                                                                           {"warranty_end>+1y", "3"},
                                                                           {"price>999", "3"},
                                                                           {"4090 WS1", "1 2"},
                                                                           {"ZOË", "2"},
                                                                           {"%", "2"},
                                                                           {"w_1", ""},
                                                                           {"owner=", "1 3 4"},
                                                                           {"owner!=", "2"},
                                                                           {"ecc.enabled=yes", "3"},
                                                                           {"load.core>50%", "2"},
                                                                           {"name~arc", "4"},
                                                                           {"cost_centre=47", "3"},
                                                                           {"last_seen<2026-01-02", "1 2"},
                                                                           {"\"name=Tesla T4\"", "3"},
                                                                           {"host!=ws1", "3 4"},
                                                                           {"host=WS2", "3 4"},
                                                                           {"owner~zoË", "2"},
                                                                           {"room=ws1", ""},
                                                                           {"power.limit>=450W", "1 2 3"},
                                                                           {"';DROP--", ""}})
            QVERIFY2(idsOf(typed) == ids, qPrintable(typed + " gives " + idsOf(typed)));
        VERIFY_CONTAINS(refusalOf([&] { idsOf("memroy>1"); }), "memroy");
        VERIFY_CONTAINS(refusalOf([&] { idsOf("memory>lots"); }), "not a number");
        VERIFY_CONTAINS(refusalOf([&] { idsOf("warranty<soon"); }), "not a time");
        QCOMPARE(totalSections(cards()).first().rows[0].texts().join(u'|'), "NVIDIA GeForce RTX 4090|2|1|47.98 GiB");
    }

    void conditionsFollowEveryChangeOfAValue()
    {
        add(*m_store, {scanOf("ws1", 5, {nvidiaCard(1, 1, {{"power.limit"_key, 300}}), nvidiaCard(2, 2)})});
        QCOMPARE(idsOf("power.limit<400") + u'|' + idsOf("power.limit=450") + u'|' + idsOf("load.core>0"), "1|2 3|");

        const QString essay(3000, u'ü');
        setAssets(*m_store, 1, {{"notes", essay + "a"}, {"room", "B1"}});
        setAssets(*m_store, 1, {{"notes", essay + "b"}, {"room", ""}});
        setAssets(*m_store, 4, {{"room", "B2"}});
        QCOMPARE(idsOf("notes~üb") + u'|' + idsOf("notes~üa") + u'|' + idsOf("room>A"), "1||4");

        add(*m_store, {scanOf("elsewhere", 6, {nvidiaCard(1, 1)})});
        QCOMPARE(idsOf("sewh") + u'|' + idsOf("ws1") + u'|' + idsOf("ÜÜB 4090"), "1|2|1");

        merge(*m_store, 2, 4);
        QCOMPARE(idsOf("room>A"), "2");
        unmerge(*m_store, "4");
        QCOMPARE(idsOf("room>A"), "4");
        erase(*m_store, {false, 4});
        QCOMPARE(m_store->integer("SELECT count(*) FROM card_values WHERE card = 4"), 0);
    }

    void sheetsAsPeopleSaveThemGiveTheSame()
    {
        const QString clean
            = "serial,tag,owner,purchase_date,price,Funding\n$1,A-1,\"Müller, Jo\",2026-03-25,1299.50,EU\n";
        const QList<QByteArray> sheets{
            sheet(clean),
            "\xef\xbb\xbf" + sheet(clean).replace("\n", "\r\n"),
            QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)
                .encode(QString::fromUtf8(sheet(clean))),
            sheet("GPUs, by serial;;\n;;\nSERIAL NO.;Asset Tag;OWNER;Purchase Date;Price;funding;\n\n$1;A-1;Müller, "
                  "Jo;25.03.2026;1.299,50;EU;\n;;;\n"),
            sheet("S/N\tTag\tOwner\tPurchased\tCost\tFunding\n0$1 \tA-1\tMüller, Jo\t3/25/26\t1,299.5\tEU"),
            sheet("sep=;\nserial;tag;owner;purchase date;price;funding\n$1;A-1;Müller, Jo;25 Mar 2026;1 299,50;EU\n"),
            sheet("serial;tag;owner;purchase date;price;funding\n$1;A-1;Müller, Jo;March 25th, 2026;1299,5;EU\n"),
            sheet("serial;tag;owner;purchase date;price;funding\n$1;A-1;Müller, Jo;46106;1299,50;EU\n")};
        const Assets expected{{"tag", "A-1"},
                              {"owner", "Müller, Jo"},
                              {"purchase_date", "2026-03-25"},
                              {"price", "1299.50"},
                              {"funding", "EU"}};
        for (const QByteArray& each : sheets) {
            const SheetOutcome outcome = take(each);
            QVERIFY2(outcome.matched.size() == 1 && outcome.changedCards() == (each == sheets.first() ? 1 : 0),
                     each.constData());
            QCOMPARE(loadCard(*m_store, 1).assets, expected);
        }
    }

    void aFormattedSerialAndTwoHeadingsOfOneFieldLoseNothing()
    {
        take("Serial;Location;Room;Comments;Remarks\n1.654.923.018.001;North;B1;new;loud\n1654923018002,0;;B2;;\n");
        QCOMPARE(loadCard(*m_store, 1).assets,
                 (Assets{{"room", "B1"}, {"room_location", "North"}, {"notes", "new"}, {"notes_remarks", "loud"}}));
        QCOMPARE(loadCard(*m_store, 2).assets, (Assets{{"room", "B2"}}));
        VERIFY_CONTAINS(refusalOf([&] { take(sheet("serial,room,room\n$1,1,2\n")); }), "both the field room");
    }

    void anAmbiguousDateChangesNothing()
    {
        const QString unclear = "serial,owner,warranty end\n$2,Bob,\n$1,Ada,03/04/2026\n";
        VERIFY_CONTAINS(refusalOf([&] { take(sheet(unclear)); }), "line 3, warranty end: \"03/04/2026\" is ambiguous");
        QVERIFY(loadCard(*m_store, 2).assets.isEmpty());
        take(sheet(unclear), DateOrder::MonthFirst);
        QCOMPARE(loadCard(*m_store, 1).assets["warranty_end"], "2026-03-04");
        take(sheet(unclear + "77,Cy,25/12/2026\n"));
        QCOMPARE(loadCard(*m_store, 1).assets["warranty_end"], "2026-04-03");
        VERIFY_CONTAINS(readSheet(sheet("serial,price\n$1,1299,50\n")).badCells.value(0).reason, "without a heading");
        VERIFY_CONTAINS(refusalOf([&] { take(sheet("serial,notes\n$1,\"cut")); }), "cut short");
        VERIFY_CONTAINS(refusalOf([&] { take("owner,room\nAda,1\n"); }), "Serial, UUID or Tag");
    }

    void rowsThatMatchNothingAreReported()
    {
        setAssets(*m_store, 4, {{"tag", "A-4"}});
        const SheetOutcome outcome = take(sheet("serial,uuid,tag,room\n999999,,,R1\n1.65492E+12,,,R2\n$1," + uuidOf(2)
                                                + ",,R3\nSTICKER7,,a-4,R4\n,,,R5\n$2,,,R6\n$2,,,R7\n"));
        QStringList reasons;
        for (const auto& [line, why, waits] : outcome.unmatched)
            reasons << QString::number(line) + u' ' + why.right(21);
        QCOMPARE(reasons.join(u'|'),
                 "2 ard has serial 999999|3 s rounded that serial|4 se of different cards|6 o serial, UUID or tag|8 s "
                 "about the same card");
        QCOMPARE(loadCard(*m_store, theCard(*m_store, "sticker7")).assets["room"], "R4");
        VERIFY_CONTAINS(refusalOf([&] { setAssets(*m_store, 1, {{"owner", "Ada"}, {"tag", "A-4"}}); }),
                        "that of card 4");
        QVERIFY(loadCard(*m_store, 1).assets.isEmpty());
    }

    void textStaysText()
    {
        const QString markup = "</td><img src=x onerror=alert(1)>";
        const Assets nasty{{"owner", "=cmd|' /C calc'!A0"},
                           {"room", "x'); DROP TABLE cards; --\\"},
                           {"notes", markup + "\n\"two\" lines"},
                           {"host", "shelf"}};
        setAssets(*m_store, 1, nasty);
        QCOMPARE(loadCard(*m_store, 1).assets, nasty);
        for (const auto write : {asCsv, asSnipeIt, asNetboxModules, asNetboxBays, asNetboxTypes}) {
            const auto rows = importers::readDelimited(QString::fromUtf8(write(cards()).bytes), u',');
            QVERIFY(rows.size() > 3);
            for (const auto& row : rows) {
                QCOMPARE(row.cells.size(), rows.first().cells.size());
                QVERIFY(row.cells.filter(QRegularExpression("^[=+@-]")).isEmpty());
            }
        }
        const SheetOutcome again = take(asCsv(cards()).bytes);
        QCOMPARE(again.text(), "4 rows matched, 0 cards changed, 0 rows left out");

        const QByteArray page = asHtml(cards()).bytes;
        QVERIFY(page.contains("&lt;img") && !page.contains("<img"));
        const Outcome tidy = runProgram("tidy", {"-q", "-e"}, page);
        QVERIFY2(tidy.status == 0, qPrintable(tidy.err));
        if (!QStandardPaths::findExecutable("promtool").isEmpty()) {
            const Outcome check = runProgram("promtool", {"check", "metrics"}, asPrometheus(cards()).bytes);
            QVERIFY2(check.status == 0, qPrintable(check.err));
        }
    }

    void exportsSayWhatTheirProgramsExpect()
    {
        setAssets(
            *m_store, 1,
            {{"tag", "A-1"}, {"purchase_date", "2026-01-31"}, {"warranty_end", "2029-01-30"}, {"price", "$1,599"}});
        const auto lineOf
            = [&](auto write, int line) { return QString::fromUtf8(write(cards()).bytes).section(u'\n', line, line); };
        QCOMPARE(lineOf(asGresConf, 1), "NodeName=ws1 Name=gpu Type=rtx_4090 File=/dev/nvidia1 Flags=nvidia_gpu_env");
        QVERIFY(asGresConf(cards()).bytes.contains("# NodeName=ws1 Gres=gpu:rtx_4090:2\n"));
        QCOMPARE(asGresConf(cards()).remarks,
                 QStringList{"card 4 in ws2 is left out: no scan has reported its device file"});
        QCOMPARE(lineOf(asNetboxTypes, 0), "manufacturer,model,part_number");
        QCOMPARE(lineOf(asNetboxTypes, 1), "NVIDIA,NVIDIA GeForce RTX 4090,");
        QCOMPARE(lineOf(asNetboxBays, 2), "ws1,GPU 0000:02:00.0");
        VERIFY_CONTAINS(lineOf(asNetboxModules, 1),
                        "ws1,GPU 0000:01:00.0,NVIDIA GeForce RTX 4090,active," + serialOf(1) + ",A-1,");
        VERIFY_CONTAINS(lineOf(asSnipeIt, 1), ",GPU,NVIDIA,,2026-01-31,1599,36,");
        VERIFY_CONTAINS(lineOf(asSnipeIt, 2), ",dieshot-2,");
        const QString metrics = QString::fromUtf8(asPrometheus(cards()).bytes);
        VERIFY_CONTAINS(metrics, "dieshot_inventory_memory_total_bytes{card=\"3\",host=\"ws2\"} 16106127360");
        QVERIFY(!metrics.contains("memory_total_bytes{card=\"4\""));
    }

    void aBackupRestoresIntoEitherKind()
    {
        setAssets(*m_store, 1, {{"owner", "Ada"}});
        add(*m_store, {scanOf("ws3", 9, {arcCard(3)})});
        merge(*m_store, 4, 5);
        setRetired(*m_store, {false, 2}, true);
        const QByteArray backup = backupOf(*m_store).bytes;
        for (const QString& address : {m_stores.freshFile(), m_stores.fresh()}) {
            Database other(Address::parse(address), Access::Write);
            VERIFY_CONTAINS(refusalOf([&] { restore(other, backup.left(backup.size() / 2)); }), "cut short");
            VERIFY_CONTAINS(refusalOf([&] { restore(other, QByteArray(backup).replace("\"KLUv", "\"AAAA")); }),
                            "damaged");
            VERIFY_CONTAINS(
                refusalOf([&] { restore(other, QByteArray(backup).replace("\"version\": 2", "\"version\": 99")); }),
                "newer");
            QCOMPARE(restore(other, backup), "restored 3 hosts, 4 cards and 3 scans");
            QCOMPARE(backupOf(other).bytes, backup);
            QCOMPARE(changesAsJson(changesIn(other, {}), editsIn(other, {})),
                     changesAsJson(changesIn(*m_store, {}), editsIn(*m_store, {})));
            VERIFY_CONTAINS(restore(other, backup), "already");
            unmerge(other, "5");
            VERIFY_CONTAINS(refusalOf([&] { restore(other, backup); }), "only into an empty");
        }
    }

    void aScanThatAnEarlierReleaseStoredIsRecognised()
    {
        const QByteArray file = readFile(sourcePath("tests/data/snapshot-v1-rtx4090.json"));
        QVERIFY(add(*m_store, {parseSnapshot(file).value()}).isNew); // It is stored with the peaks of that release.
        QVERIFY(!add(*m_store, readNewScans(file, {}).first()).isNew);
        QVERIFY(add(*m_store, readNewScans(QByteArray(file).replace("3105000000", "3120000000"), {}).first()).isNew);
    }
};

DIESHOT_TEST(InventoryAssetsTest)
#include "core/model/snapshot_format.h"
#include "inventory_assets_test.moc"
