#include "core/inventory/exchange/xlsx.h"
#include "core/inventory/exchange/xlsx_numbers.h"
#include "core/inventory/exchange/zip.h"
#include "core/inventory/store/records.h"
#include "core/platform/input_file.h"

#include <QDir>
#include <QRegularExpression>
#include <QXmlStreamReader>

#include <cmath>

namespace dieshot::inventory {
namespace {

/// A workbook spells a character that XML cannot hold as `_x000D_`.
QString withoutXlsxEscapes(const QString& text)
{
    static const QRegularExpression escape("_x([0-9A-Fa-f]{4})_");
    if (!text.contains(u"_x"))
        return text;
    QString plain;
    qsizetype done = 0;
    for (const auto& match : escape.globalMatch(text)) {
        plain += text.sliced(done, match.capturedStart() - done) + QChar(match.captured(1).toUShort(nullptr, 16));
        done = match.capturedEnd();
    }
    return plain + text.sliced(done);
}

/// Reads the rest of an `si` or `is` element: its runs of text, without the hints on how to pronounce them.
QString richText(QXmlStreamReader& xml)
{
    QString text;
    for (int depth = 1; depth > 0 && !xml.atEnd();) {
        if (!xml.readNextStartElement())
            --depth;
        else if (xml.name() == u"t")
            text += xml.readElementText();
        else if (xml.name() == u"r")
            ++depth;
        else
            xml.skipCurrentElement();
    }
    return withoutXlsxEscapes(text);
}

struct CellPlace
{
    /// Counted from 0; it is -1 for a reference without letters.
    qsizetype column = -1;
    qsizetype line = 0;

    /// Reads a reference such as "AB12".
    explicit CellPlace(QStringView reference)
    {
        constexpr qsizetype mostLetters = 3;
        qsizetype letters = 0;
        for (; letters < std::min(mostLetters, reference.size()); ++letters) {
            const char16_t letter = reference[letters].unicode();
            if (letter < u'A' || letter > u'Z')
                break;
            column = (column + 1) * 26 + (letter - u'A');
        }
        line = reference.sliced(letters).toInt();
    }
};

class XlsxReader
{
public:
    explicit XlsxReader(const QByteArray& bytes)
        : m_files(unzipped(bytes, [](const QString& path) {
              return (path.endsWith(u".xml") || path.endsWith(u".rels")) && !path.contains(u"/pivot");
          }))
    {
    }

    QList<Worksheet> worksheets()
    {
        const QString book = m_files.contains("_rels/.rels") ? pathOf(relationsOf({}), "officeDocument") : QString();
        if (!m_files.contains(book))
            refuse("it is a zip archive, but not an .xlsx workbook; save it as .xlsx or CSV");
        const Relations relations = relationsOf(book);
        readStrings(pathOf(relations, "sharedStrings"));
        readFormats(pathOf(relations, "styles"));

        QList<std::pair<Worksheet, QString>> listed;
        eachElement(book, [&](QXmlStreamReader& xml) {
            const QXmlStreamAttributes attributes = xml.attributes();
            if (xml.name() == u"workbookPr")
                m_countsFrom1904 = attributes.value("date1904") == u"1" || attributes.value("date1904") == u"true";
            const auto id = std::ranges::find_if(attributes, [](const auto& each) { return each.name() == u"id"; });
            if (xml.name() == u"sheet" && id != attributes.end())
                listed.emplace_back(Worksheet{attributes.value("name").toString(),
                                              attributes.value("state").endsWith(u"hidden", Qt::CaseInsensitive)},
                                    id->value().toString());
        });
        QList<Worksheet> sheets;
        for (auto& [sheet, id] : listed) {
            if (const Relation relation = relations.value(id); relation.kind == u"worksheet") {
                sheet.rows = rowsIn(relation.path);
                m_files.remove(relation.path); // Otherwise a small file could list one large sheet many times.
                sheets << sheet;
            }
        }
        return sheets;
    }

private:
    struct Relation
    {
        QString kind;
        QString path;
    };
    using Relations = QMap<QString, Relation>;

    static QString pathOf(const Relations& relations, const QString& kind)
    {
        const auto found = std::ranges::find(relations, kind, &Relation::kind);
        return found == relations.end() ? QString() : found->path;
    }

    /// Calls `visit` at the start of each element that an earlier call has not consumed. An empty path has none.
    void eachElement(const QString& path, const std::function<void(QXmlStreamReader&)>& visit) const
    {
        if (path.isEmpty())
            return;
        if (!m_files.contains(path))
            refuse("the workbook is damaged: it lacks " + path);
        QXmlStreamReader xml(m_files[path]);
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::DTD)
                xml.raiseError("a workbook has no document type");
            else if (xml.isStartElement())
                visit(xml);
        }
        if (xml.hasError())
            refuse(QString("the workbook is damaged: %1: %2").arg(path, xml.errorString()));
    }

    /// The parts that a part refers to, by their ids. An empty path stands for the whole archive.
    Relations relationsOf(const QString& path) const
    {
        const QString folder = path.left(path.lastIndexOf(u'/') + 1);
        Relations relations;
        eachElement(folder + "_rels/" + path.mid(folder.size()) + ".rels", [&](QXmlStreamReader& xml) {
            const QXmlStreamAttributes attributes = xml.attributes();
            const QString target = attributes.value("Target").toString().toLower();
            relations.insert(attributes.value("Id").toString(),
                             {attributes.value("Type").toString().section(u'/', -1),
                              QDir::cleanPath(target.startsWith(u'/') ? target.mid(1) : QString(folder + target))});
        });
        return relations;
    }

    void readStrings(const QString& path)
    {
        eachElement(path, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"si")
                m_strings << richText(xml);
        });
    }

    void readFormats(const QString& path)
    {
        constexpr qsizetype longestCode = 255; // Excel's own limit.
        QMap<int, NumberFormat> own;
        eachElement(path, [&](QXmlStreamReader& xml) {
            const bool isListOfCodes = xml.name() == u"numFmts";
            if (!isListOfCodes && xml.name() != u"cellXfs")
                return;
            for (; xml.readNextStartElement(); xml.skipCurrentElement()) {
                const int id = xml.attributes().value("numFmtId").toInt();
                if (isListOfCodes)
                    own.insert(id,
                               NumberFormat::of(id, xml.attributes().value("formatCode").toString().left(longestCode)));
                else
                    m_formats << own.value(id, NumberFormat::of(id, {}));
            }
        });
    }

    TableCell valueOf(QStringView type, const QString& value, qsizetype style) const
    {
        if (type == u"inlineStr" || type == u"d")
            return {value};
        if (type == u"str")
            return {withoutXlsxEscapes(value)};
        if (value.isEmpty())
            return {};
        if (type == u"b")
            return {value == u"0" ? QString("FALSE") : QString("TRUE")};
        if (type == u"e")
            return {"it holds the error " + value, TableCell::Kind::Fault};
        bool isNumber = false;
        if (type == u"s") {
            const qsizetype index = value.toInt(&isNumber);
            if (!isNumber || index < 0 || index >= m_strings.size())
                refuse("the workbook is damaged: a cell refers to a text that it lacks");
            return {m_strings[index]};
        }
        const double number = value.toDouble(&isNumber);
        if (!isNumber || !std::isfinite(number))
            return {QString("\"%1\" is stored as a number, but is not one").arg(value), TableCell::Kind::Fault};
        return m_formats.value(style).cellOf(number, m_countsFrom1904);
    }

    TableCell readCell(QXmlStreamReader& xml, const QXmlStreamAttributes& attributes) const
    {
        std::optional<QString> value;
        bool isFormula = false;
        while (xml.readNextStartElement()) {
            isFormula = isFormula || xml.name() == u"f";
            if (xml.name() == u"v")
                value = xml.readElementText();
            else if (xml.name() == u"is")
                value = richText(xml);
            else
                xml.skipCurrentElement();
        }
        const QStringView type = attributes.value(QLatin1StringView("t"));
        if (isFormula && (!value || (value->isEmpty() && type != u"str")))
            return {"its formula was saved without a value; open the workbook and save it again",
                    TableCell::Kind::Fault};
        return valueOf(type, value.value_or(QString()), attributes.value(QLatin1StringView("s")).toInt());
    }

    /// A few bytes can ask for a cell far to the right, or repeat a long text, so the table has limits of its own.
    void put(TableRow& row, qsizetype column, const TableCell& cell)
    {
        constexpr qsizetype mostCells = 4'000'000;
        m_cells += std::max<qsizetype>(1, column + 1 - row.cells.size());
        m_characters += cell.text.size();
        if (m_cells > mostCells)
            refuse("the workbook has more than 4 million cells");
        if (const auto fits = platform::usualSizeLimit.check(m_characters); !fits)
            refuse("unpacked, " + fits.error());
        if (column >= row.cells.size())
            row.cells.resize(column + 1);
        row.cells[column] = cell;
    }

    TableRow readRow(QXmlStreamReader& xml, qsizetype line)
    {
        TableRow row{line};
        qsizetype column = -1;
        while (xml.readNextStartElement()) {
            const QXmlStreamAttributes attributes = xml.attributes();
            const CellPlace place(attributes.value(QLatin1StringView("r")));
            column = place.column < 0 ? column + 1 : place.column;
            if (const TableCell cell = readCell(xml, attributes); !QStringView(cell.text).trimmed().isEmpty())
                put(row, column, cell);
        }
        return row;
    }

    /// Only the first of merged cells has the value, though a room or an owner that spans rows is meant for each.
    void fillDown(QList<TableRow>& rows, const QString& range)
    {
        const CellPlace first(range.section(u':', 0, 0));
        const CellPlace last(range.section(u':', 1));
        auto row = std::ranges::lower_bound(rows, first.line, {}, &TableRow::line);
        if (row == rows.end() || row->line != first.line || first.column < 0)
            return;
        const TableCell cell = row->cells.value(first.column);
        for (++row; row != rows.end() && row->line <= last.line; ++row)
            put(*row, first.column, cell);
    }

    QList<TableRow> rowsIn(const QString& path)
    {
        QList<TableRow> rows;
        qsizetype line = 0;
        eachElement(path, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"mergeCell")
                fillDown(rows, xml.attributes().value("ref").toString());
            if (xml.name() != u"row")
                return;
            line = std::max<qsizetype>(line + 1, xml.attributes().value(QLatin1StringView("r")).toInt());
            if (TableRow row = readRow(xml, line); !row.cells.isEmpty())
                rows << std::move(row);
        });
        return rows;
    }

    ZipFiles m_files;
    QStringList m_strings;
    QList<NumberFormat> m_formats;
    bool m_countsFrom1904 = false;
    qsizetype m_cells = 0;
    qsizetype m_characters = 0;
};

} // namespace

QList<Worksheet> readXlsx(const QByteArray& bytes)
{
    return XlsxReader(bytes).worksheets();
}

} // namespace dieshot::inventory
