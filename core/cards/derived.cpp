#include "core/cards/derived.h"

#include "core/cards/chip_facts.h"
#include "core/cards/formula.h"
#include "core/cards/peaks.h"
#include "core/cards/runtime_notices.h"
#include "core/cards/verdicts.h"

namespace dieshot {
namespace {

/// Every source's reading is taken, since the boost clock is that of a particular source.
void inheritFromCard(Device& partition, const Device& card)
{
    for (const Key& key : {"vendor"_key, "compute.capability"_key, "compute.max_clock"_key, "driver.version"_key,
                           "driver.cuda_version"_key}) {
        for (const Reading& reading : card.properties.readings(key)) {
            if (!partition.properties.find(key, reading.source))
                partition.properties.set(key, reading);
        }
    }
}

/// An integrated GPU reports a placeholder link, such as generation 1 with one lane.
void hideLinkOfIntegrated(Properties& properties)
{
    const QList<Key> keys = properties.all().keys();
    for (const Key& key : keys) {
        if (!key.startsWith(u"pcie."))
            continue;
        properties.remove(key);
        Recorder(properties, derivedSource)
            .missing(key, {Absence::Unsupported, "An integrated GPU has no PCI Express link"});
    }
}

void addLinkPeaks(Device& device)
{
    const Properties& properties = device.properties;
    // Grace's and POWER's GPUs reach the host over NVLink, whatever PCIe link they report.
    const bool hasOtherLink = properties.flag("cuda.host_page_tables"_key) == true
        || properties.texts("nvlink.peers"_key).value_or(QStringList()).contains("cpu");
    const auto lane = linkBandwidth(linkLimit(properties, "generation").value_or(0), 1);
    if (hasOtherLink || !lane)
        return;
    const auto width = linkLimit(properties, "width");
    const Maybe<double> oneWay = product({*lane, width > 0 ? *width : operand(device, "pcie.max_width"_key)});
    recordDerived(device, "pcie.peak_bandwidth"_key, oneWay, "lanes × the generation's rate");
    recordDerived(device, "pcie.peak_duplex_bandwidth"_key, product({oneWay, 2}), {});
}

void explainSilence(Device& device)
{
    static const QList<Key> basics{"name"_key,
                                   "uuid"_key,
                                   "serial"_key,
                                   "driver.version"_key,
                                   "vbios.version"_key,
                                   "pci.address"_key,
                                   "pcie.max_generation"_key,
                                   "pcie.max_width"_key,
                                   "memory.total"_key,
                                   "memory.used"_key,
                                   "memory.free"_key,
                                   "memory.bus_width"_key,
                                   "memory.max_clock"_key,
                                   "memory.peak_bandwidth"_key,
                                   "cache.l2"_key,
                                   "compute.units"_key,
                                   "compute.cores"_key,
                                   "compute.max_clock"_key,
                                   "compute.target"_key,
                                   "load.core"_key,
                                   "power.limit"_key,
                                   "power.draw"_key,
                                   "temperature.core"_key};
    const Missing why = whyLeftAsleep(device).value_or(device.whySilent());
    for (const Key& key : basics) {
        if (!device.properties.contains(key))
            Recorder(device.properties, derivedSource).missing(key, why);
    }
}

void addDerivedProperties(Device& device, const Device* card)
{
    Properties& properties = device.properties;
    const Recorder out(properties, derivedSource);
    if (card)
        inheritFromCard(device, *card);
    const CardKnowledge known = knowledgeOf(card ? *card : device);
    if (const auto listedName = properties.text("pci.name"_key); listedName && !properties.text("name"_key))
        out.value("name"_key, *listedName, "from pci.ids");

    if (!cardTablesOf(device.vendor()).architectures.isEmpty() && !isNpu(device)) {
        addChipFacts(device, known);
        addPeaks(device, known);
    }
    addLinkPeaks(device);
    if (const auto integrated = properties.flag("integrated"_key))
        out.value("memory.shared_with_host"_key, *integrated);
    if (device.kind == DeviceKind::Gpu)
        explainSilence(device);
    if (device.isIntegrated())
        hideLinkOfIntegrated(properties);
}

/// Keeps what cannot be derived again: the device's status, the reasons for missing runtime indices, the reason that
/// replaces an integrated GPU's link, and the bottleneck that monitoring has found.
void removeDerivedProperties(Properties& properties)
{
    QList<Key> kept{"status"_key, "activity.limit"_key};
    for (const BackendInfo& runtime : backendsWith(BackendRole::Runtime))
        kept << runtime.indexKey;
    const bool isLinkHidden = properties.flag("integrated"_key).value_or(false);
    for (const Key& key : properties.all().keys()) {
        if (properties.find(key, derivedSource) && !kept.contains(key) && !(isLinkHidden && key.startsWith(u"pcie.")))
            properties.remove(key, derivedSource);
    }
}

/// A later release may know a chip that this one does not.
bool isFromLaterTables(const Device& card)
{
    return card.properties.text("architecture"_key) && !knowledgeOf(card).architecture;
}

} // namespace

std::optional<double> linkLimit(const Properties& properties, const QString& quantity)
{
    auto stated = properties.number("pcie.max_" + quantity);
    // Boards with eight lanes report the sixteen of their connector. A link that runs wider proves our table wrong.
    if (const auto wired = properties.number("pcie.wired_" + quantity);
        stated && wired && properties.number("pcie." + quantity) <= wired)
        stated = std::min(stated, wired);
    const auto slot = properties.number("pcie.slot_" + quantity);
    // A virtual machine's made-up port may claim less than the link runs at.
    const bool isSlotCredible = slot && properties.number("pcie." + quantity) <= slot;
    return stated && isSlotCredible && quantity == "width" ? std::min(stated, slot) : stated;
}

void addDerivedProperties(Snapshot& snapshot)
{
    for (Device& device : snapshot.devices) {
        if (device.kind != DeviceKind::Cpu)
            addDerivedProperties(device, snapshot.device(device.parent));
    }
}

void deriveAgain(Snapshot& snapshot)
{
    for (Device& device : snapshot.devices) {
        const Device* card = snapshot.device(device.parent);
        if (device.kind != DeviceKind::Cpu && isFromLaterTables(card ? *card : device))
            continue;
        if (device.kind != DeviceKind::Cpu) {
            removeDerivedProperties(device.properties);
            addDerivedProperties(device, card);
        }
        for (BenchmarkResult& result : snapshot.benchmarks) {
            if (result.device == device.id)
                judge(result, device, card ? *card : device);
        }
    }
}

} // namespace dieshot
