#include "core/cards/card_knowledge.h"

#include <cmath>

namespace dieshot {
namespace {

/// Null unless a driver or a tool gave the value, since what is derived came from these tables in the first place.
const Value* reportedValue(const Device& card, const Key& key)
{
    const Reading* reading = card.properties.find(key);
    return reading && reading->outcome && reading->source != derivedSource ? &*reading->outcome : nullptr;
}

QString reportedText(const Device& card, const Key& key)
{
    const Value* value = reportedValue(card, key);
    return value ? value->text().value_or(QString()) : QString();
}

std::optional<uint> reportedId(const Device& card, const Key& key)
{
    constexpr int hexadecimal = 16;
    bool isNumber = false;
    const uint id = reportedText(card, key).toUInt(&isNumber, hexadecimal);
    return isNumber ? std::optional(id) : std::nullopt;
}

/// Drivers differ in whether they put the vendor before a name, and in their trade marks.
QString plainName(QString name)
{
    static const QRegularExpression decoration(R"(\((R|TM)\)|^(NVIDIA|AMD|Intel)\b| Graphics$)",
                                               QRegularExpression::CaseInsensitiveOption);
    return name.remove(decoration).simplified();
}

bool fitsTheCounts(const Product& product, const Device& card)
{
    const Value* units = reportedValue(card, "compute.units"_key);
    const auto memory = card.properties.number("memory.total"_key);
    constexpr double reservedShare = 0.15; // ECC and the firmware take their part.
    return (!units || !product.units || units->number() == product.units)
        && (!memory || !product.memoryBytes || std::abs(*memory / *product.memoryBytes - 1) < reservedShare);
}

Product commonTo(const QList<const Product*>& products)
{
    Product common = products.isEmpty() ? Product() : *products.first();
    for (const Product* other : products) {
        if (other->name != common.name)
            common.name.clear();
        for (const auto figure : {&Product::units, &Product::boostClock, &Product::bandwidth, &Product::pcieLanes}) {
            if (other->*figure != common.*figure)
                (common.*figure).reset();
        }
    }
    return common;
}

Product productOf(const Device& card, const CardTables& tables)
{
    const auto id = reportedId(card, "pci.device_id"_key);
    const auto revision = reportedId(card, "pci.revision"_key);
    const QString name = plainName(reportedText(card, "name"_key));
    QList<const Product*> byName;
    QList<const Product*> byId;
    QList<const Product*> byBoth;
    for (const Product& product : tables.products) {
        if (id && !product.ids.contains(*id)) // Older laptop chips carry the name of another, faster desktop chip.
            continue;
        const bool hasName = product.name.compare(name, Qt::CaseInsensitive) == 0;
        // Where revisions tell products apart, the device id alone may be that of a product that the tables lack.
        const bool hasId
            = id && (product.revisions.ranges.isEmpty() || (revision && product.revisions.contains(*revision)));
        if ((hasName || hasId) && fitsTheCounts(product, card))
            (hasName && hasId ? byBoth : hasId ? byId : byName) << &product;
    }
    if (!byBoth.isEmpty() || !byName.isEmpty())
        return commonTo(byBoth.isEmpty() ? byName : byBoth);
    Product product = commonTo(byId);
    if (!name.isEmpty()) // Under another name it may be a virtual machine's share of that product.
        product.units.reset();
    return product;
}

/// A card that is known only by its name has its product's chip.
const Chip* chipOf(const Device& card, const Product& product, const CardTables& tables)
{
    auto id = reportedId(card, "pci.device_id"_key);
    if (!id && !product.ids.ranges.isEmpty())
        id = product.ids.ranges.first().first;
    // Without -nn, lspci gives only a name such as "GP106M [GeForce GTX 1060 Mobile]", which starts with the chip's.
    static const QRegularExpression nvidiaChip(R"(^[A-Z]{2}\d{3})");
    const QString named = id ? QString() : nvidiaChip.match(reportedText(card, "pci.name"_key)).captured();
    const auto chip = std::ranges::find_if(
        tables.chips, [&](const Chip& row) { return id ? row.ids.contains(*id) : row.name == named; });
    return chip == tables.chips.end() || !product.target.isEmpty() ? nullptr : &*chip;
}

QString reportedTarget(const Device& card)
{
    QString capability = reportedText(card, "compute.capability"_key);
    return capability.isEmpty() ? reportedText(card, "compute.target"_key) : "sm_" + capability.remove(u'.');
}

/// For a card that is in no table of chips or products: the target of its series, or else of its architecture. Empty
/// unless there is just one.
QString targetOfFamily(const Device& card, const CardTables& tables)
{
    const QString name = plainName(reportedText(card, "name"_key));
    const auto series
        = std::ranges::find_if(tables.series, [&](const CardGroup& row) { return name.contains(row.names); });
    // A PCI id that the tables lack may be that of a new chip under an old name.
    if (series != tables.series.end() && !reportedId(card, "pci.device_id"_key))
        return series->targets.first();
    QStringList targets;
    for (const Architecture& row : tables.architectures) {
        if (row.name.compare(reportedText(card, "architecture"_key), Qt::CaseInsensitive) == 0)
            targets << row.targets;
    }
    return targets.size() == 1 ? targets.first() : QString();
}

} // namespace

CardKnowledge knowledgeOf(const Device& card)
{
    const QString maker = card.vendor();
    const CardTables& tables = cardTablesOf(maker);
    CardKnowledge known{.product = productOf(card, tables), .tablesTitle = "the card tables of " + tables.asOf};
    known.chip = chipOf(card, known.product, tables);
    known.target = known.chip ? known.chip->target : known.product.target;
    if (const QString reported = reportedTarget(card); !reported.isEmpty() && reported != known.target) {
        if (!known.target.isEmpty()) // The driver knows better, so those rows are of another card.
            known.product = {};
        known.chip = nullptr;
        known.target = reported;
    }
    if (known.target.isEmpty())
        known.target = targetOfFamily(card, tables);

    const auto architecture = std::ranges::find_if(
        tables.architectures, [&](const Architecture& row) { return row.targets.contains(known.target); });
    if (architecture == tables.architectures.end())
        return known;
    known.architecture = &*architecture;
    known.rates = architecture->rates;
    known.maxClockIsBoost = architecture->maxClockIsBoost;

    const QString ownName = reportedText(card, "name"_key);
    const QString name = ownName.isEmpty() ? known.product.name : ownName;
    for (const ProductLine& line : tables.lines) {
        if (!line.cards.contains(known.target, name))
            continue;
        known.rates.insert(line.rates);
        known.maxClockIsBoost = line.maxClockIsBoost.value_or(known.maxClockIsBoost);
    }
    for (const HealthyResults& results : tables.healthy) {
        if (results.cards.contains(known.target, name))
            known.lowestShares.insert(results.lowestShares);
    }
    return known;
}

} // namespace dieshot
