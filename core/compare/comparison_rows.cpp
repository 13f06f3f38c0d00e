#include "core/compare/comparison_rows.h"

#include "core/cards/condition.h"
#include "core/model/words.h"

#include <set>

namespace dieshot {
namespace {

Reading absent(const QString& why)
{
    return {unsupported(why), derivedSource};
}

template<class Read>
ComparisonRow rowOf(PropertyInfo info, const QString& group, const QList<ComparedItem>& columns, Read read)
{
    ComparisonRow row{std::move(info), group, {}};
    for (const ComparedItem& column : columns)
        row.cells << ComparisonCell{read(column)};
    return row;
}

const Properties& propertiesOf(const ComparedItem& item)
{
    return item.device() ? item.device()->properties : item.snapshot.host;
}

/// Sources disagree, as NVML and CUDA do on total memory. So one maker's cards are compared by a source that they
/// share.
QString sharedSource(const QList<ComparedItem>& columns, const Key& key)
{
    const Properties& first = propertiesOf(columns.first());
    for (const Reading& candidate : first.readings(key)) {
        const auto hasIt = [&](const ComparedItem& column) {
            const Reading* reading = propertiesOf(column).find(key, candidate.source);
            return reading && reading->outcome;
        };
        if (std::ranges::all_of(columns, hasIt))
            return candidate.source;
    }
    return {};
}

QList<ComparisonRow> propertyRows(const QList<ComparedItem>& columns)
{
    QSet<Key> keys;
    QSet<QString> vendors;
    for (const ComparedItem& column : columns) {
        for (const auto& [key, readings] : propertiesOf(column).all().asKeyValueRange())
            keys << key;
        vendors << propertiesOf(column).text("vendor"_key).value_or(QString());
    }
    std::set<std::pair<qsizetype, Key>> ordered;
    for (const Key& key : std::as_const(keys))
        ordered.emplace(catalogIndex(key).value_or(catalog().size()), key);

    QList<ComparisonRow> rows;
    for (const auto& [index, key] : ordered) {
        const PropertyInfo info = describe(key);
        const QString source = vendors.size() == 1 ? sharedSource(columns, key) : QString();
        const bool isLikeItsGroup = !rows.isEmpty() && rows.last().info.group == info.group;
        rows << rowOf(info, isLikeItsGroup ? rows.last().group : groupTitle(info.group), columns,
                      [&](const ComparedItem& column) {
                          const Properties& properties = propertiesOf(column);
                          if (const Reading* reading
                              = source.isEmpty() ? properties.find(info.key) : properties.find(info.key, source))
                              return *reading;
                          return column.device() ? Reading{std::unexpected(column.device()->whySilent()), derivedSource}
                                                 : absent("No driver reports it");
                      });
    }
    return rows;
}

Reading readingOf(const BenchmarkResult* result)
{
    if (!result)
        return absent("It has not been measured");
    if (!result->outcome)
        return {std::unexpected(result->outcome.error()), result->via};
    if (!result->isTrustworthy())
        return {failed("The kernel's output was wrong"), result->via};
    if (result->isLegacy)
        return {unsupported("It was measured with a legacy instruction, which reaches only a part of the card's rate"),
                result->via};
    return {result->outcome->value, result->via, result->warnings.join("; ")};
}

/// Matrix tests run every sound card into its power limit.
Reading throttlingWhileMeasured(const ComparedItem& column)
{
    std::optional<QStringList> reasons;
    for (const BenchmarkResult& result : column.snapshot.benchmarksOf(column.deviceId)) {
        if (!result.outcome || !result.outcome->conditions.texts("throttle.reasons"_key))
            continue;
        reasons = reasons.value_or(QStringList());
        for (const QString& reason : throttlesIn(result.outcome->conditions)) {
            if (isAlarming(reason) || !result.id.contains(u"matrix."))
                *reasons << reason;
        }
    }
    if (!reasons)
        return absent("No benchmark has recorded it");
    reasons->sort();
    reasons->removeDuplicates();
    return {*reasons, derivedSource};
}

QList<ComparisonRow> benchmarkRows(const QList<ComparedItem>& columns)
{
    QStringList ids = benchmarkIds();
    QMap<QString, Unit> units;
    for (const ComparedItem& column : columns) {
        for (const BenchmarkResult& result : column.snapshot.benchmarks) {
            if (result.device == column.deviceId) {
                ids << result.id;
                units.insert(result.id, result.unit);
            }
        }
    }
    ids.removeDuplicates();
    ids.removeIf([&](const QString& id) { return !units.contains(id); });

    QList<ComparisonRow> rows;
    const QString group = Words::tr("Benchmarks");
    for (const QString& id : std::as_const(ids)) {
        const BenchmarkInfo* known = findBenchmark(id);
        rows << rowOf({"benchmark." + id, benchmarkLabel(id), units[id], Nature::Fact,
                       units[id] == Unit::Seconds ? Better::Lower : Better::Higher, known ? known->help : QString()},
                      group, columns, [&](const ComparedItem& column) { return readingOf(resultOf(column, id)); });
    }
    if (!rows.isEmpty())
        rows << rowOf({"benchmark.throttled", Words::tr("Throttled while measured"), Unit::List, Nature::Fact,
                       Better::Neither, Words::tr("What held the clocks back during the benchmarks.")},
                      group, columns, throttlingWhileMeasured);
    return rows;
}

/// The distinct values of the machine's GPUs.
Reading acrossGpus(const Snapshot& snapshot, const Key& key)
{
    QStringList values;
    for (const Device* gpu : snapshot.devicesOf(DeviceKind::Gpu)) {
        if (const Reading* reading = gpu->properties.find(key); reading && reading->outcome)
            values << formatProperty(gpu->properties, key);
    }
    values.sort();
    values.removeDuplicates();
    return values.isEmpty() ? absent("No GPU reports it") : Reading{values, derivedSource};
}

Reading versionOf(const Snapshot& snapshot, const QString& name)
{
    const auto software = std::ranges::find(snapshot.stack, name, &Software::name);
    if (software == snapshot.stack.end())
        return absent("The snapshot does not list it");
    if (software->copies.isEmpty())
        return {QString("not installed"), "stack"};
    const Installation& copy = software->copies.first();
    return copy.version ? Reading{*copy.version, "stack", copy.path}
                        : Reading{std::unexpected(copy.version.error()), "stack"};
}

} // namespace

const BenchmarkResult* resultOf(const ComparedItem& item, const QString& benchmarkId)
{
    const auto rank
        = [](const BenchmarkResult& result) { return std::pair(!result.isTrustworthy(), sourceRank(result.via)); };
    const BenchmarkResult* chosen = nullptr;
    for (const BenchmarkResult& result : item.snapshot.benchmarks) {
        if (result.device == item.deviceId && result.id == benchmarkId && (!chosen || rank(result) < rank(*chosen)))
            chosen = &result;
    }
    return chosen;
}

QList<ComparisonRow> deviceRows(const QList<ComparedItem>& devices)
{
    return benchmarkRows(devices) + propertyRows(devices);
}

QList<ComparisonRow> machineRows(const QList<ComparedItem>& machines)
{
    QList<ComparisonRow> rows{
        rowOf({"gpus.count", Words::tr("Number of GPUs"), Unit::Count, Nature::Fact, Better::Higher}, Words::tr("GPUs"),
              machines, [](const ComparedItem& column) {
                  return Reading{column.snapshot.devicesOf(DeviceKind::Gpu).size(), derivedSource};
              })};
    for (const Key& key :
         {"name"_key, "memory.total"_key, "driver.version"_key, "driver.cuda_version"_key, "vbios.version"_key,
          "power.limit"_key, "ecc.enabled"_key, "pcie.max_generation"_key, "pcie.max_width"_key})
        rows << rowOf(
            {"gpus." + key, describe(key).label, Unit::List, Nature::Fact, Better::Neither, describe(key).help},
            Words::tr("GPUs"), machines, [&](const ComparedItem& column) { return acrossGpus(column.snapshot, key); });
    rows << propertyRows(machines);

    QStringList software;
    std::set<QString> variables;
    for (const ComparedItem& column : machines) {
        for (const Software& each : column.snapshot.stack)
            software << each.name;
        variables.insert(column.snapshot.environment.keyBegin(), column.snapshot.environment.keyEnd());
    }
    software.removeDuplicates();
    for (const QString& name : std::as_const(software))
        rows << rowOf({"stack." + name, name}, Words::tr("Software"), machines,
                      [&](const ComparedItem& column) { return versionOf(column.snapshot, name); });
    for (const QString& name : variables) {
        rows << rowOf(
            {"environment." + name, name}, Words::tr("Environment"), machines, [&](const ComparedItem& column) {
                const Environment& environment = column.snapshot.environment;
                return environment.contains(name) ? Reading{environment[name], "host"} : absent("It is not set");
            });
    }
    return rows;
}

} // namespace dieshot
