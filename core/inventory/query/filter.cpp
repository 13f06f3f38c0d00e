#include "core/inventory/query/filter.h"

#include "core/inventory/store/times.h"
#include "core/model/catalog.h"
#include "core/text/spelling.h"

#include <QProcess>
#include <QRegularExpression>

namespace dieshot::inventory {
namespace {

using Range = std::pair<double, double>;

/// A "24 GB" card has anything from 24e9 bytes to 24 GiB, so all of that counts as equal.
std::optional<Range> rangeOfQuantity(const QString& text, Unit unit)
{
    static const QRegularExpression quantity(R"(^(-?\d+(?:\.\d+)?(?:e\d+)?)\s*(?:([kmgtp])(i)?)?(\D*)$)");
    const auto parts = quantity.match(text.toLower().remove(u'°'));
    const QString symbol = parts.captured(4);
    if (unit == Unit::Ratio && symbol == "%")
        return Range{units::fromPercent(parts.captured(1).toDouble()),
                     units::fromPercent(parts.captured(1).toDouble())};
    if (!parts.hasMatch() || (!symbol.isEmpty() && symbol != nameOf(unit).toLower()))
        return std::nullopt;

    const double number = parts.captured(1).toDouble();
    const auto power
        = static_cast<double>(parts.captured(2).isEmpty() ? 0 : QString("kmgtp").indexOf(parts.captured(2)) + 1);
    const double decimal = number * std::pow(1000, power);
    const double binary = number * std::pow(1024, power);
    if (!parts.captured(3).isEmpty())
        return Range{binary, binary};
    return Range{decimal, unit == Unit::Bytes ? binary : decimal};
}

std::optional<Range> rangeOf(const Field& field, const QString& text)
{
    if (field.isTime() || field.isDate()) {
        const Span span = spanOf(text, field.name());
        return Range(span.first, span.last);
    }
    const bool isNumber = field.kind() == Field::Kind::Record ? field.name() == "id" : field.name() == "price";
    const Unit unit = field.kind() == Field::Kind::Property ? describe(field.name()).unit : Unit::Text;
    if (!isNumber && (unit == Unit::Text || unit == Unit::List || unit == Unit::Flag))
        return std::nullopt;
    const auto range = rangeOfQuantity(text, unit);
    if (!range)
        refuse(QString("%1: \"%2\" is not a number%3")
                   .arg(field.name(), text, isNumber || unit == Unit::Count ? QString() : " in " + nameOf(unit)));
    return range;
}

std::optional<bool> flagSpelt(const QString& text)
{
    if (QStringList{"true", "yes", "on", "1"}.contains(text, Qt::CaseInsensitive))
        return true;
    return QStringList{"false", "no", "off", "0"}.contains(text, Qt::CaseInsensitive) ? std::optional(false)
                                                                                      : std::nullopt;
}

/// A value that no card can have must not pass for a question that no card answers.
void checkIsPossible(const Field& field, const QString& text)
{
    if (field.kind() == Field::Kind::Property && describe(field.name()).unit == Unit::Flag
        && !flagSpelt(text).has_value())
        refuse(QString("%1: \"%2\" is neither yes nor no").arg(field.name(), text));
    const QStringList possible = field.possibleValues();
    if (possible.isEmpty() || possible.contains(text, Qt::CaseInsensitive))
        return;
    // These three names are easily taken for each other.
    for (const QString& other : QStringList{"state", "use", "status"_key}) {
        if (Field(other).possibleValues().contains(text, Qt::CaseInsensitive))
            refuse(QString("%1: \"%2\" is not one of %3").arg(field.name(), text, possible.join(", "))
                   + didYouMean(other + u'=' + text));
    }
    refuse(field.name() + ": " + notOneOf(text, possible));
}

/// Only as many parts as were asked for count, so 550.54 is not newer than 550.
int versionOrder(const QString& version, const QString& asked)
{
    return naturalOrder(version.section(u'.', 0, asked.count(u'.')), asked);
}

/// Whether a card's words hold that field's text, and only the same text equals it.
bool isAmongWords(const Field& field)
{
    if (field.kind() == Field::Kind::Record)
        return field.name() == "host";
    return field.kind() == Field::Kind::Asset
        || QList{"name"_key, "uuid"_key, "serial"_key, "part_number"_key}.contains(field.name());
}

} // namespace

Filter::Filter(const QStringList& terms)
{
    static const QRegularExpression condition(R"(^([\w.]+)\s*(<=|>=|!=|==?|<|>|~)\s*(.*)$)",
                                              QRegularExpression::UseUnicodePropertiesOption);
    for (const QString& term : terms) {
        const auto parts = condition.match(term.trimmed());
        if (!parts.hasMatch()) {
            m_words << term.toCaseFolded().simplified().split(u' ', Qt::SkipEmptyParts);
            continue;
        }
        const Field field(parts.captured(1));
        const QString relation = parts.captured(2) == "==" ? QString("=") : parts.captured(2);
        const QString text = parts.captured(3);
        if (text.isEmpty() && relation != "=" && relation != "!=")
            refuse(QString("\"%1\" lacks the value to compare with").arg(term));
        if (!text.isEmpty() && relation != "~")
            checkIsPossible(field, text);
        m_conditions << Condition{field, relation, text,
                                  text.isEmpty() || relation == "~" ? std::nullopt : rangeOf(field, text)};
        // The store finds a word far quicker than every card is judged here.
        if ((relation == "=" || relation == "~") && !text.isEmpty() && !m_conditions.last().range
            && isAmongWords(field))
            m_words << text.toCaseFolded();
    }
}

Filter Filter::typed(const QString& line)
{
    static const QRegularExpression spacedRelation(R"(\s+(<=|>=|!=|=|<|>|~)\s*)");
    static const QRegularExpression spacedUnit(R"(([<>=][\d.]+)\s+([kmgt]i?b|[kmg]hz|w)\b)",
                                               QRegularExpression::CaseInsensitiveOption);
    return Filter(QProcess::splitCommand(QString(line).replace(spacedRelation, "\\1").replace(spacedUnit, "\\1\\2")));
}

QList<Field> Filter::fields() const
{
    QList<Field> all;
    for (const Condition& condition : m_conditions)
        all << condition.field;
    return all;
}

bool Filter::admits(const Card& card) const
{
    return std::ranges::all_of(m_conditions, [&](const Condition& condition) { return condition.holdsFor(card); });
}

bool Filter::Condition::holdsFor(const Card& card) const
{
    if (relation == u"~")
        return field.textOf(card).contains(text, Qt::CaseInsensitive);
    const auto value = field.valueOf(card);
    if (text.isEmpty())
        return value.has_value() == (relation == u"!=");
    if (!value)
        return relation == u"!=";
    const auto order = orderOf(*value);
    if (!order)
        return relation == u"!=";
    if (relation == u"!=")
        return *order != 0;
    if (*order == 0)
        return relation.contains(u'=');
    return relation.contains(*order < 0 ? u'<' : u'>');
}

std::optional<int> Filter::Condition::orderOf(const Value& value) const
{
    const QString own = value.text().value_or(QString());
    if (range) {
        Range mine(value.number().value_or(own.section(u' ', 0, 0).toDouble()), 0); // A price may name its currency.
        mine.second = mine.first;
        if (const auto day = field.isDate() ? parseSpan(own) : std::nullopt)
            mine = Range(day->first, day->last);
        if (mine.second < range->first)
            return -1;
        return mine.first > range->second ? 1 : 0;
    }
    if (const auto flag = value.flag())
        return int(*flag) - int(flagSpelt(text) == true);
    if (const auto* list = std::get_if<QStringList>(&value.storage()))
        return list->contains(text, Qt::CaseInsensitive) ? std::optional(0) : std::nullopt;
    const bool isVersion = field.name().endsWith(u"version") || field.name() == "compute.capability"_key;
    if (isVersion)
        return versionOrder(own, text);
    const int order = naturalOrder(own, text); // To which ws7 and ws07 are alike.
    return order != 0 ? order : own.compare(text, Qt::CaseInsensitive);
}

} // namespace dieshot::inventory
