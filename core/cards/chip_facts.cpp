#include "core/cards/chip_facts.h"

#include "core/cards/formula.h"

#include <cmath>

namespace dieshot {
namespace {

/// Intel's compilers have no one name for a family, so the tables' own is not shown as a target.
void addTarget(Device& device, const CardKnowledge& known)
{
    const Recorder out(device.properties, derivedSource);
    const bool isNvidias = known.target.startsWith(u"sm_");
    const bool isTold = device.properties.text(isNvidias ? "compute.capability"_key : "compute.target"_key).has_value();
    const QString note = isTold ? QString() : QString("by its PCI id or name");
    if (isNvidias && !isTold)
        out.value("compute.capability"_key, known.target.mid(3).chopped(1) + u'.' + known.target.back(), note);
    if (isNvidias || (!isTold && known.target.startsWith(u"gfx")))
        out.value("compute.target"_key, known.target, note);
}

void addCardFacts(Device& card, const CardKnowledge& known)
{
    const Recorder out(card.properties, derivedSource);
    if (known.chip)
        out.value("chip"_key, known.chip->name);
    if ((known.chip && known.chip->isIntegrated) || (known.architecture && known.architecture->isIntegrated))
        out.value("integrated"_key, true);
    // A product without a rated boost clock is a laptop's, and may wire fewer lanes than its chip's sixteen.
    const auto lanes = known.product.pcieLanes || !known.chip ? known.product.pcieLanes : known.chip->pcieLanes;
    if (lanes && (known.product.boostClock || *lanes < 16))
        out.value("pcie.wired_width"_key, *lanes);
    if (known.architecture && !known.architecture->lastDriver.isEmpty())
        out.value("driver.last_branch"_key, known.architecture->lastDriver);
    if (card.properties.number("compute.units"_key))
        return;

    // NVML counts cores but not SMs, which matters for a card that is hidden from CUDA.
    const auto counted = card.properties.number("nvml.cores"_key);
    if (counted > 0 && known.architecture && std::fmod(*counted, known.architecture->lanes) == 0)
        out.value("compute.units"_key, *counted / known.architecture->lanes, "NVML's cores / cores per SM");
    else if (known.product.units)
        out.value("compute.units"_key, *known.product.units, "data sheet value, from " + known.tablesTitle);
}

void addUnitFacts(Device& device, const CardKnowledge& known)
{
    const Recorder out(device.properties, derivedSource);
    Maybe<double> lanes = std::unexpected(whyArchitectureIsUnknown(device, known));
    if (known.architecture) {
        out.value("architecture"_key, known.architecture->name);
        lanes = known.architecture->lanes;
    } else {
        out.missing("architecture"_key, lanes.error());
    }
    if (const auto width = device.properties.number("levelzero.simd_width"_key); width > 0 && !lanes)
        lanes = *width;
    recordDerived(device, "compute.cores_per_unit"_key, lanes, {});
    recordDerived(device, "compute.cores"_key, product({lanes, operand(device, "compute.units"_key)}),
                  "compute units × cores per unit");

    if (const auto rate = known.rates.value("matrix.fp16"))
        out.value("matrix.present"_key, *rate > 0);
    if (known.architecture && known.target.startsWith(u"sm_")) {
        constexpr int bankBytes = 4;
        out.value("memory.shared_bank_size"_key, bankBytes);
        if (known.architecture->largestBankBytes)
            out.value("memory.shared_bank_size_max"_key, *known.architecture->largestBankBytes);
    }
}

} // namespace

void addChipFacts(Device& device, const CardKnowledge& known)
{
    addTarget(device, known);
    if (device.kind == DeviceKind::Gpu)
        addCardFacts(device, known);
    addUnitFacts(device, known);
}

} // namespace dieshot
