#include "core/inventory/store/times.h"
#include "core/text/plain_text.h"

#include <QDateTime>
#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

constexpr Time minute = 60;
constexpr Time hour = 60 * minute;
constexpr Time day = 24 * hour;

std::optional<Span> days(QDate first, QDate afterLast)
{
    if (!first.isValid())
        return std::nullopt;
    return Span{first.startOfDay().toSecsSinceEpoch(), afterLast.startOfDay().toSecsSinceEpoch() - 1};
}

std::optional<Span> calendarSpan(const QString& text)
{
    static const QRegularExpression date(R"(^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?$)");
    const auto parts = date.match(text);
    const int given = parts.lastCapturedIndex();
    if (!parts.hasMatch())
        return std::nullopt;
    const QDate first(parts.captured(1).toInt(), given > 1 ? parts.captured(2).toInt() : 1,
                      given > 2 ? parts.captured(3).toInt() : 1);
    if (given == 3)
        return days(first, first.addDays(1));
    return days(first, first.addMonths(given == 2 ? 1 : 12));
}

} // namespace

std::optional<Span> parseSpan(const QString& text)
{
    static const QRegularExpression relative(R"(^(\+?)(\d{1,6}) ?(s|min|h|d|w|y)$)");
    static const QMap<QString, Time> lengths{{"s", 1},   {"min", minute}, {"h", hour},
                                             {"d", day}, {"w", 7 * day},  {"y", 365 * day}};
    const QString word = text.trimmed().toLower();
    if (word == "now")
        return Span{now(), now()};
    if (const auto parts = relative.match(word); parts.hasMatch()) {
        const Time length = parts.captured(2).toLongLong() * lengths[parts.captured(3)];
        const Time time = parts.captured(1).isEmpty() ? now() - length : now() + length;
        return Span{time, time};
    }

    const QString today = QDate::currentDate().toString(Qt::ISODate);
    const QMap<QString, QString> named{{"today", today},
                                       {"yesterday", QDate::currentDate().addDays(-1).toString(Qt::ISODate)},
                                       {"this-month", today.left(7)},
                                       {"this-year", today.left(4)}};
    if (!word.contains(u':'))
        return calendarSpan(named.value(word, word));

    const QDateTime time = QDateTime::fromString(text.trimmed(), Qt::ISODate);
    if (!time.isValid())
        return std::nullopt;
    static const QRegularExpression withSeconds(R"([t ]\d\d:\d\d:\d\d)");
    return Span{time.toSecsSinceEpoch(), time.toSecsSinceEpoch() + (word.contains(withSeconds) ? 0 : minute - 1)};
}

Span spanOf(const QString& text, const QString& what)
{
    const auto span = parseSpan(text);
    if (!span)
        refuse(QString("%1: \"%2\" is not a time such as 2026-12-25, 2026-12-25T09:30:00Z or 7d").arg(what, text));
    return *span;
}

std::pair<QString, Time> splitDated(const QString& text)
{
    const qsizetype at = text.lastIndexOf(u'@');
    if (at < 0)
        return {text, Span().last};
    return {text.left(at), spanOf(text.mid(at + 1), "after the @").last};
}

Time now()
{
    return QDateTime::currentSecsSinceEpoch();
}

QString isoText(Time time)
{
    return QDateTime::fromSecsSinceEpoch(time, Qt::UTC).toString(Qt::ISODate);
}

QString localText(Time time)
{
    return QDateTime::fromSecsSinceEpoch(time).toString(Qt::ISODate).left(16).replace(u'T', u' ');
}

QString ageText(Time time)
{
    const Time age = now() - time;
    if (age < -hour)
        return "in the future";
    if (age < minute)
        return "just now";
    if (age < 2 * hour)
        return counted(age / minute, "minute") + " ago";
    return (age < 2 * day ? counted(age / hour, "hour") : counted(age / day, "day")) + " ago";
}

} // namespace dieshot::inventory
