// Reading a lab's spreadsheet as it is, and merging it.
#include "core/inventory/edit/adding.h"
#include "core/inventory/edit/assets.h"
#include "core/inventory/edit/waiting_rows.h"
#include "core/inventory/exchange/exports.h"
#include "core/inventory/exchange/spreadsheet.h"
#include "core/inventory/exchange/xlsx.h"
#include "core/inventory/exchange/zip.h"
#include "core/inventory/query/questions.h"
#include "tests/support/lab_scans.h"
#include "tests/support/program.h"
#include "tests/support/stores.h"
#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace dieshot;
using namespace dieshot::inventory;
using namespace dieshot::test;

class SheetTest : public QObject
{
    Q_OBJECT

    Stores m_stores;
    QString m_address;
    std::unique_ptr<Database> m_store;

    static QByteArray csv(QString text) { return text.replace("@1", serialOf(1)).replace("@2", serialOf(2)).toUtf8(); }
    SheetOutcome take(const QString& text) { return mergeSheet(*m_store, readSheet(csv(text))); }
    Assets assetsOf(CardId card) { return loadCard(*m_store, card).assets; }
    Outcome run(const QStringList& words, const QByteArray& input = {}) const
    {
        return runCli(QStringList{"inventory"} + words + QStringList{"--db", m_address}, input);
    }

    /// It reports no serial.
    static Device geforce(int card, int bus, const QString& model)
    {
        Device device = nvidiaCard(card, bus, {{"name"_key, QString("NVIDIA GeForce RTX " + model)}});
        device.properties.remove("serial"_key);
        return device;
    }

    /// A workbook with the headings Tag and `heading`. `cell` is the XML of B2, whose style 1 has the number format.
    static QByteArray workbookWith(const QString& heading, const QString& cell, const QString& format = "General",
                                   const QString& bookProperties = {})
    {
        ZipFiles files = unzipped(writeXlsx("GPUs", {"Tag"}, {}), [](const QString&) { return true; });
        const QString text = "<c t='inlineStr'><is><t>%1</t></is></c>";
        files["xl/worksheets/sheet1.xml"]
            = QString("<worksheet><sheetData><row>%1%2</row><row>%3%4</row></sheetData></worksheet>")
                  .arg(text.arg("Tag"), text.arg(heading), text.arg("T-1"), cell)
                  .toUtf8();
        files["xl/styles.xml"] = QString("<styleSheet><numFmts><numFmt numFmtId='170' formatCode='%1'/></numFmts>"
                                         "<cellXfs><xf/><xf numFmtId='170'/><xf numFmtId='14'/></cellXfs></styleSheet>")
                                     .arg(format)
                                     .toUtf8();
        files["xl/workbook.xml"].replace("<bookViews>", bookProperties.toUtf8() + "<bookViews>");
        return zipped(files);
    }

    /// The first row's cells but its tag, or why it is bad.
    static QString readingOf(const QByteArray& bytes)
    {
        Sheet sheet = readSheet(bytes);
        if (!sheet.badCells.isEmpty())
            return "bad: " + sheet.badCells.first().reason;
        sheet.rows.first().cells.remove("tag");
        return sheet.rows.first().cells.values().join(u'|');
    }

private Q_SLOTS:
    void initTestCase_data() { Stores::addKinds(); }

    void init()
    {
        m_store.reset();
        m_address = m_stores.fresh();
        SKIP_WITHOUT_STORE(m_address);
        m_store = std::make_unique<Database>(Address::parse(m_address), Access::Write);
        add(*m_store, {scanOf("ws1", 1, {nvidiaCard(1, 1), nvidiaCard(2, 2)})});
        add(*m_store, {scanOf("ws2.cs.example", 1, {geforce(3, 1, "4070 Ti"), geforce(4, 2, "4070")})});
    }

    void headingsAndShortFormsMeanTheirFields()
    {
        take("Serial,Custodian,Warranty,Price (EUR)\n@1,Ada,2028-03-31,1.299\n");
        QCOMPARE(assetsOf(1),
                 (Assets{{"owner", "Ada"}, {"warranty_end", "2028-03-31"}, {"price", "1299"}, {"currency", "EUR"}}));
        take("Serial,Checked Out To,Warranty\n@2,Bob,36\n");
        QCOMPARE(assetsOf(2), (Assets{{"owner", "Bob"}, {"warranty_length", "36"}}));

        QCOMPARE(run({"set", "3", "warranty=2030-01-01", "price=US$5"}).out,
                 "card 3: price=5, warranty_end=2030-01-01, currency=USD\n");
        QCOMPARE(findCards(*m_store, {Filter({"warranty>2029"})}).size(), 1);
        VERIFY_CONTAINS(run({"set", "3", "model=X"}).err, "asset.model");
        setAssets(*m_store, 3, {{"price", ""}});
        QCOMPARE(assetsOf(3), (Assets{{"warranty_end", "2030-01-01"}}));
    }

    void aPriceIsANumberWithACurrency()
    {
        for (const auto& [typed, read] : QList<std::pair<QString, QString>>{{"$4,650.00", "$|4650"},
                                                                            {"4.650,5 €", "EUR|4650.50"},
                                                                            {"chf 1'200.-", "CHF|1200"},
                                                                            {"$100 CAD", "CAD|100"},
                                                                            {"12 500 kr.", "kr|12500"},
                                                                            {"₹1,20,000", "INR|120000"},
                                                                            {"４６５０", "4650"},
                                                                            {"TBD", ""}})
            QCOMPARE(readingOf(csv("Tag;Price\nT;" + typed)), read);
        for (const QString& typed : QStringList{"4.5M", "4k", "ca 100", "€100 USD", "-5", "1.2345", "#REF!"})
            VERIFY_CONTAINS(readingOf(csv("Tag;Price\nT;" + typed)), "bad: ");
        QCOMPARE(readingOf("Tag;Currency;Price\nT;usd;$5"), "USD|5");
        VERIFY_CONTAINS(readingOf("Tag;Price;Currency\nT;5 EUR;USD"), "two currencies");
    }

    void allBadCellsAreListedAndTheOtherRowsMerge()
    {
        const Outcome merged = run({"assets", "-", "--json"},
                                   csv("Serial,Price,Warranty end\n@1,donated,expired\n@2,10,n/a\n7,1,2026-01-01,50\n"
                                       "Total,11,\n"));
        QCOMPARE(merged.status, 0);
        QStringList places;
        for (const QJsonValue cell : QJsonDocument::fromJson(merged.bytes)["bad_cells"].toArray())
            places << QString("%1 %2").arg(cell["line"].toInt()).arg(cell["column"].toString());
        QCOMPARE(places.join(u'|'), "2 Price|2 Warranty end|4 column 4");
        QVERIFY(assetsOf(1).isEmpty());
        QCOMPARE(assetsOf(2), (Assets{{"price", "10"}}));
        QVERIFY(waitingRows(*m_store).isEmpty());
    }

    void aDryRunTellsWhatTheMergeThenDoes()
    {
        setAssets(*m_store, 1, {{"owner", "Ada"}});
        const QByteArray sheet = csv("Serial,Custodian\n@1,Bob\n77001,Cy\n");
        const QString text = run({"assets", "-", "--dry-run"}, sheet).out.simplified();
        for (const QString& part : QStringList{"Custodian owner", "2 1 owner Ada Bob", "3 no card has serial 77001"})
            VERIFY_CONTAINS(text, part);
        QJsonObject foretold
            = QJsonDocument::fromJson(run({"assets", "-", "--dry-run", "--json"}, sheet).bytes).object();
        QCOMPARE(assetsOf(1)["owner"], "Ada");
        QVERIFY(waitingRows(*m_store).isEmpty());
        foretold["dry_run"] = false;
        QCOMPARE(QJsonDocument::fromJson(run({"assets", "-", "--json"}, sheet).bytes).object(), foretold);
    }

    void hostAndModelFindACardOnlyWithoutDoubt()
    {
        const QString sheet = "Tag,Hostname,Model,Serial\nA,WS2,ASUS RTX4070Ti 12 GB,STICKER1\nB,ws2.ee.example,4070,\n"
                              "C,ws1,RTX 4090,\nD,ws2,RTX 4070 Super,\nE,ws1,RTX 4090,99001\n";
        QCOMPARE(take(sheet).text(), "1 row matched, 1 card changed, 3 rows waiting, 1 row left out");
        QCOMPARE(assetsOf(3), (Assets{{"tag", "A"}, {"serial", "STICKER1"}}));
        QCOMPARE(take("Host,Model,Owner\nws2,4070,Ada\nws2,4070,Bob\n").matched.size(), 0);
        // The other twin is named by its serial, or this one by its slot.
        take("Host,Model,Serial,Owner\nws1,4090,,Ada\nws1,4090,@1,Bob\n");
        take("Host,Model,Slot,Room\nws1,4090,0000:02:00.0,B2\n");
        QCOMPARE(assetsOf(2), (Assets{{"owner", "Ada"}, {"room", "B2"}}));
    }

    void rowsWaitForTheirCards()
    {
        const QString sheet = "Tag,Serial,Host,Model,Price\nA," + serialOf(5)
            + ",,,$1\nB,TBD,ws3,RTX 5090,2\nC,TBD,,,3\n,,ws4,RTX 5080,4\n,,ws4,RTX 5080,5\n";
        QCOMPARE(take(sheet).waitingRows(), 5);
        take(sheet);
        take("Tag,Owner\nA,Ada\n");
        QCOMPARE(waitingRows(*m_store).size(), 5);
        VERIFY_CONTAINS(run({"waiting"}).out.simplified(), "1 A " + serialOf(5) + " Ada 1 $");
        QVERIFY(!run({"waiting", "--redact"}).out.contains("Ada"));

        add(*m_store, {scanOf("ws3", 2, {nvidiaCard(5, 1), geforce(6, 2, "5090")})});
        QCOMPARE(assetsOf(5), (Assets{{"tag", "A"}, {"owner", "Ada"}, {"price", "1"}, {"currency", "$"}}));
        QCOMPARE(assetsOf(6), (Assets{{"tag", "B"}, {"price", "2"}}));
        setAssets(*m_store, 4, {{"tag", "c"}});
        QCOMPARE(assetsOf(4), (Assets{{"tag", "c"}, {"price", "3"}}));
        // Two rows fit this card, so it gets neither.
        add(*m_store, {scanOf("ws4", 2, {geforce(7, 1, "5080")})});
        QVERIFY(assetsOf(7).isEmpty());
        QCOMPARE(run({"waiting", "--drop", "4", "--drop", "99"}).status, 2);
        QCOMPARE(run({"waiting", "--drop", "all"}).out, "dropped 2 waiting rows\n");
    }

    void aRowOnOrderDoesNotGoToTheTwinThatIsThere()
    {
        take("UUID,Host,Model,Owner,Room\n" + uuidOf(4) + ",ws2,RTX 4070,Ada,\n,ws2,RTX 4070,Bob,B2\n");
        add(*m_store, {scanOf("ws2.cs.example", 2, {geforce(4, 2, "4070")})});
        QCOMPARE(assetsOf(4), (Assets{{"owner", "Ada"}}));
        add(*m_store, {scanOf("ws2.cs.example", 3, {geforce(4, 2, "4070"), geforce(8, 3, "4070")})});
        QCOMPARE(assetsOf(5), (Assets{{"owner", "Bob"}, {"room", "B2"}}));
    }

    void noTagGoesToTwoCards()
    {
        QCOMPARE(take("Serial,Tag\n88001,T\n@1,T\n@2,t\n").text(), "1 row matched, 1 card changed, 2 rows left out");
        QCOMPARE(theCard(*m_store, "tag:T"), 1);
    }

    void noEncodingIsGuessed()
    {
        const QByteArray polish = csv("Serial;Owner\n@1;") + "\xa3ukasz Wi\x9cniewski";
        const Outcome refused = run({"assets", "-"}, polish);
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.err, "line 2 is not valid UTF-8; name the file's encoding with --encoding");
        VERIFY_CONTAINS(run({"assets", "-"}, csv("Serial;Owner\n@1;Zo") + "\xeb").err, "not valid UTF-8");
        VERIFY_CONTAINS(run({"assets", "-", "--encoding", "klingon"}, polish).err, "not a known encoding");
        QCOMPARE(run({"assets", "-", "--encoding", "windows-1250"}, polish).status, 0);
        QCOMPARE(assetsOf(1)["owner"], "Łukasz Wiśniewski");
        run({"assets", "-", "--encoding", "windows-1250"}, "\xef\xbb\xbf" + csv("Serial;Owner\n@2;Zoë"));
        QCOMPARE(assetsOf(2)["owner"], "Zoë");

        const QByteArray output = smiCsv({9}).replace("GeForce", "Ge\xa3orce");
        VERIFY_CONTAINS(runCli({"list", "--from", "-"}, output).out, "Ge\uFFFDorce RTX");
        VERIFY_CONTAINS(runCli({"list", "--from", "-", "--encoding", "cp1250"}, output).out, "GeŁorce RTX");
        run({"add", "-", "--host", "ws9", "--encoding", "cp1250"}, output);
        VERIFY_CONTAINS(run({"list", "ws9"}).out, "GeŁorce RTX");
    }

    void aWorkbooksCellsAreReadByTheirTypes()
    {
        const auto number = [](const char* value, int style = 1) {
            return QString("<c s='%1'><v>%2</v></c>").arg(style).arg(QLatin1StringView(value));
        };
        QCOMPARE(readingOf(workbookWith("Price", number("1.234"))), "1.23");
        QCOMPARE(readingOf(workbookWith("Price", number("4650"), "\"$\"#,##0.00_);[Red]\\(\"$\"#,##0.00\\)")),
                 "$|4650");
        QCOMPARE(readingOf(workbookWith("Price", number("9.5"), "#,##0.00\\ [$€-407]")), "EUR|9.50");
        QCOMPARE(readingOf(workbookWith("Price", number("9"), "0 \"USD\"")), "USD|9");
        QCOMPARE(readingOf(workbookWith("Delivered", number("46106", 2))), "2026-03-25");
        QCOMPARE(readingOf(workbookWith("Purchased", number("46106.5"), "[$-409]d/m/yy h:mm")), "2026-03-25");
        QCOMPARE(readingOf(workbookWith("Purchased", number("44644", 2), "", "<workbookPr date1904='1'/>")),
                 "2026-03-25");
        QCOMPARE(readingOf(workbookWith("Serial", number("1.654923018001E+12"))), serialOf(1));
        QCOMPARE(readingOf(workbookWith("Room", number("7"), "000")), "007");
        QCOMPARE(readingOf(workbookWith("Share", number("0.07"), "0%")), "7%");
        QCOMPARE(readingOf(workbookWith("Owner",
                                        "<c t='inlineStr'><is><r><rPr><b/></rPr><t>A</t></r><r><t>d_x0061_</t></r>"
                                        "<rPh><t>hint</t></rPh></is></c>")),
                 "Ada");
        QCOMPARE(readingOf(workbookWith("Price", "<c><f>2*3</f><v>6</v></c>")), "6");
        VERIFY_CONTAINS(readingOf(workbookWith("Price", "<c><f>2*3</f><v/></c>")), "without a value");
        VERIFY_CONTAINS(readingOf(workbookWith("Owner", "<c t='e'><v>#N/A</v></c>")), "the error #N/A");
        VERIFY_CONTAINS(readingOf(workbookWith("Price", number("4650", 2))), "not a price");
    }

    void aBadWorkbookIsRefused()
    {
        const auto refusalFor = [](const QByteArray& bytes) { return refusalOf([&] { readSheet(bytes); }); };
        const QByteArray whole = workbookWith("Owner", {});
        VERIFY_CONTAINS(refusalFor(whole.chopped(30)), "cut off");
        VERIFY_CONTAINS(refusalFor(zipped({{"content.xml", "<a/>"}})), "not an .xlsx workbook");
        VERIFY_CONTAINS(refusalFor(workbookWith("Owner", "<c t='s'><v>3</v></c>")), "damaged");
        VERIFY_CONTAINS(refusalFor(workbookWith("Owner", "<c>")), "damaged");
        VERIFY_CONTAINS(refusalFor(zipped({{"xl/large.xml", QByteArray(65 << 20, ' ')}})), "64 MiB");
        VERIFY_CONTAINS(refusalFor(workbookWith("Owner", QString("</row><row><c r='XFD1'><v>1</v></c>").repeated(300))),
                        "4 million cells");
        VERIFY_CONTAINS(refusalOf([&] { readSheet(whole, {.worksheet = "Other"}); }), "--sheet takes \"GPUs\"");
    }

    void anExportedWorkbookReadsBack()
    {
        const Assets noted{
            {"owner", "=1+1"}, {"notes", "two\nlines _x0041_ \x01<&>"}, {"price", "4650.50"}, {"currency", "USD"},
            {"tag", "007"},    {"warranty_end", "2028-03-31"},          {"model", "own"},     {"cost_centre", "47"}};
        setAssets(*m_store, 1, noted);
        const QByteArray bytes = run({"export", "--format", "xlsx"}).bytes;
        const QList<TableRow> rows = readXlsx(bytes).first().rows;
        const auto cell = [&](const QString& heading) {
            const auto& headings = rows[0].cells;
            return rows[1].cells.value(std::ranges::find(headings, heading, &TableCell::text) - headings.begin());
        };
        QCOMPARE(cell("Memory (GiB)").text, "23.99");
        QCOMPARE(cell("Price").kind, TableCell::Kind::Number);
        QCOMPARE(cell("Serial").kind, TableCell::Kind::Text);
        QCOMPARE(mergeSheet(*m_store, readSheet(bytes)).text(), "4 rows matched, 0 cards changed, 0 rows left out");

        Database other(Address::parse(m_stores.freshFile()), Access::Write);
        add(other, {scanOf("elsewhere", 1, {nvidiaCard(2, 1), nvidiaCard(1, 2)})});
        mergeSheet(other, readSheet(bytes));
        QCOMPARE(loadCard(other, 2).assets, noted);
    }
};

DIESHOT_TEST(SheetTest)
#include "sheet_test.moc"
