#include "core/compare/comparison.h"

#include "core/cards/condition.h"
#include "core/compare/comparison_rows.h"
#include "core/model/redact.h"
#include "core/model/search_words.h"
#include "core/model/words.h"

#include <QVersionNumber>

namespace dieshot {
namespace {

/// Each vendor means something else by these.
bool isComparable(const Key& key, const ComparedItem& one, const ComparedItem& other)
{
    static const QList<Key> ownMeaning{"compute.units"_key, "compute.cores_per_unit"_key, "compute.cores"_key,
                                       "memory.max_clock"_key, "memory.clock"_key};
    const auto kindOf = [](const Device& device) {
        return std::pair(device.kind == DeviceKind::Cpu, device.properties.text("vendor"_key));
    };
    return !one.device() || !ownMeaning.contains(key) || kindOf(*one.device()) == kindOf(*other.device());
}

/// How far two results of one test may be apart by chance.
double noiseOf(const ComparisonRow& row, const ComparedItem& one, const ComparedItem& other)
{
    double noise = 0.02;
    for (const ComparedItem* item : {&one, &other}) {
        if (const BenchmarkResult* result = resultOf(*item, row.info.key.section(u'.', 1)); result && result->outcome)
            noise = std::max(noise, 2 * spread(result->outcome->samples).value_or(0));
    }
    return noise;
}

std::partial_ordering order(const Value& one, const Value& other)
{
    if (one.number() && other.number())
        return *one.number() <=> *other.number();
    if (one.flag() && other.flag())
        return *one.flag() <=> *other.flag();
    const auto version
        = [](const Value& value) { return QVersionNumber::fromString(value.text().value_or(QString())); };
    if (version(one).isNull() || version(other).isNull())
        return std::partial_ordering::unordered;
    return QVersionNumber::compare(version(one), version(other)) <=> 0;
}

void judge(ComparisonCell& cell, const ComparisonRow& row, const Reading& base, const ComparedItem& own,
           const ComparedItem& baseline)
{
    const Maybe<Value>& value = cell.reading.outcome;
    if (!value || !base.outcome) {
        cell.standing = value.has_value() == base.outcome.has_value() ? Standing::Same : Standing::Different;
        return;
    }
    cell.standing = *value == *base.outcome ? Standing::Same : Standing::Different;
    if (!isComparable(row.info.key, own, baseline))
        return;
    // Indices, generations and temperatures have no zero that would give a ratio meaning.
    const bool isAmount = row.info.unit != Unit::Celsius && !row.info.key.endsWith(u"generation")
        && (row.info.unit != Unit::Count || row.info.better != Better::Neither);
    if (isAmount && value->number() >= 0 && base.outcome->number() > 0)
        cell.ratio = *value->number() / *base.outcome->number();
    if (row.isBenchmark() && cell.ratio && std::abs(*cell.ratio - 1) <= noiseOf(row, own, baseline))
        cell.standing = Standing::Same;
    if (cell.standing == Standing::Same || row.info.better == Better::Neither)
        return;
    if (const auto way = order(*value, *base.outcome); std::is_lt(way) || std::is_gt(way))
        cell.standing = std::is_gt(way) == (row.info.better == Better::Higher) ? Standing::Better : Standing::Worse;
}

/// A busy card is always warmer than an idle one, so that counts only once it is hot.
bool isOneMuchHotter(const ComparisonRow& row, const QList<ComparedItem>& columns)
{
    constexpr double notableGap = 10;
    constexpr double hot = 80;
    QList<double> degrees;
    for (const ComparisonCell& cell : row.cells) {
        if (const auto number = cell.reading.outcome ? cell.reading.outcome->number() : std::nullopt)
            degrees << *number;
    }
    if (degrees.isEmpty())
        return false;
    const auto [lowest, highest] = std::ranges::minmax(degrees);
    const auto works = [](const ComparedItem& column) { return isUnderLoad(column.device()->properties); };
    return highest - lowest >= notableGap && (highest >= hot || std::ranges::all_of(columns, works));
}

bool mayExplainSpeed(const ComparisonRow& row, const QList<ComparedItem>& columns)
{
    static const QList<Key> causes{"pcie.max_generation"_key, "pcie.max_width"_key,    "pcie.generation"_key,
                                   "pcie.width"_key,          "power.limit"_key,       "compute.max_clock"_key,
                                   "memory.max_clock"_key,    "intel.clock_limit"_key, "amd.performance_level"_key,
                                   "ecc.enabled"_key,         "mig.enabled"_key,       "throttle.reasons"_key,
                                   "benchmark.throttled",     "vbios.version"_key,     "numa.node"_key};
    if (row.info.key == "temperature.core"_key || row.info.key == "temperature.hotspot"_key)
        return isOneMuchHotter(row, columns);
    if (!causes.contains(row.info.key))
        return false;
    QSet<QString> values; // That one card does not tell explains nothing.
    for (qsizetype i = 0; i < columns.size(); ++i) {
        const Properties& properties = columns[i].device()->properties;
        constexpr double workingLoad = 0.2; // An idle link slows down.
        if (!row.cells[i].reading.outcome
            || (row.info.key == "pcie.generation"_key && properties.number("load.core"_key) < workingLoad))
            continue;
        values << (row.info.key == "throttle.reasons"_key ? throttlesIn(properties).join(u',')
                                                          : valueText(row, row.cells[i]));
    }
    return values.size() > 1;
}

/// Puts a row of devices into the part of the table where it belongs, and returns its place there. Lower places come
/// first.
std::pair<int, qsizetype> placeRow(ComparisonRow& row)
{
    enum Part { Causes, Specifications, Benchmarks, Hardware, Identifiers, Lonely };
    static const QList<Key> specifications{
        "memory.total"_key,      "memory.peak_bandwidth"_key, "compute.peak_fp32"_key,   "matrix.peak_fp16"_key,
        "matrix.peak_bf16"_key,  "matrix.peak_fp8"_key,       "matrix.peak_int8"_key,    "matrix.peak_tf32"_key,
        "compute.peak_fp64"_key, "matrix.peak_fp64"_key,      "architecture"_key,        "compute.capability"_key,
        "compute.target"_key,    "compute.units"_key,         "compute.cores"_key,       "compute.boost_clock"_key,
        "cache.l2"_key,          "power.limit"_key,           "pcie.max_generation"_key, "pcie.max_width"_key};
    if (row.leads) {
        row.group = Words::tr("May explain a gap in speed");
        return {Causes, 0};
    }
    if (const qsizetype place = specifications.indexOf(row.info.key); place >= 0) {
        row.group = Words::tr("Key specifications");
        return {Specifications, place};
    }
    if (row.info.key.startsWith(u"benchmark."))
        return {Benchmarks, 0};
    // Across vendors there are hundreds of these, which must not hide what can be compared.
    if (std::ranges::count_if(row.cells, [](const ComparisonCell& cell) { return cell.reading.outcome.has_value(); })
        == 1) {
        row.group = Words::tr("%1 (one device only)").arg(row.group);
        return {Lonely, 0};
    }
    return {row.info.group == Group::Identity || row.info.group == Group::Driver ? Identifiers : Hardware, 0};
}

} // namespace

std::expected<Comparison, QString> compare(const QList<ComparedItem>& items, qsizetype baseline)
{
    if (items.size() < 2 || items.size() > Comparison::mostColumns)
        return std::unexpected(Words::tr("A comparison takes from 2 to %1 devices or machines, not %2")
                                   .arg(Comparison::mostColumns)
                                   .arg(items.size()));
    const auto devices = std::ranges::count_if(items, &ComparedItem::device);
    if (devices != 0 && devices != items.size())
        return std::unexpected(Words::tr("A comparison takes devices or machines, not both"));

    Comparison result{items, baseline};
    const bool isOneModel = result.isOfOneModel();
    std::multimap<std::pair<int, qsizetype>, ComparisonRow> placed;
    for (ComparisonRow& row : devices > 0 ? deviceRows(items) : machineRows(items)) {
        const Reading base = row.cells[baseline].reading;
        for (qsizetype i = 0; i < items.size(); ++i) {
            if (i != baseline)
                judge(row.cells[i], row, base, items[i], items[baseline]);
        }
        const bool isLive = row.info.nature == Nature::Live
            || (row.info.nature == Nature::Counter && row.info.group != Group::Errors);
        row.differs = !isLive && std::ranges::any_of(row.cells, [](const ComparisonCell& cell) {
            return cell.standing != Standing::Same;
        });
        row.leads = isOneModel && mayExplainSpeed(row, items);
        if (row.leads && isLive)
            row.info.label = Words::tr("%1 (live)").arg(row.info.label);
        const auto place = devices > 0 ? placeRow(row) : std::pair<int, qsizetype>();
        placed.emplace(place, std::move(row));
    }
    for (auto& [place, row] : placed)
        result.rows << std::move(row);
    return result;
}

bool Comparison::isOfOneModel() const
{
    return std::ranges::all_of(columns, [&](const ComparedItem& column) {
        return column.device() && column.device()->kind == DeviceKind::Gpu && column.name() == columns.first().name();
    });
}

Comparison Comparison::differences() const
{
    Comparison kept = *this;
    kept.rows.removeIf([](const ComparisonRow& row) { return !row.differs && !row.leads; });
    if (kept.whyEmpty.isEmpty())
        kept.whyEmpty = Words::tr("There are no differences, apart from live readings.");
    return kept;
}

Comparison Comparison::matching(const QString& text) const
{
    Comparison kept = *this;
    const auto holds = [&](const QString& part) { return part.contains(text, Qt::CaseInsensitive); };
    kept.rows.removeIf([&](const ComparisonRow& row) {
        return !holds(row.info.key) && !holds(row.info.label) && !holds(row.group)
            && !holds(searchWordsOf(row.info.key))
            && std::ranges::none_of(row.cells, [&](const ComparisonCell& cell) { return holds(valueText(row, cell)); });
    });
    if (!text.isEmpty())
        kept.whyEmpty = (kept.rows.isEmpty() ? Words::tr("No row matches \"%1\".")
                                             : Words::tr("No differences among the rows that match \"%1\"."))
                            .arg(text);
    return kept;
}

ComparedItem comparedItem(const Snapshot& snapshot, const QString& deviceId, const QString& source)
{
    const Device* device = snapshot.device(deviceId);
    const bool hasSeveralGpus = snapshot.devices.size() - snapshot.devicesOf(DeviceKind::Cpu).size() > 1;
    if (!device || device->kind == DeviceKind::Cpu || !hasSeveralGpus)
        return {snapshot, deviceId, source};
    return {snapshot, deviceId, Words::tr("GPU %1 of %2").arg(device->number, source),
            Words::tr("GPU %1").arg(device->number)};
}

QList<ComparedItem> redacted(const QList<ComparedItem>& items)
{
    QList<Snapshot> machines;
    QList<ComparedItem> copies;
    for (const ComparedItem& each : items) {
        if (!machines.contains(each.snapshot))
            machines << each.snapshot;
        const Snapshot copy = redacted(each.snapshot);
        copies << comparedItem(copy, redactedId(each.snapshot, each.deviceId),
                               Words::tr("machine %1").arg(machines.indexOf(each.snapshot) + 1));
    }
    return copies;
}

QString valueText(const ComparisonRow& row, const ComparisonCell& cell)
{
    return formatReading(cell.reading, row.info.unit);
}

QString standingText(const ComparisonCell& cell)
{
    QStringList parts;
    if (cell.standing == Standing::Better || cell.standing == Standing::Worse)
        parts << (cell.standing == Standing::Better ? QString("▲") : QString("▼"));
    if (!cell.ratio || cell.ratio == 1)
        return parts.join(u' ');
    const auto times = [](double ratio) {
        constexpr double least = 0.01;
        return (ratio < least && ratio > 0 ? QString("<0.01") : QString::number(ratio, 'f', ratio < 100 ? 2 : 0)) + "×";
    };
    // Where less is better, a bare ratio would seem to contradict the triangle.
    if (cell.standing == Standing::Worse && cell.ratio > 1)
        parts << Words::tr("%1 higher").arg(times(*cell.ratio));
    else if (cell.standing != Standing::Better || cell.ratio > 1)
        parts << times(*cell.ratio);
    else if (cell.ratio > 0)
        parts << Words::tr("%1 lower").arg(times(1 / *cell.ratio));
    return parts.join(u' ');
}

} // namespace dieshot
