// This file reads resources/data/cards. Each row's `source` is a key of its file's `sources`, which say when a data
// sheet was read only through a quotation. A file has these tables:
// - `architectures` gives some `targets` their `name`, the `lanes` of a compute unit, and its `rates` per cycle. A
//   multiply-add counts as two, and 0 means that there is no such unit. A row may add `integrated`, `transfers`,
//   `max_clock_is_boost`, `last_driver`, `largest_bank` and `legacy_instruction`.
// - `lines` overrides `rates` or `max_clock_is_boost` for the products whose name matches the pattern in `names`. A
//   null withdraws a rate, and later rows win.
// - `chips` gives ranges of PCI `ids` their `chip`, `target`, `pcie_lanes` and `integrated`.
// - `products` gives `units`, `memory_gb`, `boost_mhz`, `bandwidth_gbs` and `pcie_lanes`. A row is found by `name`, or
//   by `ids` and `revisions`, and has a `target` only if the product has another chip's id. Where several rows fit,
//   only the figures that they share are used.
// - `series` gives the one target of all products whose name matches `names`, such as laptops, virtual GPUs and
//   truncated names. It serves a card that has no PCI id and is not in `products`. Failing that, an architecture with a
//   single target gives the target.
// - `healthy` has `shares`: for each benchmark, the lowest and highest share of the peak that is published for sound
//   cards of those `targets` and `names`. Later rows win.
#include "core/cards/card_tables.h"

#include "core/cards/built_in_file.h"
#include "core/model/json.h"
#include "core/model/units.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

std::optional<double> scaledIfAny(const JsonNode& node, double unit)
{
    return node.isPresent() ? std::optional(node.number() * unit) : std::nullopt;
}

Rates readRates(const JsonNode& node)
{
    Rates rates;
    for (const QString& name : node.members())
        rates.insert(name, node[name].numberIfAny());
    return rates;
}

IdRanges readIds(const JsonNode& node)
{
    constexpr int hexadecimal = 16;
    return {readList(node, [](const JsonNode& item) {
        const QStringList ends = item.text().split(u'-');
        return std::pair(ends.first().toUInt(nullptr, hexadecimal), ends.last().toUInt(nullptr, hexadecimal));
    })};
}

CardGroup readGroup(const JsonNode& row)
{
    return {row["targets"].texts(), QRegularExpression(row["names"].textOrEmpty())};
}

Architecture readArchitecture(const JsonNode& row)
{
    return {.targets = row["targets"].texts(),
            .name = row["name"].text(),
            .lanes = row["lanes"].number(),
            .rates = readRates(row["rates"]),
            .isIntegrated = row["integrated"].flagOrFalse(),
            .transfers = row["transfers"].numberIfAny(),
            .maxClockIsBoost = row["max_clock_is_boost"].flagOrFalse(),
            .lastDriver = row["last_driver"].textOrEmpty(),
            .largestBankBytes = row["largest_bank"].numberIfAny(),
            .legacyInstruction = row["legacy_instruction"].textOrEmpty()};
}

ProductLine readLine(const JsonNode& row)
{
    const JsonNode isBoost = row["max_clock_is_boost"];
    return {readGroup(row), readRates(row["rates"]),
            isBoost.isPresent() ? std::optional(isBoost.flag()) : std::nullopt};
}

Chip readChip(const JsonNode& row)
{
    return {readIds(row["ids"]), row["chip"].text(), row["target"].text(), row["pcie_lanes"].numberIfAny(),
            row["integrated"].flagOrFalse()};
}

Product readProduct(const JsonNode& row)
{
    return {.name = row["name"].text(),
            .ids = readIds(row["ids"]),
            .revisions = readIds(row["revisions"]),
            .units = row["units"].numberIfAny(),
            .memoryBytes = scaledIfAny(row["memory_gb"], units::gibi),
            .boostClock = scaledIfAny(row["boost_mhz"], 1e6),
            .bandwidth = scaledIfAny(row["bandwidth_gbs"], 1e9),
            .pcieLanes = row["pcie_lanes"].numberIfAny(),
            .target = row["target"].textOrEmpty()};
}

HealthyResults readHealthy(const JsonNode& row)
{
    HealthyResults results{readGroup(row), {}};
    for (const QString& benchmark : row["shares"].members())
        results.lowestShares.insert(benchmark, row["shares"][benchmark].items().first().number());
    return results;
}

CardTables readCardTables(const QString& maker)
{
    const JsonNode root = builtInJson(":/data/cards/" + maker.toLower() + ".json");
    return {root["as_of"].text(),
            readList(root["architectures"], readArchitecture),
            readList(root["lines"], readLine),
            readList(root["chips"], readChip),
            readList(root["products"], readProduct),
            readList(root["healthy"], readHealthy),
            readList(root["series"], readGroup)};
}

} // namespace

bool IdRanges::contains(uint id) const
{
    return std::ranges::any_of(ranges, [id](const auto& range) { return id >= range.first && id <= range.second; });
}

const CardTables& cardTablesOf(const QString& maker)
{
    // Each file is read when its vendor is first seen.
    if (maker == vendor::nvidia) {
        static const CardTables tables = readCardTables(maker);
        return tables;
    }
    if (maker == vendor::amd) {
        static const CardTables tables = readCardTables(maker);
        return tables;
    }
    if (maker == vendor::intel) {
        static const CardTables tables = readCardTables(maker);
        return tables;
    }
    static const CardTables none;
    return none;
}

} // namespace dieshot
