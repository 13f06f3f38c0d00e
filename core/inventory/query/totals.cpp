#include "core/inventory/query/totals.h"

#include "core/inventory/query/masking.h"
#include "core/model/redact.h"

#include <QSet>

#include <cmath>

namespace dieshot::inventory {
namespace {

template<class NameOf>
QList<Total> totalsBy(const QList<Card>& cards, NameOf groupOf)
{
    QMap<QString, std::pair<Total, QSet<QString>>> groups;
    for (const Card& card : cards) {
        const QString name = groupOf(card);
        auto& [total, hosts] = groups[name];
        if (card.isInHost)
            hosts << card.lastHost;
        const auto memory = card.properties.value("memory.total"_key).value_or(false).number();
        total = {name, total.cards + 1, hosts.size(),
                 total.memory && memory ? std::optional(*total.memory + *memory) : std::nullopt};
    }
    QList<Total> totals;
    for (const auto& group : std::as_const(groups))
        totals << group.first;
    std::ranges::sort(totals, {}, [](const Total& total) { return std::pair(-total.cards, total.name); });
    return totals;
}

/// Only the euro's sign names one currency. Many have the signs $, £ and ¥, so those stay apart from every code.
QString usualSpelling(const QString& currency)
{
    if (currency == u"€")
        return "EUR";
    return currency.size() == 3 ? currency.toUpper() : currency;
}

void addPrice(GroupTotal& total, const Assets& assets)
{
    // Earlier releases kept the currency in the price, as in "1299.50 EUR".
    const QString price = assets.value("price");
    const QString ownCurrency = price.section(u' ', 1);
    bool isNumber = false;
    const double amount = price.section(u' ', 0, 0).toDouble(&isNumber);
    if (!isNumber || !std::isfinite(amount)) {
        ++total.cardsWithoutPrice;
        return;
    }
    PriceSum& sum = total.sums[usualSpelling(ownCurrency.isEmpty() ? assets.value("currency") : ownCurrency)];
    sum.cents += std::round(100 * amount);
    ++sum.cards;
}

QString groupNameOf(const Card& card, const Field& field)
{
    return field.textOf(card).simplified();
}

QString maskedGroupNameOf(Card card, const Field& field)
{
    mask(card);
    const QString name = groupNameOf(card, field);
    return name.isEmpty() ? maskedText : name;
}

struct CardGroup
{
    QString name;
    QList<Card> cards;
    /// What orders the groups of a quantity or a time, whose names have differing units.
    std::optional<double> number;
};

bool groupComesFirst(const CardGroup& one, const CardGroup& other)
{
    if (one.name.isEmpty() != other.name.isEmpty())
        return other.name.isEmpty();
    if (one.number != other.number)
        return one.number < other.number;
    if (const int order = naturalOrder(one.name, other.name))
        return order < 0;
    // The order of masked groups must tell nothing of their names.
    return std::pair(-one.cards.size(), one.cards.first().id) < std::pair(-other.cards.size(), other.cards.first().id);
}

} // namespace

QList<Total> totalsByModel(const QList<Card>& cards)
{
    return totalsBy(cards, [](const Card& card) {
        const QString name = card.properties.text("name"_key);
        return name.isEmpty() ? QString("unknown") : name;
    });
}

QList<Total> totalsByDriver(const QList<Card>& cards)
{
    QList<Card> installed = cards;
    installed.removeIf([](const Card& card) { return !card.isInHost; });
    return totalsBy(installed, [](const Card& card) {
        const QString version = card.properties.text("driver.version"_key);
        return (card.properties.text("vendor"_key) + u' ' + (version.isEmpty() ? QString("unknown") : version))
            .trimmed();
    });
}

GroupTotal totalOf(const QList<Card>& cards)
{
    const QDate today = QDate::currentDate();
    GroupTotal total{.name = {}, .cards = cards.size()};
    for (const Card& card : cards) {
        addPrice(total, card.assets);
        const QDate end = QDate::fromString(card.assets.value("warranty_end"), Qt::ISODate);
        if (end.isValid() && end >= today && (!total.nextWarrantyEnd.isValid() || end < total.nextWarrantyEnd))
            total.nextWarrantyEnd = end;
    }
    return total;
}

QList<GroupTotal> totalsByField(const QList<Card>& cards, const Field& field, bool masksNames)
{
    // The condition `room=b12` finds "B12" too, so those are one group.
    QMap<QString, QList<Card>> cardsByName;
    for (const Card& card : cards)
        cardsByName[groupNameOf(card, field).toCaseFolded()] << card;

    QList<CardGroup> groups;
    for (const QList<Card>& members : std::as_const(cardsByName)) {
        const Card& first = members.first();
        const QString name = groupNameOf(first, field);
        groups << CardGroup{masksNames && !name.isEmpty() ? maskedGroupNameOf(first, field) : name, members,
                            field.valueOf(first).value_or(false).number()};
    }
    std::ranges::sort(groups, groupComesFirst);

    QList<GroupTotal> totals;
    for (const CardGroup& group : std::as_const(groups)) {
        totals << totalOf(group.cards);
        totals.last().name = group.name;
    }
    return totals;
}

} // namespace dieshot::inventory
