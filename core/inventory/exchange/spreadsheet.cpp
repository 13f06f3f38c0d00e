#include "core/inventory/exchange/spreadsheet.h"

#include "core/importers/delimited.h"
#include "core/inventory/exchange/spreadsheet_columns.h"
#include "core/inventory/query/fields.h"
#include "core/text/decoding.h"

#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

const QString neededHeadings
    = QStringLiteral("row of headings with Serial, UUID or Tag and another column, or with Host and Model");

struct Grid
{
    TableRow headings;
    QList<TableRow> rows;
};

/// Titles may stand above the headings.
std::optional<Grid> gridIn(const QList<TableRow>& rows)
{
    constexpr qsizetype latestHeadings = 100;
    for (qsizetype index = 0; index < std::min(rows.size(), latestHeadings); ++index) {
        if (isRowOfHeadings(rows[index]))
            return Grid{rows[index], rows.mid(index + 1)};
    }
    return std::nullopt;
}

/// Our own CSV puts an apostrophe before what would be a formula.
QString unguarded(const QString& cell)
{
    const bool isGuarded = cell.size() > 1 && cell[0] == u'\'' && QStringView(u"=+@-").contains(cell[1]);
    return isGuarded ? cell.mid(1) : cell;
}

QList<TableRow> tableRowsOf(const QList<importers::DelimitedRow>& delimited)
{
    QList<TableRow> rows;
    for (const importers::DelimitedRow& each : delimited) {
        TableRow row{each.line};
        row.cells.reserve(each.cells.size());
        for (const QString& cell : each.cells)
            row.cells << TableCell{unguarded(cell)};
        rows << row;
    }
    return rows;
}

QString textOfSheet(const QByteArray& bytes, const QString& encoding)
{
    const Decoded decoded = decode(bytes, encoding);
    const QString text = cleaned(decoded.text);
    if (!decoded.isValid) {
        const qsizetype place = text.indexOf(QChar::ReplacementCharacter);
        refuse(QString("%1 is not valid %2; name the file's encoding with --encoding, such as windows-1252 (Western "
                       "European) or windows-1250 (Central European), or save it as .xlsx")
                   .arg(place < 0 ? QString("it") : QString("line %1").arg(text.first(place).count(u'\n') + 1),
                        decoded.encoding));
    }
    if (text.trimmed().isEmpty())
        refuse("the file is empty");
    return text;
}

/// The headings are the first row that can be, under the separator that gives it most columns.
Grid gridOfText(const QString& text)
{
    std::optional<Grid> best;
    std::optional<qsizetype> unclosedLine;
    const auto rank = [](const Grid& grid) { return std::pair(grid.headings.line, -grid.headings.cells.size()); };
    for (const QChar separator : {u',', u';', u'\t'}) {
        const auto rows
            = text.contains(separator) ? importers::readDelimited(text, separator) : QList<importers::DelimitedRow>();
        if (auto grid = gridIn(tableRowsOf(rows)); grid && (!best || rank(*grid) < rank(*best))) {
            best = std::move(grid);
            unclosedLine = rows.last().isUnclosed ? std::optional(rows.last().line) : std::nullopt;
        }
    }
    if (!best && text.left(8).contains(QChar()))
        refuse(
            "it is not text, or it is UTF-16 without a byte-order mark, which needs --encoding UTF-16LE or UTF-16BE");
    if (!best)
        refuse("it has no " + neededHeadings + ", separated by commas, semicolons or tabs");
    if (unclosedLine)
        refuse(QString("line %1 opens a quote that is never closed; the file may be cut short").arg(*unclosedLine));
    return *best;
}

/// Notes in `sheet` which worksheet it is. A hidden one is read only by its name.
Grid gridOfWorkbook(const QByteArray& bytes, const QString& wanted, Sheet& sheet)
{
    std::optional<Grid> chosen;
    for (Worksheet& worksheet : readXlsx(bytes)) {
        for (TableRow& row : worksheet.rows) {
            for (TableCell& cell : row.cells)
                cell.text = cell.text.replace("\r\n", "\n").replace(QChar::Nbsp, u' ').trimmed();
        }
        const auto grid = gridIn(worksheet.rows);
        const bool isWanted
            = wanted.isEmpty() ? !worksheet.isHidden : worksheet.name.compare(wanted, Qt::CaseInsensitive) == 0;
        if (grid && isWanted && !chosen) {
            chosen = grid;
            sheet.worksheet = worksheet.name;
        } else if (grid) {
            sheet.otherWorksheets << worksheet.name;
        }
    }
    if (!chosen && sheet.otherWorksheets.isEmpty())
        refuse("none of its worksheets has a " + neededHeadings);
    if (!chosen)
        refuse(QString("%1 has a table of cards; --sheet takes \"%2\"")
                   .arg(wanted.isEmpty() ? QString("no visible worksheet") : QString("no worksheet \"%1\"").arg(wanted),
                        sheet.otherWorksheets.join("\" or \"")));
    return *chosen;
}

/// A spreadsheet takes a serial for a number, and may show it as 1,654,923,018,001.00 or 1.654923018001E+12.
QString withoutNumberFormat(const QString& serial)
{
    static const QRegularExpression number(R"(^(\d+|\d{1,3}([.,'’\h])\d{3}(?:\2\d{3})+)(?:[.,]00?)?$)");
    static const QRegularExpression scientific(R"(^(\d)[.,](\d+)[Ee]\+?(\d\d?)$)");
    if (const auto parts = number.match(serial); parts.hasMatch())
        return parts.captured(1).remove(parts.captured(2));
    const auto parts = scientific.match(serial);
    const bool hasAllDigits = parts.hasMatch() && parts.capturedLength(2) == parts.captured(3).toInt();
    return hasAllDigits ? parts.captured(1) + parts.captured(2) : serial;
}

class RowReader
{
public:
    RowReader(const QList<SheetColumn>& columns, const QList<TableRow>& rows, DateOrder order)
        : m_columns(columns), m_given(order)
    {
        for (const SheetColumn& column : columns)
            m_isDate << Field("asset." + column.field).isDate();
        m_shown = order == DateOrder::Unknown ? orderShownIn(rows) : order;
    }

    /// Adds the row to the sheet, or else its bad cells.
    void read(const TableRow& row, Sheet& sheet) const
    {
        if (isTotal(row)) {
            sheet.rows << SheetRow{row.line, {}, true};
            return;
        }
        Assets cells;
        const qsizetype badBefore = sheet.badCells.size();
        for (qsizetype column = 0; column < row.cells.size(); ++column) {
            const auto taken = take(row.cells[column], column, cells);
            if (taken)
                continue;
            const QString heading = m_columns.value(column).heading;
            if (taken.error().kind() == Error::Kind::AmbiguousDate)
                throw taken.error().in(QString("line %1, %2").arg(QString::number(row.line), heading));
            sheet.badCells << BadCell{row.line, heading.isEmpty() ? QString("column %1").arg(column + 1) : heading,
                                      taken.error().message()};
        }
        if (sheet.badCells.size() == badBefore)
            sheet.rows << SheetRow{row.line, cells};
    }

private:
    using Taken = std::expected<void, Error>;

    static Taken bad(const QString& reason) { return std::unexpected(Error(Error::Kind::BadInput, reason)); }

    /// Its first cell says so. An owner or a room of that name does not count.
    bool isTotal(const TableRow& row) const
    {
        static const QRegularExpression total("^(grand |sub-?)?(totals?|sum|summe|gesamt):?$",
                                              QRegularExpression::CaseInsensitiveOption);
        const auto isFilled = [](const TableCell& cell) { return !cell.text.isEmpty(); };
        const auto first = std::ranges::find_if(row.cells, isFilled);
        if (first == row.cells.end() || !first->text.contains(total))
            return false;
        const QString field = m_columns.value(first - row.cells.begin()).field;
        return field != u"owner" && field != u"room" && field != u"notes";
    }

    /// One date such as 25/12/2026 settles them all, unless another says the opposite.
    DateOrder orderShownIn(const QList<TableRow>& rows) const
    {
        QMap<DateOrder, bool> evidence;
        for (const TableRow& row : rows) {
            for (qsizetype column = 0; column < std::min(m_columns.size(), row.cells.size()); ++column) {
                if (m_isDate[column] && !row.cells[column].text.contains(u'.'))
                    evidence.insert(orderShownBy(row.cells[column].text), true);
            }
        }
        evidence.remove(DateOrder::Unknown);
        return evidence.size() == 1 ? evidence.firstKey() : DateOrder::Unknown;
    }

    Taken take(const TableCell& cell, qsizetype index, Assets& cells) const
    {
        static const QRegularExpression nothing(R"(^(-+|–|—|\?+|n/?a|nan|null|none|unknown|tb[acd]|pending|on order)$)",
                                                QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression error(R"(^#(N/A|N/?V|NAME\?|[A-Z/0]{3,8}!|#{2,})$)");
        if (cell.text.isEmpty())
            return {};
        if (index >= m_columns.size() || m_columns[index].heading.isEmpty())
            return bad(QString("\"%1\" is in a column without a heading; in a text file, a cell that holds the "
                               "separator needs quotes")
                           .arg(cell.text));
        const QString& field = m_columns[index].field;
        if (field.isEmpty())
            return {};
        if (cell.kind == TableCell::Kind::Fault)
            return bad(cell.text);
        if (cell.text.startsWith(u'#') && cell.text.contains(error))
            return bad("it holds the error " + cell.text);

        const bool isId = field == u"serial" || field == u"uuid" || field == u"tag";
        const bool isFreeText = !isId && !m_isDate[index] && field != u"price" && field != u"currency";
        // Where a cell is a figure or an id, full-width digits mean the usual ones.
        const QString text = QString(cell.text).remove(QChar()).normalized(isFreeText ? QString::NormalizationForm_C
                                                                                      : QString::NormalizationForm_KC);
        if (text.isEmpty() || (!isFreeText && text.contains(nothing)))
            return {};
        if (field == u"price")
            return takePrice({text, cell.kind, cell.currency}, m_columns[index].currency, cells);
        if (field == u"currency")
            return takeCurrency(text, cells);
        const auto value = isFreeText ? text : assetValue(field, text, text.contains(u'.') ? m_given : m_shown);
        if (!value)
            return std::unexpected(value.error());
        cells.insert(field, field == u"serial" ? withoutNumberFormat(*value) : *value);
        return {};
    }

    static Taken takePrice(const TableCell& cell, const QString& headingsCurrency, Assets& cells)
    {
        // A number's point is a decimal point, even before three digits.
        const bool isNumber = cell.kind == TableCell::Kind::Number;
        const auto price = priceOf(isNumber ? QString::number(cell.text.toDouble(), 'f', 2) : cell.text);
        if (!price)
            return std::unexpected(price.error());
        cells.insert("price", price->amount);
        for (const QString& currency : {price->currency, cell.currency, headingsCurrency}) {
            if (const Taken taken = currency.isEmpty() ? Taken() : takeCurrency(currency, cells); !taken)
                return taken;
        }
        return {};
    }

    /// The price, its format, its heading and a column may each name the currency.
    static Taken takeCurrency(const QString& text, Assets& cells)
    {
        const auto currency = assetValue("currency", text, DateOrder::Unknown);
        if (!currency)
            return std::unexpected(currency.error());
        const QString agreed = agreedCurrency(cells.value("currency"), *currency);
        if (agreed.isEmpty())
            return bad(QString("the row names two currencies, %1 and %2").arg(cells.value("currency"), *currency));
        cells.insert("currency", agreed);
        return {};
    }

    QList<SheetColumn> m_columns;
    QList<bool> m_isDate;
    DateOrder m_given;
    DateOrder m_shown = DateOrder::Unknown;
};

} // namespace

bool isWorkbook(const QByteArray& bytes)
{
    return bytes.startsWith("PK\3\4");
}

bool isOldWorkbook(const QByteArray& bytes)
{
    return bytes.startsWith("\xd0\xcf\x11\xe0");
}

Sheet readSheet(const QByteArray& bytes, const SheetOptions& options)
{
    if (isOldWorkbook(bytes))
        refuse("it is an old .xls workbook, or one with a password; save it as .xlsx without one, or as CSV");
    if (!isWorkbook(bytes) && !options.worksheet.isEmpty())
        refuse("it is not a workbook, so there is no worksheet to choose");
    Sheet sheet;
    const Grid grid = isWorkbook(bytes) ? gridOfWorkbook(bytes, options.worksheet, sheet)
                                        : gridOfText(textOfSheet(bytes, options.encoding));
    sheet.columns = columnsOf(grid.headings, grid.rows);
    const RowReader reader(sheet.columns, grid.rows, options.dates);
    for (const TableRow& row : grid.rows) {
        if (!std::ranges::equal(row.cells, grid.headings.cells, {}, &TableCell::text, &TableCell::text))
            reader.read(row, sheet);
    }
    sheet.columns.removeIf([](const SheetColumn& column) { return column.heading.isEmpty(); });
    return sheet;
}

} // namespace dieshot::inventory
