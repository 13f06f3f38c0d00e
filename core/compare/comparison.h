#pragma once

#include "core/model/catalog.h"
#include "core/model/snapshot.h"

#include <expected>

/// Devices or machines side by side. It takes snapshots, so a column can be of any machine at any date.
namespace dieshot {

/// One column of a comparison: a device, or a whole machine.
struct ComparedItem
{
    Snapshot snapshot;
    /// Empty for the machine itself.
    QString deviceId;
    /// Tells it from others of its name, such as "GPU 1 of ws07".
    QString origin;
    /// Such as "GPU 1"; or else its origin.
    QString shortName = origin;

    const Device* device() const { return deviceId.isEmpty() ? nullptr : snapshot.device(deviceId); }
    QString name() const { return device() ? device()->displayName() : snapshot.hostName(); }
    QString title() const { return name() + ", " + origin; }
};

/// A cell beside the baseline's.
enum class Standing { Same, Different, Better, Worse };
template<>
struct Names<Standing>
{
    static constexpr std::array all{"same", "different", "better", "worse"};
};

struct ComparisonCell
{
    Reading reading;
    /// The cell's number over the baseline's, where that means something.
    std::optional<double> ratio = {};
    Standing standing = Standing::Same;

    bool operator==(const ComparisonCell&) const = default;
};

struct ComparisonRow
{
    PropertyInfo info;
    QString group;
    QList<ComparisonCell> cells;
    /// Whether the cells differ. That is never so for a live reading, nor for benchmark results that are within their
    /// noise.
    bool differs = false;
    /// Between cards of one model, it may explain a gap in speed. Such rows come first, also if they are live.
    bool leads = false;

    bool isBenchmark() const { return info.key.startsWith(u"benchmark.") && info.unit != Unit::List; }
};

struct Comparison
{
    QList<ComparedItem> columns;
    qsizetype baseline = 0;
    QList<ComparisonRow> rows = {};

    /// What to say while there is no row.
    QString whyEmpty = {};

    static constexpr qsizetype mostColumns = 16;

    bool isOfOneModel() const;
    /// Keeps the rows that differ or lead.
    Comparison differences() const;
    /// Keeps the rows whose key, label, group or values hold the text, in any case.
    Comparison matching(const QString& text) const;
};

/// The error says why the items cannot be compared. They are all devices, or all machines.
std::expected<Comparison, QString> compare(const QList<ComparedItem>& items, qsizetype baseline = 0);

/// The column for a device, or with an empty id for the machine. `source` names the snapshot.
ComparedItem comparedItem(const Snapshot& snapshot, const QString& deviceId, const QString& source);

/// Copies to share. Their origins name the machines by number, since a file is often named after its host.
QList<ComparedItem> redacted(const QList<ComparedItem>& items);

/// The value, or the word for its reason.
QString valueText(const ComparisonRow& row, const ComparisonCell& cell);
/// Such as "▲ 1.43×" or "▲ 2.00× lower", where the triangle points up for better; empty for a cell that is like the
/// baseline's.
QString standingText(const ComparisonCell& cell);

} // namespace dieshot
