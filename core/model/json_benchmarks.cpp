#include "core/model/json.h"

namespace dieshot {
namespace {

/// `result` adds each latency in cycles.
QJsonArray casesToJson(const QList<BenchmarkCase>& cases, const BenchmarkResult& result = {})
{
    QJsonArray array;
    for (const BenchmarkCase& each : cases) {
        QJsonObject object{{"case", each.name}, {"value", each.value}};
        if (each.bytes)
            object.insert("bytes", *each.bytes);
        if (const auto cycles = result.inCycles(each.value))
            object.insert("cycles", *cycles);
        array << object;
    }
    return array;
}

BenchmarkCase readCase(const JsonNode& node)
{
    return {node["case"].text(), node["value"].number(),
            node["bytes"].isPresent() ? std::optional(node["bytes"].integer()) : std::nullopt};
}

QJsonValue nameOrNull(std::optional<Verdict> verdict)
{
    return verdict ? QJsonValue(nameOf(*verdict)) : QJsonValue();
}

std::optional<Verdict> verdictIfAny(const JsonNode& node)
{
    return enumNamed<Verdict>(node.textOrEmpty());
}

} // namespace

QJsonObject toJson(const Maybe<Measurement>& outcome)
{
    if (!outcome) {
        QJsonObject object = toJson(outcome.error());
        object.insert("value", QJsonValue());
        object.insert("samples", QJsonArray());
        object.insert("verified", QJsonValue());
        return object;
    }

    QJsonArray samples;
    for (const double sample : outcome->samples)
        samples << sample;
    QJsonObject object{{"value", outcome->value}, {"samples", samples}, {"verified", outcome->verified}};
    insertIfAny(object, "method", outcome->method);
    insertIfAny(object, "instruction", outcome->instruction);
    insertIfAny(object, "series", casesToJson(outcome->series));
    insertIfAny(object, "levels", casesToJson(outcome->levels));
    insertIfAny(object, "remarks", QJsonArray::fromStringList(outcome->remarks));
    if (outcome->countedClock)
        object.insert("counted_clock", *outcome->countedClock);
    if (!outcome->conditions.all().isEmpty())
        object.insert("conditions", toJson(outcome->conditions));
    return object;
}

Maybe<Measurement> readMeasurement(const JsonNode& node)
{
    if (node["missing"].isPresent())
        return readMissing(node);
    return Measurement{.value = node["value"].number(),
                       .samples = readList(node["samples"], [](const JsonNode& sample) { return sample.number(); }),
                       .verified = node["verified"].flag(),
                       .method = node["method"].textOrEmpty(),
                       .series = readList(node["series"], readCase),
                       .instruction = node["instruction"].textOrEmpty(),
                       .levels = readList(node["levels"], readCase),
                       .conditions = readProperties(node["conditions"]),
                       .remarks = node["remarks"].texts(),
                       .countedClock = node["counted_clock"].numberIfAny()};
}

QJsonObject toJson(const TimelinePoint& point)
{
    QJsonObject object{{"seconds", point.seconds},
                       {"value", point.rate},
                       {"clock", numberOrNull(point.clock)},
                       {"power", numberOrNull(point.power)},
                       {"temperature", numberOrNull(point.temperature)}};
    insertIfAny(object, "throttle_reasons", QJsonArray::fromStringList(point.throttleReasons));
    return object;
}

TimelinePoint readTimelinePoint(const JsonNode& node)
{
    return {node["seconds"].number(),          node["value"].number(),
            node["clock"].numberIfAny(),       node["power"].numberIfAny(),
            node["temperature"].numberIfAny(), node["throttle_reasons"].texts()};
}

QJsonObject toJson(const BenchmarkResult& result)
{
    QJsonObject object = toJson(result.outcome);
    object.insert("device", result.device);
    object.insert("id", result.id);
    object.insert("via", result.via);
    object.insert("unit", nameOf(result.unit));
    object.insert("peak", numberOrNull(result.peak));
    if (result.outcome) { // Most of these are for scripts, and a reader computes them again.
        object.insert("best", numberOrNull(best(result.outcome->samples, result.unit)));
        object.insert("spread", numberOrNull(spread(result.outcome->samples)));
        object.insert("share_of_peak", numberOrNull(result.shareOfPeak()));
        object.insert("verdict", nameOrNull(result.verdict()));
        object.insert("work_verdict", nameOrNull(result.workVerdict));
        object.insert("clock_verdict", nameOrNull(result.clockVerdict));
        if (const auto cycles = result.inCycles(result.outcome->value))
            object.insert("cycles", *cycles);
        insertIfAny(object, "series", casesToJson(result.outcome->series, result));
        insertIfAny(object, "levels", casesToJson(result.outcome->levels, result));
    }
    insertIfAny(object, "warnings", QJsonArray::fromStringList(result.warnings));
    insertIfAny(object, "timeline", toJsonArray(result.timeline));
    insertIfAny(object, "verdict_notes", QJsonArray::fromStringList(result.verdictNotes));
    if (result.clock)
        object.insert("clock", *result.clock);
    if (result.isLegacy)
        object.insert("legacy_instruction", true);
    if (result.wasInUse)
        object.insert("in_use", true);
    return object;
}

BenchmarkResult readBenchmarkResult(const JsonNode& node)
{
    return {.device = node["device"].text(),
            .id = node["id"].text(),
            .via = node["via"].text(),
            .unit = node["unit"].named<Unit>(),
            .outcome = readMeasurement(node),
            .peak = node["peak"].numberIfAny(),
            .warnings = node["warnings"].texts(),
            .timeline = readList(node["timeline"], readTimelinePoint),
            .wasInUse = node["in_use"].flagOrFalse(),
            .clock = node["clock"].numberIfAny(),
            .isLegacy = node["legacy_instruction"].flagOrFalse(),
            .workVerdict = verdictIfAny(node["work_verdict"]),
            .clockVerdict = verdictIfAny(node["clock_verdict"]),
            .verdictNotes = node["verdict_notes"].texts()};
}

} // namespace dieshot
