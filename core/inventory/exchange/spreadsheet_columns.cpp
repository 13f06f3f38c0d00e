#include "core/inventory/exchange/spreadsheet_columns.h"

#include "core/inventory/edit/row_matching.h"
#include "core/inventory/exchange/exports.h"

#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

bool namesACard(const QString& field)
{
    return field == u"serial" || field == u"uuid" || field == u"tag";
}

/// The key for a heading that tells where a card is or what it is, or else an empty text.
QString placeKeyOf(const QString& heading)
{
    static const QList<std::pair<QString, QRegularExpression>> known{
        {hostKey, QRegularExpression("^(host|machine|computer|node|server|workstation|pc|rechner)(_?name)?$")},
        {modelKey, QRegularExpression("^((gpu|card)_)?(modell?|product)(_name)?$|^gpu_(name|type)$|^graphics_card$")},
        {slotKey, QRegularExpression("^(pcie?_)?(slot|bus_id)$|^pci_address$")}};
    const QString name = heading.startsWith(u"asset.", Qt::CaseInsensitive) ? QString() : assetName(heading);
    const auto found = std::ranges::find_if(known, [&](const auto& each) { return name.contains(each.second); });
    return found == known.end() ? QString() : found->first;
}

/// The columns that find a card by its host and model. Either is of no use without the other, so there may be none.
QMap<qsizetype, QString> placeColumnsOf(const QStringList& headings)
{
    QMap<QString, qsizetype> columns;
    for (qsizetype column = headings.size() - 1; column >= 0; --column)
        columns.insert(placeKeyOf(headings[column]), column);
    columns.remove({});
    static const QRegularExpression looseModel("^(gpu|card)$", QRegularExpression::CaseInsensitiveOption);
    if (const qsizetype column = headings.indexOf(looseModel); column >= 0 && !columns.contains(modelKey))
        columns.insert(modelKey, column);
    QMap<qsizetype, QString> keys;
    for (const auto& [key, column] : columns.asKeyValueRange())
        keys.insert(column, key);
    return columns.contains(hostKey) && columns.contains(modelKey) ? keys : QMap<qsizetype, QString>();
}

QStringList headingsIn(const TableRow& row)
{
    constexpr qsizetype mostColumns = 1000;
    QStringList headings;
    for (const TableCell& cell : row.cells.mid(0, mostColumns))
        headings << cell.text.simplified();
    return headings;
}

/// Snipe-IT's "Warranty" holds months, and some labs' holds "3 years". Neither is the day on which it ends.
bool holdsLengthsOfTime(const QList<TableRow>& rows, qsizetype column)
{
    static const QRegularExpression length(R"(^\d{1,3} ?\p{L}*$)");
    qsizetype lengths = 0;
    qsizetype others = 0;
    for (const TableRow& row : rows) {
        if (const QString text = row.cells.value(column).text; !text.isEmpty())
            ++(text.contains(length) ? lengths : others);
    }
    return lengths > others;
}

SheetColumn assetColumnOf(const QString& heading)
{
    static const QRegularExpression withCurrency(R"(^(.+?)(?: in | ?[(\[/] ?| )([^ ()\[\]]{1,4}) ?[)\]]?$)");
    const auto parts = withCurrency.match(heading);
    const QString currency = assetName(parts.captured(1)) == u"price" ? currencyOf(parts.captured(2)) : QString();
    return {heading, currency.isEmpty() ? assetName(heading) : QString("price"), currency};
}

/// Our own exports also hold what scans have told, which is no asset data.
SheetColumn exportedColumnOf(const QString& heading)
{
    const QString name = assetName(heading);
    if (heading.compare("id", Qt::CaseInsensitive) == 0)
        return {heading, idKey};
    return {heading, isScannedHeading(heading) && !namesACard(name) ? QString() : name};
}

} // namespace

QString SheetColumn::meaning() const
{
    if (field.isEmpty())
        return "ignored";
    if (field.startsWith(u'#') || field == u"uuid")
        return "finds the card by its " + QString(field).remove(u'#');
    if (namesACard(field))
        return field + ", which also finds the card";
    return currency.isEmpty() ? field : QString(field + " in " + currency);
}

bool isRowOfHeadings(const TableRow& row)
{
    const QStringList headings = headingsIn(row);
    return headings.size() - headings.count(QString()) > 1
        && (std::ranges::any_of(headings, namesACard, assetName) || !placeColumnsOf(headings).isEmpty());
}

QList<SheetColumn> columnsOf(const TableRow& headings, const QList<TableRow>& rows)
{
    const QStringList texts = headingsIn(headings);
    const bool isOurExport = texts.contains("id", Qt::CaseInsensitive)
        && (texts.contains("last_seen", Qt::CaseInsensitive)
            || (texts.contains("Last seen", Qt::CaseInsensitive) && texts.contains("First seen", Qt::CaseInsensitive)));
    const QMap<qsizetype, QString> places = isOurExport ? QMap<qsizetype, QString>() : placeColumnsOf(texts);
    QList<SheetColumn> columns;
    QStringList fields;
    for (const QString& heading : texts) {
        SheetColumn column = isOurExport ? exportedColumnOf(heading) : assetColumnOf(heading);
        QString& field = column.field;
        field = places.value(columns.size(), field);
        if (heading.compare("warranty", Qt::CaseInsensitive) == 0 && holdsLengthsOfTime(rows, columns.size()))
            field = "warranty_length";
        // Of "Room" and "Location", the second is a field of its own.
        const auto takesIt = [&](const QString& other) { return other.compare(field, Qt::CaseInsensitive) == 0; };
        const bool isSticker = isOurExport && field == u"serial";
        if (!field.isEmpty() && !isSticker && !takesIt(heading) && texts.count(heading) == 1
            && (fields.contains(field) || (!isOurExport && std::ranges::any_of(texts, takesIt))))
            column = {heading, assetName(isOurExport ? QString("asset." + heading) : QString(field + u' ' + heading))};
        if (!field.isEmpty() && !isSticker && fields.contains(field))
            refuse(QString("the columns \"%1\" and \"%2\" are both the field %3")
                       .arg(texts[fields.indexOf(field)], heading, field));
        if (field.size() > longestAssetKey)
            refuse(QString("the heading that begins \"%1\" is longer than %2 characters")
                       .arg(heading.left(40), QString::number(longestAssetKey)));
        fields << field;
        columns << column;
    }
    return columns;
}

} // namespace dieshot::inventory
