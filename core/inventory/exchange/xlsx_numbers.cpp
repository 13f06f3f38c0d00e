#include "core/inventory/exchange/xlsx_numbers.h"

#include "core/inventory/edit/asset_values.h"
#include "core/text/csv.h"

#include <QRegularExpression>

#include <cmath>

namespace dieshot::inventory {
namespace {

/// The ids are those of ECMA-376, part 1, 18.8.30. The built-in formats for money do not say which currency it is.
NumberFormat builtInFormat(int id)
{
    const auto isWithin = [id](int first, int last) { return id >= first && id <= last; };
    return {.isDate = isWithin(14, 17) || id == 22 || isWithin(27, 31) || isWithin(34, 36) || isWithin(50, 58),
            .isTime = isWithin(18, 22) || isWithin(32, 33) || isWithin(45, 47),
            .isPercent = isWithin(9, 10)};
}

/// A spreadsheet holds 15 digits. More are noise, or the zeros that have replaced the end of a long serial.
QString digitsOf(double number)
{
    constexpr int precision = 15;
    constexpr double firstRounded = 1e15;
    if (std::abs(number) >= firstRounded)
        return QString::number(number, 'E', 5);
    if (number == std::trunc(number))
        return QString::number(static_cast<qint64>(number));
    return exactNumber(QString::number(number, 'G', precision).toDouble());
}

} // namespace

NumberFormat NumberFormat::of(int id, const QString& code)
{
    if (code.isEmpty())
        return builtInFormat(id);
    // A format's literals are quoted, escaped or a currency in brackets. `_x` and `*x` only make room.
    static const QRegularExpression literal(
        R"re((?|"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|(\p{Sc}))|\[[^\]]*\]|[_*].)re");
    static const QRegularExpression date("[dy]|mmm", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression time("[hs]", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression zeros("^0{2,30}$");
    const QString positive = code.section(u';', 0, 0);
    QString shown;
    for (const auto& match : literal.globalMatch(positive))
        shown += match.captured(1);
    const QString signs = QString(positive).remove(literal);
    return {.isDate = signs.contains(date) && !signs.contains(u"Standard"),
            .isTime = signs.contains(time) && !signs.contains(u"Standard"),
            .isPercent = signs.contains(u'%'),
            .paddedDigits = signs.contains(zeros) ? signs.size() : 0,
            .currency = currencyOf(shown.trimmed())};
}

TableCell NumberFormat::cellOf(double number, bool countsFrom1904) const
{
    constexpr double lastDay = 2958465; // The end of the year 9999.
    constexpr double firstTrueDay = 61;
    constexpr qint64 secondsPerDay = 86400;
    if (isPercent)
        return {digitsOf(number * 100) + u'%'};
    if (!isDate && !isTime) {
        const QString digits = digitsOf(number);
        const bool isPadded = number >= 0 && !digits.contains(u'.');
        return {isPadded ? digits.rightJustified(paddedDigits, u'0') : digits, TableCell::Kind::Number, currency};
    }
    if (number < (isDate ? firstTrueDay : 0) || number > lastDay)
        return {QString("it is formatted as a date, but holds the number %1").arg(digitsOf(number)),
                TableCell::Kind::Fault};
    const qint64 seconds = std::llround(number * secondsPerDay);
    const QDate day = (countsFrom1904 ? QDate(1904, 1, 1) : spreadsheetEpoch()).addDays(seconds / secondsPerDay);
    const QTime clock = QTime(0, 0).addSecs(static_cast<int>(seconds % secondsPerDay));
    QStringList parts;
    if (isDate)
        parts << day.toString(Qt::ISODate);
    if (isTime)
        parts << clock.toString(Qt::ISODate);
    return {parts.join(u' ')};
}

} // namespace dieshot::inventory
