#include "core/cards/same_model.h"

#include "core/cards/built_in_file.h"
#include "core/cards/condition.h"
#include "core/cards/limit.h"
#include "core/model/snapshot_format.h"

#include <QDir>

#include <cmath>

namespace dieshot {
namespace {

/// Laptops and factory-clocked boards share a PCI id with faster ones, and differ from them in their power limit.
QString modelOfSpeed(const Device& device)
{
    const Properties& facts = device.properties;
    const auto rounded = [&](const Key& key, double step) {
        const auto number = facts.number(key);
        return number ? QString::number(std::round(*number / step)) : QString();
    };
    return QStringList{device.vendor(),
                       facts.text("pci.device_id"_key).value_or(device.displayName()),
                       rounded("compute.units"_key, 1),
                       rounded("memory.total"_key, units::gibi),
                       facts.flag("ecc.enabled"_key) == true ? QString("ECC") : QString(),
                       rounded("power.default_limit"_key, 1)}
        .join(u' ');
}

bool isPrecise(const BenchmarkResult& result, const Device& device)
{
    const Properties& facts = device.properties;
    constexpr double quietSpread = 0.02;
    const bool hasOutputs = facts.text("pci.class"_key).value_or(QString()).startsWith(u"0300");
    const bool isSharing = facts.flag("display.active"_key).value_or(hasOutputs)
        || facts.flag("compute.watchdog"_key) == true || facts.flag("integrated"_key) == true;
    // Transfers depend on the host, and the L2's rate on which of its parts a chip has kept.
    if (isSharing || result.id == "cache.l2" || result.id.startsWith(u"transfer."))
        return false;
    // The power limit moves the clock from sample to sample, which counted cycles take out again.
    if (isClockCounted(result))
        return true;
    if (spread(result.outcome->samples) > quietSpread)
        return false;
    // A sensor tells the clock of another moment, which is the same only where the card stays at its maximum.
    return result.id.startsWith(u"memory.")
        || (!result.id.startsWith(u"matrix.") && result.clock && result.clock == facts.number("compute.max_clock"_key));
}

std::optional<double> yardstickOf(const BenchmarkResult& result)
{
    return dependsOnTheClock(result) ? result.clock : result.peak;
}

/// The part of a result's kind that does not depend on the backend.
QString testOf(const BenchmarkResult& result, const Device& device)
{
    return QStringList{modelOfSpeed(device), result.id, result.outcome->instruction,
                       yardstickOf(result) ? QString("relative") : QString("absolute")}
        .join(u'|');
}

QHash<QString, ExampleResult> readExampleResults()
{
    QHash<QString, ExampleResult> results;
    for (const QFileInfo& each : QDir(":/examples").entryInfoList(QDir::Files)) {
        const Snapshot example = parseSnapshot(builtInFile(each.filePath())).value();
        for (BenchmarkResult result : example.benchmarks) {
            const Device& device = *example.device(result.device);
            setLimit(result, device, knowledgeOf(device));
            if (const auto own = comparableOf(result, device); own && own->speed.isPrecise)
                results.insert(testOf(result, device), {"example:" + each.baseName(), own->speed, result.clock});
        }
    }
    return results;
}

} // namespace

bool Speed::isNotablyBelow(const Speed& usual) const
{
    constexpr double preciseLoss = 0.05;
    constexpr double roughLoss = 0.15;
    return figure < usual.figure * (1 - (isPrecise && usual.isPrecise ? preciseLoss : roughLoss));
}

std::optional<ComparableResult> comparableOf(const BenchmarkResult& result, const Device& device)
{
    const BenchmarkInfo* info = findBenchmark(result.id);
    if (!info || info->id != result.id || info->unit == Unit::Seconds || result.id == "transfer.peer"
        || !result.isTrustworthy() || !result.warnings.isEmpty() || result.wasInUse || result.isLegacy
        || result.workVerdict == Verdict::AboveLimit || isTimeShared(device))
        return std::nullopt;
    return ComparableResult{testOf(result, device) + u'|' + result.via,
                            {result.outcome->value / yardstickOf(result).value_or(1), isPrecise(result, device)}};
}

Speed usualSpeed(QList<Speed> speeds)
{
    std::ranges::sort(speeds, {}, &Speed::figure);
    return speeds[speeds.size() / 2];
}

std::optional<ExampleResult> exampleFor(const BenchmarkResult& result, const Device& device)
{
    static const QHash<QString, ExampleResult> examples = readExampleResults();
    const auto found = examples.constFind(testOf(result, device));
    return found == examples.cend() ? std::nullopt : std::optional(*found);
}

} // namespace dieshot
