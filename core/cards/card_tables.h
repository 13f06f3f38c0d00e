#pragma once

#include <QMap>
#include <QRegularExpression>

#include <optional>

/// The dated tables of resources/data/cards, one file for each vendor. card_tables.cpp describes their rows.
namespace dieshot {

/// Operations per compute unit and cycle, by names such as "fp32" and "matrix.fp16". A rate of 0 means that the
/// hardware has no such unit, and one without a value is cut by a share that is not published.
using Rates = QMap<QString, std::optional<double>>;

struct Architecture
{
    QStringList targets;
    QString name;
    /// The FP32 lanes of a compute unit.
    double lanes;
    Rates rates;
    bool isIntegrated;
    /// Transfers per cycle of the memory clock that the driver reports.
    std::optional<double> transfers;
    bool maxClockIsBoost;
    /// The last branch of the vendor's driver that supports it; empty while the newest does.
    QString lastDriver;
    std::optional<double> largestBankBytes;
    /// A family of matrix instructions that still runs, but reaches only a part of the units' rate.
    QString legacyInstruction;
};

/// The cards of some targets whose names match a pattern.
struct CardGroup
{
    QStringList targets;
    QRegularExpression names;

    bool contains(const QString& target, const QString& name) const
    {
        return targets.contains(target) && name.contains(names);
    }
};

struct ProductLine
{
    CardGroup cards;
    Rates rates;
    std::optional<bool> maxClockIsBoost;
};

/// Inclusive ranges of PCI device ids or revisions.
struct IdRanges
{
    QList<std::pair<uint, uint>> ranges;

    bool contains(uint id) const;
};

struct Chip
{
    IdRanges ids;
    QString name;
    QString target;
    std::optional<double> pcieLanes;
    bool isIntegrated;
};

struct Product
{
    QString name;
    IdRanges ids = {};
    IdRanges revisions = {};
    std::optional<double> units = {};
    std::optional<double> memoryBytes = {};
    std::optional<double> boostClock = {};
    std::optional<double> bandwidth = {};
    std::optional<double> pcieLanes = {};
    /// Set only for a product that has the PCI id of another chip.
    QString target = {};
};

struct HealthyResults
{
    CardGroup cards;
    /// By benchmark, the lowest share of its limit that is published for a sound card.
    QMap<QString, double> lowestShares;
};

struct CardTables
{
    QString asOf;
    QList<Architecture> architectures;
    QList<ProductLine> lines;
    QList<Chip> chips;
    QList<Product> products;
    QList<HealthyResults> healthy;
    /// The one target of all the products whose names match, for a card that the other tables lack.
    QList<CardGroup> series;
};

/// The tables are empty for a vendor that has none.
const CardTables& cardTablesOf(const QString& maker);

} // namespace dieshot
