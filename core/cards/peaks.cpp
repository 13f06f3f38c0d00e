#include "core/cards/peaks.h"

#include "core/cards/formula.h"
#include "core/model/backend_list.h"
#include "core/model/vendors.h"

namespace dieshot {
namespace {

/// The name that the tables give each peak's rate.
const QMap<Key, QString>& rateNames()
{
    static const QMap<Key, QString> names{{"compute.peak_fp32"_key, "fp32"},
                                          {"compute.peak_fp64"_key, "fp64"},
                                          {"compute.peak_fp16"_key, "fp16"},
                                          {"compute.peak_int32"_key, "int32"},
                                          {"matrix.peak_fp16"_key, "matrix.fp16"},
                                          {"matrix.peak_bf16"_key, "matrix.bf16"},
                                          {"matrix.peak_tf32"_key, "matrix.tf32"},
                                          {"matrix.peak_fp8"_key, "matrix.fp8"},
                                          {"matrix.peak_int8"_key, "matrix.int8"},
                                          {"matrix.peak_fp64"_key, "matrix.fp64"},
                                          {"memory.peak_shared_bandwidth"_key, "shared"}};
    return names;
}

Maybe<double> ratePerUnit(const Device& device, const CardKnowledge& known, const QString& name)
{
    if (!known.architecture)
        return std::unexpected(whyArchitectureIsUnknown(device, known));
    std::optional<double> rate = known.rates.value(name);
    if (!rate && known.rates.contains(name))
        return unsupported("Unknown: this product's rate is capped below its architecture's, by an unpublished amount");
    // The driver's ratio tells of products that are cut below their architecture.
    const auto ratio = device.properties.number("compute.fp32_to_fp64_ratio"_key);
    if (const auto fp32 = known.rates.value("fp32"); name == "fp64" && ratio > 0 && fp32)
        rate = std::min(*fp32 / *ratio, rate.value_or(*fp32));
    if (!rate)
        return unsupported(QString("Unknown: %1 have no such rate for this product").arg(known.tablesTitle));
    return *rate > 0 ? Maybe<double>(*rate) : unsupported("The hardware has no such unit");
}

/// NVIDIA's compute runtimes state the board's rated boost. NVML's maximum is the top of its family's table of clocks.
const Reading* boostFromRuntime(const Device& device)
{
    if (device.vendor() != vendor::nvidia)
        return nullptr;
    QStringList sources;
    for (const BackendInfo& backend : allBackends()) {
        if (backend.isRuntime())
            sources << backend.name;
    }
    for (const QString& source : sources + QStringList{"deviceQuery", "hipInfo", "clinfo"}) {
        const Reading* reading = device.properties.find("compute.max_clock"_key, source);
        if (reading && reading->outcome && reading->outcome->number() > 0)
            return reading;
    }
    return nullptr;
}

void addBoostClock(Device& device, const CardKnowledge& known)
{
    const Key key = "compute.boost_clock"_key;
    if (const Reading* stated = boostFromRuntime(device))
        Recorder(device.properties, derivedSource).value(key, *stated->outcome, "as " + stated->source + " states it");
    else if (known.product.boostClock)
        recordDerived(device, key, *known.product.boostClock, "data sheet value, from " + known.tablesTitle);
    else if (known.maxClockIsBoost)
        recordDerived(device, key, operand(device, "compute.max_clock"_key), "the maximum clock");
    else
        recordDerived(
            device, key,
            unsupported(QString("Unknown: the rated boost clock is not reported by the driver and is not in %1")
                            .arg(known.tablesTitle)),
            {});
}

Maybe<double> bandwidthFromClock(const Device& device, const CardKnowledge& known)
{
    if (device.isIntegrated())
        return unsupported("Unknown: the clock reported for shared memory is not the memory's own");
    // NVIDIA reports every memory type's clock as half its transfer rate.
    const bool isNvidias = device.vendor() == vendor::nvidia;
    if (!isNvidias && !known.architecture)
        return std::unexpected(whyArchitectureIsUnknown(device, known));
    const auto transfers = isNvidias ? 2.0 : known.architecture->transfers;
    if (!transfers)
        return unsupported(
            QString("Unknown: %1 lack this product, and the memory clock alone does not give the bandwidth")
                .arg(known.tablesTitle));
    return product(
        {operand(device, "memory.max_clock"_key), *transfers, operand(device, "memory.bus_width"_key), 1.0 / 8});
}

void addBandwidth(Device& device, const CardKnowledge& known)
{
    const Key key = "memory.peak_bandwidth"_key;
    if (device.kind == DeviceKind::Partition) {
        recordDerived(device, key, unsupported("Unknown: a partition's share of the card's bandwidth is not reported"),
                      {});
        return;
    }
    // Only NVIDIA's driver gives the pins' own clock. AMD's gives the controller's, which need not be in step.
    const Maybe<double> computed = bandwidthFromClock(device, known);
    if (known.product.bandwidth && (!computed || device.vendor() != vendor::nvidia))
        recordDerived(device, key, *known.product.bandwidth, "data sheet value, from " + known.tablesTitle);
    else
        recordDerived(device, key, computed, "maximum memory clock × transfers per cycle × bus width");
}

} // namespace

bool followsTheClock(const Key& peakKey)
{
    return rateNames().contains(peakKey);
}

Maybe<double> peakPerCycle(const Device& device, const CardKnowledge& known, const Key& peakKey)
{
    return product({ratePerUnit(device, known, rateNames().value(peakKey)), operand(device, "compute.units"_key)});
}

void addPeaks(Device& device, const CardKnowledge& known)
{
    addBoostClock(device, known);
    addBandwidth(device, known);
    const Maybe<double> units = operand(device, "compute.units"_key);
    const Maybe<double> boost = operand(device, "compute.boost_clock"_key);
    for (const auto& [key, name] : rateNames().asKeyValueRange()) {
        const Maybe<double> rate = ratePerUnit(device, known, name);
        recordDerived(device, key, product({rate, units, boost}),
                      rate ? QString("compute units × %1 × boost clock").arg(*rate) : QString());
    }
}

std::optional<double> linkBandwidth(double generation, double width)
{
    // A lane's bits per second once the line code is taken off.
    static const QMap<double, double> lanes{
        {1, 2e9}, {2, 4e9}, {3, 8e9 * 128 / 130}, {4, 16e9 * 128 / 130}, {5, 32e9 * 128 / 130}, {6, 64e9}};
    return lanes.contains(generation) ? std::optional(lanes[generation] / 8 * width) : std::nullopt;
}

} // namespace dieshot
