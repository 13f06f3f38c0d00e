#include "core/inventory/edit/asset_values.h"
#include "core/inventory/exchange/xlsx.h"
#include "core/inventory/exchange/xlsx_numbers.h"
#include "core/inventory/exchange/zip.h"
#include "core/text/csv.h"

#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

/// The places of the cell formats in `stylesPart`.
enum class XlsxStyle { Plain, Heading, Text, Money, Date, DateAndTime };

const QString mainNamespace = QStringLiteral("http://schemas.openxmlformats.org/spreadsheetml/2006/main");
const QString relationNamespace = QStringLiteral("http://schemas.openxmlformats.org/officeDocument/2006/relationships");

QByteArray xmlPart(const QString& root)
{
    return "<?xml version='1.0' encoding='UTF-8' standalone='yes'?>\n" + root.toUtf8();
}

QByteArray typesPart()
{
    return xmlPart(
        QString("<Types xmlns='http://schemas.openxmlformats.org/package/2006/content-types'>"
                "<Default Extension='rels' ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
                "<Default Extension='xml' ContentType='application/xml'/>"
                "<Override PartName='/xl/workbook.xml' ContentType='%1.sheet.main+xml'/>"
                "<Override PartName='/xl/worksheets/sheet1.xml' ContentType='%1.worksheet+xml'/>"
                "<Override PartName='/xl/styles.xml' ContentType='%1.styles+xml'/></Types>")
            .arg("application/vnd.openxmlformats-officedocument.spreadsheetml"));
}

/// Each relation is a kind and a path. The kind serves as its id.
QByteArray relationsPart(const QMap<QString, QString>& relations)
{
    QString xml = "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>";
    for (const auto& [kind, path] : relations.asKeyValueRange())
        xml += QString("<Relationship Id='%1' Type='%2/%1' Target='%3'/>").arg(kind, relationNamespace, path);
    return xmlPart(xml + "</Relationships>");
}

QByteArray stylesPart()
{
    QString formats;
    for (const auto& [number, font] : {std::pair{0, 0}, {0, 1}, {49, 0}, {4, 0}, {164, 0}, {165, 0}})
        formats += QString("<xf numFmtId='%1' fontId='%2' fillId='0' borderId='0' xfId='0' applyNumberFormat='1' "
                           "applyFont='1'/>")
                       .arg(number)
                       .arg(font);
    return xmlPart(QString("<styleSheet xmlns='%1'><numFmts count='2'><numFmt numFmtId='164' formatCode='yyyy-mm-dd'/>"
                           "<numFmt numFmtId='165' formatCode='yyyy-mm-dd hh:mm'/></numFmts>"
                           "<fonts count='2'><font><sz val='11'/><name val='Calibri'/></font>"
                           "<font><b/><sz val='11'/><name val='Calibri'/></font></fonts>"
                           "<fills count='2'><fill><patternFill patternType='none'/></fill>"
                           "<fill><patternFill patternType='gray125'/></fill></fills>"
                           "<borders count='1'><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
                           "<cellStyleXfs count='1'><xf numFmtId='0' fontId='0' fillId='0' borderId='0'/>"
                           "</cellStyleXfs><cellXfs count='6'>%2</cellXfs></styleSheet>")
                       .arg(mainNamespace, formats));
}

/// Spells as `_x001B_` each character that XML cannot hold, and the start of what would be taken for such a spelling.
QString xlsxEscaped(const QString& text)
{
    static const QRegularExpression special(R"([\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]|_(?=x[0-9A-Fa-f]{4}_))");
    QString escaped;
    qsizetype done = 0;
    for (const auto& match : special.globalMatch(text)) {
        const QString code = QString::number(match.captured().at(0).unicode(), 16).toUpper().rightJustified(4, u'0');
        escaped += text.sliced(done, match.capturedStart() - done) + "_x" + code + u'_';
        done = match.capturedEnd();
    }
    return QString(escaped + text.sliced(done)).toHtmlEscaped();
}

QString referenceOf(qsizetype column, qsizetype line)
{
    QString letters;
    for (; column >= 0; column = column / 26 - 1)
        letters.prepend(QChar(static_cast<char16_t>(u'A' + column % 26)));
    return letters + QString::number(line);
}

QString cellXml(const QString& reference, const XlsxValue& value, XlsxStyle textStyle)
{
    const auto number = [&](double figure, XlsxStyle style) {
        return QString("<c r='%1' s='%2'><v>%3</v></c>")
            .arg(reference, QString::number(static_cast<int>(style)), exactNumber(figure));
    };
    const auto daysOf = [](QDate day) { return static_cast<double>(spreadsheetEpoch().daysTo(day)); };
    constexpr double millisecondsPerDay = 86'400'000;
    if (const auto* text = std::get_if<QString>(&value))
        return QString("<c r='%1' s='%2' t='inlineStr'><is><t xml:space='preserve'>%3</t></is></c>")
            .arg(reference, QString::number(static_cast<int>(textStyle)), xlsxEscaped(*text));
    if (const auto* figure = std::get_if<double>(&value))
        return number(*figure, XlsxStyle::Plain);
    if (const auto* money = std::get_if<Money>(&value))
        return number(money->amount, XlsxStyle::Money);
    if (const auto* day = std::get_if<QDate>(&value))
        return number(daysOf(*day), XlsxStyle::Date);
    if (const auto* time = std::get_if<QDateTime>(&value))
        return number(daysOf(time->date()) + time->time().msecsSinceStartOfDay() / millisecondsPerDay,
                      XlsxStyle::DateAndTime);
    return {};
}

/// In characters. A date in a column that is too narrow shows as ###.
qsizetype widthFor(const XlsxValue& value)
{
    constexpr qsizetype widest = 44;
    if (const auto* text = std::get_if<QString>(&value))
        return std::min(text->size(), widest);
    if (std::holds_alternative<QDateTime>(value))
        return 16;
    return std::holds_alternative<QDate>(value) || std::holds_alternative<Money>(value) ? 11 : 0;
}

QByteArray worksheetPart(const QStringList& headings, const QList<QList<XlsxValue>>& rows)
{
    constexpr qsizetype roomForTheFilter = 4;
    QList<qsizetype> widths(headings.size());
    QString data;
    qsizetype line = 0;
    const auto addRow = [&](const QList<XlsxValue>& values, XlsxStyle textStyle) {
        data += QString("<row r='%1'>").arg(++line);
        for (qsizetype column = 0; column < headings.size(); ++column) {
            data += cellXml(referenceOf(column, line), values.value(column), textStyle);
            widths[column] = std::max(widths[column], widthFor(values.value(column)) + roomForTheFilter);
        }
        data += "</row>";
    };
    addRow({headings.begin(), headings.end()}, XlsxStyle::Heading);
    for (const QList<XlsxValue>& row : rows)
        addRow(row, XlsxStyle::Text);

    QString columns;
    for (qsizetype column = 0; column < widths.size(); ++column)
        columns += QString("<col min='%1' max='%1' width='%2' customWidth='1'/>").arg(column + 1).arg(widths[column]);
    return xmlPart(QString("<worksheet xmlns='%1'><sheetViews><sheetView workbookViewId='0'>"
                           "<pane ySplit='1' topLeftCell='A2' activePane='bottomLeft' state='frozen'/></sheetView>"
                           "</sheetViews><cols>%2</cols><sheetData>%3</sheetData><autoFilter ref='A1:%4'/></worksheet>")
                       .arg(mainNamespace, columns, data, referenceOf(headings.size() - 1, line)));
}

} // namespace

QByteArray writeXlsx(const QString& name, const QStringList& headings, const QList<QList<XlsxValue>>& rows)
{
    const QString book = QString("<workbook xmlns='%1' xmlns:r='%2'><bookViews><workbookView/></bookViews><sheets>"
                                 "<sheet name=\"%3\" sheetId='1' r:id='worksheet'/></sheets></workbook>")
                             .arg(mainNamespace, relationNamespace, xlsxEscaped(name));
    return zipped({{"[Content_Types].xml", typesPart()},
                   {"_rels/.rels", relationsPart({{"officeDocument", "xl/workbook.xml"}})},
                   {"xl/workbook.xml", xmlPart(book)},
                   {"xl/_rels/workbook.xml.rels",
                    relationsPart({{"worksheet", "worksheets/sheet1.xml"}, {"styles", "styles.xml"}})},
                   {"xl/styles.xml", stylesPart()},
                   {"xl/worksheets/sheet1.xml", worksheetPart(headings, rows)}});
}

} // namespace dieshot::inventory
