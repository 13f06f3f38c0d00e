#include "core/importers/values.h"

#include "core/model/vendors.h"

#include <QMap>
#include <QRegularExpression>

namespace dieshot::importers {
namespace {

QRegularExpression anyCase(const QString& pattern)
{
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

/// The unit's multiples, by their lower-case names. Every tool means powers of 1024 by KB and MB.
QMap<QString, double> multiplesOf(Unit unit)
{
    using namespace units;
    switch (unit) {
    case Unit::Bytes:
        return {{"b", 1},      {"bytes", 1},     {"kb", kibi}, {"kib", kibi}, {"mb", mebi},
                {"mib", mebi}, {"mbytes", mebi}, {"gb", gibi}, {"gib", gibi}};
    case Unit::Hertz:
        return {{"khz", 1e3}, {"mhz", 1e6}, {"ghz", 1e9}};
    case Unit::BytesPerSecond:
        return {{"kb/s", 1e3}};
    case Unit::Seconds:
        return {{"ns", 1e-9}};
    case Unit::Volts:
        return {{"mv", 1e-3}};
    case Unit::Ratio:
        return {{"%", 1e-2}};
    case Unit::Watts:
        return {{"w", 1}};
    case Unit::Celsius:
        return {{"c", 1}};
    default:
        return {{{}, 1}, {"x", 1}, {"-bit", 1}, {"rpm", 1}};
    }
}

std::unexpected<Missing> unreadable(const QString& text)
{
    return failed(QString("The tool says \"%1\", which cannot be read").arg(text.left(80)));
}

Maybe<Value> quantityIn(QString text, Unit unit, const QString& usualUnit)
{
    static const QRegularExpression hexEcho = anyCase(R"(\(0x[0-9a-f]+\))");
    static const QRegularExpression form = anyCase(R"(^\(?(-?\d{1,20}(?:\.\d+)?) ?([-a-z%/]*)\)?(?:$| \())");
    const auto match = form.match(text.remove(hexEcho).remove(u'°').simplified());
    const double multiple
        = multiplesOf(unit).value((match.captured(2).isEmpty() ? usualUnit : match.captured(2)).toLower());
    if (!match.hasMatch() || multiple == 0)
        return unreadable(text);
    const double number = match.captured(1).toDouble();
    if (number < 0 && unit != Unit::Celsius)
        return unsupported("The tool prints the placeholder " + text);
    return multiple < 1 ? number / std::round(1 / multiple) : number * multiple; // 57 × 0.01 is not 0.57.
}

} // namespace

std::optional<Missing> absenceIn(const QString& text)
{
    static const QRegularExpression notOffered = anyCase(
        R"(^[\[(]?(N/A|unknown\]?$|not supported|not available|requested functionality|function not found|deprecated)|^$)");
    static const QRegularExpression denied = anyCase(R"(^\[?insufficient permissions)");
    static const QList<std::pair<QRegularExpression, Cause::Kind>> errors{
        {anyCase(R"(^\[?(unknown error|ERR!))"), Cause::UnknownError},
        {anyCase(R"(^\[?GPU is lost)"), Cause::CardLost},
        {anyCase(R"(^\[?GPU requires reset)"), Cause::ResetRequired},
        {anyCase("^<printDeviceInfo"), Cause::Unspecified}};
    if (!text.isEmpty() && text.front().isDigit())
        return std::nullopt;
    const QString detail
        = text.isEmpty() ? QString("The tool leaves it empty") : QString("The tool says \"%1\"").arg(text.left(80));
    if (text.contains(notOffered))
        return Missing{Absence::Unsupported, detail};
    if (text.contains(denied))
        return Missing{Absence::Denied, detail};
    for (const auto& [error, cause] : errors) {
        if (text.contains(error))
            return Missing{Absence::Failed, detail, cause};
    }
    return std::nullopt;
}

Maybe<Value> valueIn(const QString& text, Unit unit, const QString& usualUnit)
{
    if (const auto why = absenceIn(text))
        return std::unexpected(*why);
    if (unit == Unit::Text)
        return text;
    if (unit == Unit::List)
        return text.split(u' ', Qt::SkipEmptyParts);
    if (unit != Unit::Flag)
        return quantityIn(text, unit, usualUnit);
    const QString word = text.section(u' ', 0, 0).toLower();
    if (QStringList{"yes", "enabled", "true", "1"}.contains(word))
        return true;
    return QStringList{"no", "disabled", "false", "0"}.contains(word) ? Maybe<Value>(false) : unreadable(text);
}

std::optional<quint32> pciIdIn(const QString& text, BareId bare)
{
    static const QRegularExpression hexLetter("[a-fA-FxX]");
    constexpr qsizetype hexDigits = 4;
    const QString digits = text.section(u'(', 0, 0).trimmed();
    const bool isHex = digits.contains(hexLetter)
        || (bare == BareId::Hexadecimal && digits.size() <= hexDigits && !vendor::withPciId(digits.toUInt()));
    bool isNumber = false;
    const int id
        = digits.endsWith(u'h') ? digits.chopped(1).toInt(&isNumber, 16) : digits.toInt(&isNumber, isHex ? 16 : 10);
    // Some tools print it as a signed number of 16 bits.
    return isNumber && id != 0 && id >= -0x8000 && id <= 0xffff ? std::optional(static_cast<quint32>(id) & 0xffffU)
                                                                : std::nullopt;
}

QList<qint64> numbersIn(const QString& text)
{
    static const QRegularExpression number(R"((?<![\d.])\d{1,18}(?![\dD.]))");
    QList<qint64> numbers;
    for (const auto& match : number.globalMatch(text))
        numbers << match.captured().toLongLong();
    return numbers;
}

} // namespace dieshot::importers
