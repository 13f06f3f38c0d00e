#include "core/inventory/edit/asset_values.h"

#include "core/inventory/query/fields.h"

#include <QDate>
#include <QLocale>
#include <QRegularExpression>
#include <QSet>

namespace dieshot::inventory {
namespace {

const QRegularExpression& numericDate()
{
    static const QRegularExpression pattern(R"(^(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)$)");
    return pattern;
}

QString withoutClock(const QString& text)
{
    static const QRegularExpression clock(R"([T ,]+\d\d?:\d\d.*$)");
    return text.trimmed().remove(clock);
}

int yearOf(const QString& digits)
{
    constexpr int century = 2000;
    return digits.toInt() + (digits.size() == 2 ? century : 0);
}

/// The month's number, or 0 if the word names none.
int monthNamed(const QString& word)
{
    for (const auto language : {QLocale::English, QLocale::German, QLocale::French, QLocale::Spanish}) {
        for (int month = 1; month <= 12 && word.size() >= 3; ++month) {
            if (QLocale(language).monthName(month).startsWith(word, Qt::CaseInsensitive))
                return month;
        }
    }
    return 0;
}

QDate dateInWords(const QString& text)
{
    static const QRegularExpression dayFirst(R"(^(\d\d?)(?:st|nd|rd|th)?[ ./-]*(\p{L}+)[ .,/-]*(\d{4}|\d\d)$)");
    static const QRegularExpression monthFirst(R"(^(\p{L}+)[ ./-]*(\d\d?)(?:st|nd|rd|th)?[ ,/-]+(\d{4}|\d\d)$)");
    static const QRegularExpression weekday(R"(^\p{L}+\.?, +)");
    const QString date = QString(text).remove(weekday);
    if (const auto parts = dayFirst.match(date); parts.hasMatch())
        return {yearOf(parts.captured(3)), monthNamed(parts.captured(2)), parts.captured(1).toInt()};
    const auto parts = monthFirst.match(date);
    return {yearOf(parts.captured(3)), monthNamed(parts.captured(1)), parts.captured(2).toInt()};
}

std::expected<QString, Error> dateOf(const QString& given, DateOrder order)
{
    static const QRegularExpression yearFirst(R"(^(\d{4})(?|([./-])(\d\d?)\2(\d\d?)|()(\d\d)(\d\d))$)");
    static const QRegularExpression dayCount(R"(^[3-6]\d{4}$)"); // A cell that has lost its format.
    const QString text = withoutClock(given);
    QDate date;
    if (const auto iso = yearFirst.match(text); iso.hasMatch()) {
        date = {iso.captured(1).toInt(), iso.captured(3).toInt(), iso.captured(4).toInt()};
    } else if (const auto parts = numericDate().match(text); parts.hasMatch()) {
        const int year = yearOf(parts.captured(4));
        const QDate dayFirst(year, parts.captured(3).toInt(), parts.captured(1).toInt());
        const QDate monthFirst(year, parts.captured(1).toInt(), parts.captured(3).toInt());
        if (order == DateOrder::Unknown)
            order = parts.captured(2) == "." ? DateOrder::DayFirst : orderShownBy(text);
        if (order == DateOrder::Unknown && dayFirst.isValid() && monthFirst.isValid() && dayFirst != monthFirst)
            return std::unexpected(
                Error(Error::Kind::AmbiguousDate,
                      QString("\"%1\" is ambiguous, since the day or the month may come first: it is %2 or %3")
                          .arg(given, dayFirst.toString(Qt::ISODate), monthFirst.toString(Qt::ISODate))));
        date = order == DateOrder::MonthFirst ? monthFirst : dayFirst;
    } else {
        date = text.contains(dayCount) ? spreadsheetEpoch().addDays(text.toInt()) : dateInWords(text);
    }
    if (!date.isValid())
        return std::unexpected(
            Error(Error::Kind::BadInput, QString("\"%1\" is not a date such as 2026-12-25").arg(given)));
    return date.toString(Qt::ISODate);
}

/// The signs that several currencies use, with the commonest of those.
const QMap<QString, QStringList>& sharedSigns()
{
    static const QStringList crowns{"DKK", "ISK", "NOK", "SEK"};
    static const QMap<QString, QStringList> signs{
        {"$", {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP", "UYU", "BRL"}},
        {"¥", {"JPY", "CNY"}},
        {"kr", crowns},
        {"Fr", {"CHF", "XOF", "XAF"}},
        {"Rs", {"INR", "PKR", "LKR", "NPR"}}};
    return signs;
}

bool isCurrencyCode(const QString& text)
{
    static const QSet<QString> codes = [] {
        QSet<QString> all;
        for (const QLocale& each :
             QLocale::matchingLocales(QLocale::AnyLanguage, QLocale::AnyScript, QLocale::AnyTerritory))
            all << each.currencySymbol(QLocale::CurrencyIsoCode);
        return all;
    }();
    return text.size() == 3 && codes.contains(text);
}

} // namespace

QString currencyOf(const QString& text)
{
    static const QMap<QString, QString> ownSigns{
        {"€", "EUR"},   {"EURO", "EUR"}, {"£", "GBP"},   {"₹", "INR"},   {"₩", "KRW"},   {"₪", "ILS"},   {"₺", "TRY"},
        {"₽", "RUB"},   {"₴", "UAH"},    {"₫", "VND"},   {"฿", "THB"},   {"ZŁ", "PLN"},  {"KČ", "CZK"},  {"FT", "HUF"},
        {"円", "JPY"},  {"RMB", "CNY"},  {"US$", "USD"}, {"CA$", "CAD"}, {"C$", "CAD"},  {"AU$", "AUD"}, {"A$", "AUD"},
        {"NZ$", "NZD"}, {"HK$", "HKD"},  {"S$", "SGD"},  {"NT$", "TWD"}, {"MX$", "MXN"}, {"R$", "BRL"}};
    QString sign = text.normalized(QString::NormalizationForm_KC).remove(u'.');
    const QString upper = sign.toUpper();
    if (ownSigns.contains(upper))
        return ownSigns[upper];
    for (auto shared = sharedSigns().keyBegin(); shared != sharedSigns().keyEnd(); ++shared) {
        if (shared->compare(sign, Qt::CaseInsensitive) == 0)
            return *shared;
    }
    if (sign.size() == 1 && sign.front().category() == QChar::Symbol_Currency)
        return sign;
    return upper.size() == 3 && isCurrencyCode(upper) ? upper : QString();
}

QString agreedCurrency(const QString& one, const QString& other)
{
    if (other.isEmpty() || one == other || sharedSigns().value(other).contains(one))
        return one;
    return one.isEmpty() || sharedSigns().value(one).contains(other) ? other : QString();
}

/// Money has at most two decimals, so a separator before three digits groups thousands.
std::expected<Price, Error> priceOf(const QString& given)
{
    static const QRegularExpression price(
        R"(^(?:(?<before>[\p{L}\p{Sc}]{1,4})(?:(?<=\p{L})\.)?)?\s*)"
        R"((?<whole>\d+|[1-9]\d{0,2}(?<group>[.,'’ ])\d{3}(?:\k<group>\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}))"
        R"((?:(?!\k<group>)[.,](?:(?<cents>\d\d?)|-))?\s*(?:(?<after>[\p{L}\p{Sc}]{1,4})\.?)?$)");
    static const QRegularExpression grouping(R"(\D)");
    const auto parts = price.match(given.simplified());
    Price result{parts.captured("whole").remove(grouping), {}};
    bool isPrice = parts.hasMatch();
    for (const QString& sign : {parts.captured("before"), parts.captured("after")}) {
        if (sign.isEmpty())
            continue;
        const QString currency = currencyOf(sign);
        result.currency = agreedCurrency(result.currency, currency);
        isPrice = isPrice && !currency.isEmpty() && !result.currency.isEmpty();
    }
    if (!isPrice)
        return std::unexpected(
            Error(Error::Kind::BadInput, QString("\"%1\" is not a price such as 1299.50 or 1.299,50 EUR").arg(given)));
    if (parts.captured("cents").toInt() > 0)
        result.amount += u'.' + parts.captured("cents").leftJustified(2, u'0');
    return result;
}

QString assetName(const QString& heading)
{
    static const QRegularExpression gap(R"([^\p{L}\p{N}]+)");
    static const QList<std::pair<QString, QRegularExpression>> known{
        {"tag", QRegularExpression("^(asset|inventory|inv)_?(tag|id|no|nr|number)$|^inventarnummer$")},
        {"serial", QRegularExpression("^(gpu_)?(serial_?(no|nr|num|number)?|s_?n|seriennummer)$")},
        {"uuid", QRegularExpression("^gpu_?uuid$")},
        {"owner", QRegularExpression("^(assigned_to|assignee|custodian|checked_?out_?to|issued_to|besitzer)$")},
        {"room", QRegularExpression("^(location|raum)$")},
        {"purchase_date",
         QRegularExpression("^(purchased(_on)?|bought(_on)?|date_(of_)?purchased?|purchasedate|kaufdatum)$")},
        {"price", QRegularExpression("^(purchase_)?(price|cost)$|^preis$")},
        {"currency", QRegularExpression("^(currency_code|währung)$")},
        {"warranty_end", QRegularExpression("^warranty_?(ends?|end_date|until|expir\\w+)?$|^garantie_?(bis|ende)$")},
        {"notes", QRegularExpression("^(note|comments?|remarks?|asset_notes)$")}};
    const bool isLiteral = heading.startsWith(u"asset.", Qt::CaseInsensitive);
    const QString bare = isLiteral ? heading.section(u'.', 1) : heading;
    QString name
        = bare.normalized(QString::NormalizationForm_C).toLower().replace(gap, " ").trimmed().replace(u' ', u'_');
    if (isLiteral)
        return name;
    const auto found = std::ranges::find_if(known, [&](const auto& each) { return name.contains(each.second); });
    return found == known.end() ? name : found->first;
}

DateOrder orderShownBy(const QString& date)
{
    const auto parts = numericDate().match(withoutClock(date));
    if (parts.captured(1).toInt() > 12)
        return DateOrder::DayFirst;
    return parts.captured(3).toInt() > 12 ? DateOrder::MonthFirst : DateOrder::Unknown;
}

std::expected<QString, Error> assetValue(const QString& name, const QString& text, DateOrder order)
{
    if (text.trimmed().isEmpty())
        return QString();
    if (name == u"price") {
        const auto price = priceOf(text);
        return price ? std::expected<QString, Error>(price->amount) : std::unexpected(price.error());
    }
    const auto bad = [](const QString& why) { return std::unexpected(Error(Error::Kind::BadInput, why)); };
    if (name == u"currency") {
        if (QString currency = currencyOf(text.trimmed()); !currency.isEmpty())
            return currency;
        return bad(QString("\"%1\" is not a currency such as EUR or $").arg(text));
    }
    if (name == u"tag" || name == u"serial") {
        if (text.trimmed().size() > longestAssetKey)
            return bad(QString("a %1 holds at most %2 characters").arg(name).arg(longestAssetKey));
        return text.trimmed();
    }
    return Field("asset." + name).isDate() ? dateOf(text, order) : text.trimmed();
}

} // namespace dieshot::inventory
